"""One run on a log, or from another run, as JSON: FUNCTION '{"ARGUMENT": ..., "OPTION": ...}'"""

import json
import sys
import time
from collections.abc import Callable
from statistics import mean
from typing import Any

import gymnasium
import numpy as np
from goal_envs import Env

import hindsight
from environments import Result, SeededGlobally, success_rate, train

Act = Callable[[Any], Any]


def from_log(
    file: str, max_steps: int | None = None, **arguments: Any
) -> tuple[hindsight.Agent, Result]:
    """Its seconds run from the file to the policy."""
    start, cpu_start = time.perf_counter(), time.process_time()
    agent = hindsight.HAC(hindsight.load_episodes(file), verbose=False, **arguments)
    summary = agent.train(max_steps)
    return agent, {
        "wall_seconds": time.perf_counter() - start,
        "cpu_seconds": time.process_time() - cpu_start,
        "steps": summary.steps,
        "held_out_error": summary.held_out_error,
        "cells": summary.cells or None,
    }


def point_maze(maze: str, file: str, **options: Any) -> Result:
    agent, result = from_log(file, projection=[0, 1], tolerance=1.0, **options)
    env = SeededGlobally(gymnasium.make(f"ogbench:pointmaze-{maze}-v0"))
    rates = [success_rate(agent.policy(), env, 20, task_id=task) for task in range(1, 6)]
    return result | {"success_rate": mean(rates), "worst_task": min(rates)}


def record(env: Env, controller: Callable[[], Act], enough: Callable[[int, int], bool]) -> Any:
    """Episodes with a new `controller` each, until their count and rows are `enough`."""
    rows: list[tuple[Any, Any, bool]] = []
    episodes = 0
    while not enough(episodes, len(rows)):
        observation, _ = env.reset(seed=episodes)
        episodes += 1
        act, over = controller(), False
        while not over:
            rows.append((observation, action := act(observation), False))
            observation, _, terminated, truncated, _ = env.step(action)
            over = terminated or truncated
        rows.append((observation, action, True))
    seen, actions, terminals = zip(*rows, strict=True)
    observations = {key: np.array([each[key] for each in seen], np.float32) for key in seen[0]}
    return hindsight.Episodes(observations, np.array(actions, np.float32), terminals)


def ant_maze(name: str) -> Env:
    return gymnasium.make(f"gymnasium_robotics:{name}", continuing_task=False)


def trained_walker(name: str, folder: str) -> Result:
    agent = hindsight.HAC(ant_maze(name), threads=1, verbose=False)
    return {"solved": agent.train(500_000, target_success=0.9, out=folder).solved}


def walker_log(name: str, run: str, file: str, rows: int, noise: float) -> Result:
    """Its rows are the policy's states, which end with the ant's place."""
    policy, random = hindsight.load_policy(run), np.random.default_rng(0)

    def controller() -> Act:
        policy.reset()
        return lambda seen: (policy.act(seen) + random.normal(0, noise, 8)).clip(-1, 1)

    log = record(ant_maze(name), controller, lambda _, count: count >= rows)
    states = np.hstack([log.observations[key] for key in ("observation", "achieved_goal")])
    np.savez(file, observations=states, actions=log.actions, terminals=log.terminals)
    return {}


def ant_from_log(name: str, file: str, **options: Any) -> Result:
    agent, result = from_log(file, projection=[105, 106], tolerance=0.45, **options)
    return result | {"success_rate": success_rate(agent.policy(), ant_maze(name), 100)}


def ant_on_new_maze(name: str, **options: Any) -> Result:
    return train(ant_maze(name), options)[1]


def pick_and_place() -> Act:
    """Moves above the block, goes down, closes the fingers, and carries it to the goal."""
    steps_closed = 0

    def act(seen: Any) -> Any:
        nonlocal steps_closed
        to_block = seen["achieved_goal"] - seen["observation"][:3]
        if steps_closed or np.linalg.norm(to_block) < 0.01:
            steps_closed += 1
            way = seen["desired_goal"] - seen["achieved_goal"] if steps_closed > 2 else to_block
        else:
            way = to_block + np.array([0, 0, 0.05 * (np.hypot(*to_block[:2]) > 0.02)])
        return np.append(10 * way, -1 if steps_closed else 1).clip(-1, 1).astype(np.float32)

    return act


def fetch(demonstrations: int, **options: Any) -> Result:
    env = gymnasium.make("gymnasium_robotics:FetchPickAndPlace-v4")
    if demonstrations:
        options["data"] = record(env, pick_and_place, lambda count, _: count >= demonstrations)
    return train(env, options)[1]


class Busy(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Each step keeps a core at work for a millisecond."""

    def step(self, action: Any) -> Any:
        end = time.thread_time() + 1e-3
        result = self.env.step(action)
        while time.thread_time() < end:
            pass
        return result


def busy_maze() -> Env:
    return Busy(gymnasium.make("gymnasium_robotics:PointMaze_UMaze-v3"))


def copies(count: int, **options: Any) -> Result:
    env = gymnasium.vector.AsyncVectorEnv([busy_maze] * count) if count > 1 else busy_maze()
    agent = hindsight.HAC(env, validation_interval=10**6, verbose=False, **options)
    # Too little time for a closing test.
    first = agent.train(max_seconds=1, target_success=None)
    last = agent.train(max_seconds=5, target_success=None)
    env.close()
    seconds = last.train_seconds - first.train_seconds
    return {"steps_per_second": (last.steps - first.steps) / seconds}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](**json.loads(sys.argv[2]))))
