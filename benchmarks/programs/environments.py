"""One run through the Python package, as JSON: FUNCTION '{"ARGUMENT": ..., "OPTION": ...}'"""

import json
import runpy
import sys
import time
from dataclasses import asdict
from statistics import mean
from typing import Any

import goal_envs
import gymnasium
import numpy as np
from goal_envs import Env

import hindsight

Result = dict[str, Any]

BUDGET = ("max_steps", "max_seconds", "target_success")
KEPT = (
    *("solved", "levels", "steps", "episodes", "train_seconds", "eval_seconds"),
    *("success_rate", "touched_rate", "started_solved"),
)


def train(
    env: Env | str, options: Result, learner: Any = hindsight.HAC
) -> tuple[hindsight.Policy, Result]:
    budget = {key: options.pop(key) for key in BUDGET if key in options}
    start, cpu_start = time.perf_counter(), time.process_time()
    agent = learner(env, verbose=False, **options)
    summary = agent.train(**budget)
    fields = {key: value for key, value in asdict(summary).items() if key in KEPT}
    fields["wall_seconds"] = time.perf_counter() - start
    fields["cpu_seconds"] = time.process_time() - cpu_start
    planned = "table" if agent.options.get("top") == "table" else ""
    table = "table" in (summary.takeover.partition(",")[0] or planned)
    fields["stack"] = "table" if table else f"{summary.levels} level{'s' * (summary.levels > 1)}"
    fields["stack"] += " as the rival" if summary.takeover else ""
    if agent.options["target_success"] == "none":
        del fields["solved"]
    return agent.policy(), fields


def success_rate(
    policy: hindsight.Policy, env: Env, episodes: int, goal: Any = None, **reset: int
) -> float:
    """In a loop of its own, by the environment's flag or reward."""
    successes = 0
    for episode in range(episodes):
        observation, info = env.reset(seed=2**31 + episode, options=reset or None)
        target = info.get("goal", goal)
        policy.reset()
        success = terminated = truncated = False
        while not (success or terminated or truncated):
            observation, reward, terminated, truncated, info = env.step(
                policy.act(observation, target)
            )
            success = bool(info.get("success", info.get("is_success", reward)))
        successes += success
    return successes / episodes


def built_in(**options: Any) -> Result:
    return train("point-maze", options)[1]


def goal_env(name: str, make: Result, **options: Any) -> Result:
    return train(goal_envs.make(name, **make), options)[1]


def world(file: str, name: str, **options: Any) -> Result:
    """A class of a file, scored by that file's `play`."""
    contents = runpy.run_path(file)
    policy, summary = train(contents[name](), options)
    return summary | {"success_rate": contents["play"](contents[name](), policy.act, policy.reset)}


def transfer(**options: Any) -> Result:
    policy, summary = train("point-maze", options)
    env = gymnasium.make("gymnasium_robotics:PointMaze_UMaze-v3")
    return summary | {"success_rate": success_rate(policy, env, 300)}


class SeededGlobally(gymnasium.Wrapper[Any, Any, Any, Any]):
    """OGBench draws an episode's task, start and goal from NumPy's global generator."""

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, Result]:
        if seed is not None:
            np.random.seed(seed % 2**32)  # noqa: NPY002
        return self.env.reset(seed=seed, options=options)


def ogbench(name: str, **options: Any) -> Result:
    env = SeededGlobally(gymnasium.make(f"ogbench:{name}"))
    goal = {"projection": [0, 1], "goal_key": "goal", "tolerance": 1.0}
    policy, summary = train(env, options | goal)
    rates = {f"task_{task}": success_rate(policy, env, 20, task_id=task) for task in range(1, 6)}
    return summary | rates | {"success_rate": mean(rates.values())}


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


def frozen_lake(slippery: bool, **options: Any) -> Result:
    env, goal = gymnasium.make("FrozenLake8x8-v1", is_slippery=slippery), 63
    policy, summary = train(env, options | {"goal": goal}, hindsight.HierQ)
    rate = success_rate(policy, env, 2000, goal)
    return summary | {"success_rate": rate, "best_success": best_rate(env, goal)}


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
    evaluation = agent.evaluate(100)
    steps = evaluation.episodes * evaluation.mean_steps
    return {"step_microseconds": 1e6 * (time.perf_counter() - start) / steps}


if __name__ == "__main__":
    try:
        result = globals()[sys.argv[1]](**json.loads(sys.argv[2]))
    except hindsight.DivergenceError:
        result = {"solved": False, "success_rate": 0}
    print(json.dumps(result), flush=True)
