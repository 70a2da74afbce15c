<mujoco model="ant-four-rooms">
  <include file="ant.xml"/>
  <default>
    <motor ctrlrange="-1 1" gear="15"/>
  </default>
  <worldbody>
    <geom class="fixed" type="box" pos="8.5 0 1" size="0.5 9 1"/>
    <geom class="fixed" type="box" pos="-8.5 0 1" size="0.5 9 1"/>
    <geom class="fixed" type="box" pos="0 8.5 1" size="9 0.5 1"/>
    <geom class="fixed" type="box" pos="0 -8.5 1" size="9 0.5 1"/>
    <geom class="fixed" type="box" pos="0 0 1" size="3.5 0.5 1"/>
    <geom class="fixed" type="box" pos="0 0 1" size="0.5 3.5 1"/>
    <geom class="fixed" type="box" pos="7.25 0 1" size="0.75 0.5 1"/>
    <geom class="fixed" type="box" pos="-7.25 0 1" size="0.75 0.5 1"/>
    <geom class="fixed" type="box" pos="0 7.25 1" size="0.5 0.75 1"/>
    <geom class="fixed" type="box" pos="0 -7.25 1" size="0.5 0.75 1"/>
  </worldbody>
</mujoco>
