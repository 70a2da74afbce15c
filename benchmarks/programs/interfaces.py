"""Each feature from Python, as JSON: TASK MAP STEPS SEED FOLDER"""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import hindsight

ACTIONS = 100_000


def main() -> None:
    task, map_file, steps, seed, folder = sys.argv[1:]
    world: dict[str, Any] = {"map": map_file} if map_file else {}
    learner = hindsight.HierQ if task == "grid" else hindsight.HAC
    figures: dict[str, float] = {}

    @contextmanager
    def timed(name: str, calls: int = 1) -> Iterator[None]:
        start = time.perf_counter()
        yield
        figures[name] = (time.perf_counter() - start) / calls

    with timed("start"):
        agent = learner(task, seed=int(seed), verbose=False, **world)
    with timed("train"):
        agent.train(int(steps))
    with timed("save"):
        agent.save(folder)
    with timed("evaluate"):
        agent.evaluate(100)
    with timed("load_agent"):
        hindsight.load_agent(folder, verbose=False)
    with timed("load_policy"):
        policy = hindsight.load_policy(folder)
    observation, _ = hindsight.TaskEnv(task, **world).reset(seed=0)
    with timed("act", ACTIONS):
        for _ in range(ACTIONS):
            policy.act(observation)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
