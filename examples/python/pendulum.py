"""Swings Gymnasium's stock pendulum up: a plain Box environment, given a goal."""

import gymnasium

import hindsight

env = gymnasium.make("Pendulum-v1")  # it observes (cos, sin, velocity)
agent = hindsight.HAC(
    env,
    projection=[hindsight.Coordinate(0, sine=1), 2],  # the angle, and the velocity
    goal=[0, 0],
    tolerance=[0.2, 1.0],
)
summary = agent.train(max_steps=100_000, target_success=0.9)

policy = agent.policy()
observation, _ = env.reset(seed=3)  # hanging low
for step in range(200):
    observation, *_ = env.step(policy.act(observation, [0, 0]))
    if observation[0] > 0.98:
        print(f"upright after {step + 1} steps")
        break

raise SystemExit(0 if summary.solved else 1)
