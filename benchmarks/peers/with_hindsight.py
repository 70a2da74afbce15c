"""Hindsight's Python package, in the environment that has Gymnasium-Robotics: CASE SEED..."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import gymnasium
import gymnasium_robotics
import numpy as np

import hindsight

Env = gymnasium.Env[Any, Any]
Result = dict[str, Any]


def success_rate(policy: hindsight.Policy, env: Env, episodes: int, goal: Any = None) -> float:
    """In a loop of its own, by the environment's flag or reward."""
    successes = 0
    for episode in range(episodes):
        observation, _ = env.reset(seed=2**31 + episode)
        policy.reset()
        success = terminated = truncated = False
        while not (success or terminated or truncated):
            observation, reward, terminated, truncated, info = env.step(
                policy.act(observation, goal)
            )
            success = bool(info.get("success", info.get("is_success", reward)))
        successes += success
    return successes / episodes


def goal_env(name: str, max_steps: int, seed: int) -> Result:
    agent = hindsight.HAC(gymnasium.make(name), seed=seed, verbose=False)
    return asdict(agent.train(max_steps, target_success=0.9))


def transfer(seed: int) -> Result:
    agent = hindsight.HAC("point-maze", seed=seed, verbose=False)
    summary = agent.train()
    rate = success_rate(agent.policy(), gymnasium.make("PointMaze_UMaze-v3"), 300)
    return asdict(summary) | {"success_rate": rate, "solved": rate >= 0.85}


def best_rate(env: Any, goal: int) -> float:
    """Of any policy within the step limit, by backward induction on FrozenLake's own table."""
    table = env.unwrapped.P
    chance = [float(state == goal) for state in table]
    for _ in range(env.spec.max_episode_steps):
        chance = [
            max(sum(p * chance[after] for p, after, _, _ in moves) for moves in actions.values())
            for actions in table.values()
        ]
    return chance[0]


def frozen_lake(slippery: bool, seed: int) -> Result:
    env = gymnasium.make("FrozenLake8x8-v1", is_slippery=slippery)
    agent = hindsight.HierQ(env, goal=63, seed=seed, verbose=False)
    summary = agent.train()
    rate, best = success_rate(agent.policy(), env, 2000, goal=63), best_rate(env, 63)
    solved = rate >= (0.9 * best if slippery else 1)
    return asdict(summary) | {"success_rate": rate, "solved": solved, "best_rate": best}


class Standstill(Env):
    """A goal environment whose step takes no time to speak of."""

    def __init__(self) -> None:
        sizes = {"observation": 10, "achieved_goal": 3, "desired_goal": 3}
        self.observation_space = gymnasium.spaces.Dict(
            {key: gymnasium.spaces.Box(-9, 9, (size,), np.float64) for key, size in sizes.items()}
        )
        self.action_space = gymnasium.spaces.Box(-1, 1, (4,))
        self._seen = {key: np.full(size, float(i)) for i, (key, size) in enumerate(sizes.items())}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, Result]:
        return self._seen, {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Result]:
        return self._seen, 0.0, False, False, {"is_success": False}


def overhead(seed: int) -> Result:
    """Whole steps of evaluation, so the policy's own time is included. Appending achieved_goal
    makes this the adapter's slowest path."""
    agent = hindsight.HAC(Standstill(), tolerance=0.1, step_limit=1000, seed=seed, verbose=False)
    start = time.perf_counter()
    agent.evaluate(100)
    step = (time.perf_counter() - start) / 100_000

    policy, (observation, _) = agent.policy(), Standstill().reset()
    start = time.perf_counter()
    for _ in range(100_000):
        policy.act(observation)
    act = (time.perf_counter() - start) / 100_000
    return {"step_microseconds": step * 1e6, "act_microseconds": act * 1e6}


def built_in(seed: int) -> Result:
    agent = hindsight.HAC("point-maze", seed=seed, verbose=False)
    return asdict(agent.train(target_success=0.9))


CASES: dict[str, Callable[[int], Result]] = {
    "u": partial(goal_env, "PointMaze_UMaze-v3", 100_000),
    "medium": partial(goal_env, "PointMaze_Medium-v3", 500_000),
    "reach": partial(goal_env, "FetchReach-v4", 50_000),
    "push": partial(goal_env, "FetchPush-v4", 500_000),
    "lake": partial(frozen_lake, False),
    "slippery-lake": partial(frozen_lake, True),
    "transfer": transfer,
    "overhead": overhead,
    "built-in": built_in,
}

if __name__ == "__main__":
    gymnasium.register_envs(gymnasium_robotics)
    print(json.dumps([CASES[sys.argv[1]](int(seed)) for seed in sys.argv[2:]]))
