<mujoco model="ant-reacher">
  <include file="ant.xml"/>
  <default>
    <motor ctrlrange="-1 1" gear="16"/>
  </default>
  <worldbody>
    <geom class="fixed" type="box" pos="12.25 0 0.4" size="0.5 12.75 0.4"/>
    <geom class="fixed" type="box" pos="-12.25 0 0.4" size="0.5 12.75 0.4"/>
    <geom class="fixed" type="box" pos="0 12.25 0.4" size="12.75 0.5 0.4"/>
    <geom class="fixed" type="box" pos="0 -12.25 0.4" size="12.75 0.5 0.4"/>
  </worldbody>
</mujoco>
