"""Stable-Baselines3's SAC with HER on PointMaze_UMaze-v3, to 90%: SEED MAX_STEPS THREADS.

It trains on the default continuing task, since it stalls when episodes end on success. Like
Hindsight, it is judged on 100 noise-free episodes, and their time is not counted.
"""

import json
import sys
import time

import gymnasium
import gymnasium_robotics
import torch
from stable_baselines3 import SAC, HerReplayBuffer

NAME = "PointMaze_UMaze-v3"
STEPS_BETWEEN_VALIDATIONS = 1500
EPISODES = 100
ALLOWED_FAILURES = 10


def meets_target(model: SAC, first_seed: int) -> bool:
    env = gymnasium.make(NAME, continuing_task=False)
    failures = 0
    for episode in range(EPISODES):
        observation, _ = env.reset(seed=first_seed + episode)
        reached = truncated = False
        while not (reached or truncated):
            action, _ = model.predict(observation, deterministic=True)
            observation, _, reached, truncated, _ = env.step(action)
        failures += not reached
        if failures > ALLOWED_FAILURES:
            return False
    return True


def main() -> None:
    seed, max_steps, threads = map(int, sys.argv[1:])
    torch.set_num_threads(threads)
    gymnasium.register_envs(gymnasium_robotics)
    model = SAC(
        "MultiInputPolicy",
        gymnasium.make(NAME),
        replay_buffer_class=HerReplayBuffer,
        replay_buffer_kwargs={"n_sampled_goal": 4, "goal_selection_strategy": "future"},
        policy_kwargs={"net_arch": [64, 64, 64]},
        learning_rate=1e-3,
        gamma=0.98,
        learning_starts=600,
        seed=seed,
        device="cpu",
    )
    seconds, solved = 0.0, False
    while not solved and model.num_timesteps < max_steps:
        start = time.perf_counter()
        model.learn(STEPS_BETWEEN_VALIDATIONS, reset_num_timesteps=False)
        seconds += time.perf_counter() - start
        solved = meets_target(model, first_seed=1_000_000 * (seed + 1) + model.num_timesteps)
    print(json.dumps({"solved": solved, "steps": model.num_timesteps, "train_seconds": seconds}))


if __name__ == "__main__":
    main()
