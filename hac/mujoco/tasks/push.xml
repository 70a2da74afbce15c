<mujoco model="push">
  <option timestep="0.01" integrator="implicitfast" gravity="0 0 0">
    <flag island="disable"/>
  </option>
  <size memory="256K"/>
  <default>
    <geom friction="0.5"/>
    <velocity kv="100" ctrlrange="-0.4 0.4" forcerange="-20 20"/>
  </default>
  <worldbody>
    <geom type="box" pos="0.31 0 0.02" size="0.01 0.32 0.02"/>
    <geom type="box" pos="-0.31 0 0.02" size="0.01 0.32 0.02"/>
    <geom type="box" pos="0 0.31 0.02" size="0.32 0.01 0.02"/>
    <geom type="box" pos="0 -0.31 0.02" size="0.32 0.01 0.02"/>
    <!-- Each slide is named after the coordinate of its body that it is. -->
    <body name="finger" pos="0 0 0.02">
      <joint name="finger.x" type="slide" axis="1 0 0"/>
      <joint name="finger.y" type="slide" axis="0 1 0"/>
      <geom type="sphere" size="0.02" mass="0.5"/>
    </body>
    <!-- Damping stands for the table's friction, so no contact with it is simulated. -->
    <body name="block" pos="0 0 0.02">
      <joint name="block.x" type="slide" axis="1 0 0" damping="10"/>
      <joint name="block.y" type="slide" axis="0 1 0" damping="10"/>
      <joint name="block_turn" axis="0 0 1" damping="0.01"/>
      <geom type="box" size="0.03 0.03 0.02" mass="0.5"/>
    </body>
  </worldbody>
  <actuator>
    <velocity joint="finger.x"/>
    <velocity joint="finger.y"/>
  </actuator>
</mujoco>
