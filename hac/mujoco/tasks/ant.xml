<!-- The ant and its floor. Each arena adds its walls and the motors' gear. -->
<mujoco>
  <option timestep="0.02" integrator="RK4">
    <flag island="disable"/>
  </option>
  <size memory="1M"/>
  <default>
    <joint armature="1" damping="1"/>
    <geom type="capsule" size="0.08" density="5" friction="1 0.5 0.5" condim="3" margin="0.01"
          contype="1" conaffinity="0"/>
    <default class="fixed">
      <geom contype="0" conaffinity="1"/>
    </default>
  </default>
  <worldbody>
    <geom class="fixed" name="floor" type="plane" size="13 13 0.1"/>
    <body name="torso" pos="0 0 0.55">
      <freejoint/>
      <geom type="sphere" size="0.25"/>
      <geom fromto="0 0 0 0.2 0.2 0"/>
      <body name="thigh_1" pos="0.2 0.2 0">
        <joint name="hip_1" axis="0 0 1" range="-30 30"/>
        <geom fromto="0 0 0 0.2 0.2 0"/>
        <body name="shin_1" pos="0.2 0.2 0">
          <joint name="ankle_1" axis="-1 1 0" range="30 70"/>
          <geom fromto="0 0 0 0.4 0.4 0"/>
        </body>
      </body>
      <geom fromto="0 0 0 -0.2 0.2 0"/>
      <body name="thigh_2" pos="-0.2 0.2 0">
        <joint name="hip_2" axis="0 0 1" range="-30 30"/>
        <geom fromto="0 0 0 -0.2 0.2 0"/>
        <body name="shin_2" pos="-0.2 0.2 0">
          <joint name="ankle_2" axis="1 1 0" range="-70 -30"/>
          <geom fromto="0 0 0 -0.4 0.4 0"/>
        </body>
      </body>
      <geom fromto="0 0 0 -0.2 -0.2 0"/>
      <body name="thigh_3" pos="-0.2 -0.2 0">
        <joint name="hip_3" axis="0 0 1" range="-30 30"/>
        <geom fromto="0 0 0 -0.2 -0.2 0"/>
        <body name="shin_3" pos="-0.2 -0.2 0">
          <joint name="ankle_3" axis="-1 1 0" range="-70 -30"/>
          <geom fromto="0 0 0 -0.4 -0.4 0"/>
        </body>
      </body>
      <geom fromto="0 0 0 0.2 -0.2 0"/>
      <body name="thigh_4" pos="0.2 -0.2 0">
        <joint name="hip_4" axis="0 0 1" range="-30 30"/>
        <geom fromto="0 0 0 0.2 -0.2 0"/>
        <body name="shin_4" pos="0.2 -0.2 0">
          <joint name="ankle_4" axis="1 1 0" range="30 70"/>
          <geom fromto="0 0 0 0.4 -0.4 0"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="hip_1"/>
    <motor joint="ankle_1"/>
    <motor joint="hip_2"/>
    <motor joint="ankle_2"/>
    <motor joint="hip_3"/>
    <motor joint="ankle_3"/>
    <motor joint="hip_4"/>
    <motor joint="ankle_4"/>
  </actuator>
</mujoco>
