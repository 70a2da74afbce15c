<!-- The first three joints of a UR5. Capsules stand in for its meshes, and touch only the floor. -->
<mujoco model="ur5">
  <option timestep="0.002" integrator="Euler">
    <flag island="disable" midphase="disable"/>
  </option>
  <size memory="256K"/>
  <default>
    <joint damping="10"/>
    <geom type="capsule" contype="1" conaffinity="0"/>
    <velocity kv="10" forcerange="-150 150"/>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="2 2 0.1" contype="0" conaffinity="1"/>
    <body name="shoulder" pos="0 0 0.089159">
      <inertial pos="0 0 0" mass="3.7" diaginertia="0.0102675 0.0102675 0.00666"/>
      <joint name="pan" axis="0 0 1"/>
      <!-- Turned so that its own z axis, along the link, lies level. -->
      <body name="upper_arm" pos="0 0.13585 0" euler="0 90 0">
        <inertial pos="0 0 0.28" mass="8.393" diaginertia="0.226891 0.226891 0.0151074"/>
        <joint name="lift" axis="0 1 0"/>
        <geom fromto="0 0 0 0 0 0.425" size="0.06"/>
        <body name="forearm" pos="0 -0.1197 0.425">
          <inertial pos="0 0 0.25" mass="2.275" diaginertia="0.0494433 0.0494433 0.004095"/>
          <joint name="elbow" axis="0 1 0"/>
          <geom fromto="0 0 0 0 0 0.39225" size="0.04"/>
          <site name="wrist" pos="0 0 0.39225"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <velocity joint="pan" ctrlrange="-3.15 3.15"/>
    <velocity joint="lift" ctrlrange="-5 5"/>
    <velocity joint="elbow" ctrlrange="-3.15 3.15"/>
  </actuator>
</mujoco>
