<mujoco model="pendulum">
  <option timestep="0.002" integrator="Euler">
    <flag constraint="disable" contact="disable" island="disable"/>
  </option>
  <size memory="64K"/>
  <worldbody>
    <body name="pole" pos="0 0 0.6">
      <joint name="hinge" axis="0 1 0" damping="0.1"/>
      <geom type="sphere" pos="0 0 0.5" size="0.05" mass="1"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="hinge" ctrlrange="-2 2"/>
  </actuator>
</mujoco>
