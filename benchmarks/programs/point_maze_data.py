"""Regenerates a point-maze dataset of OGBench by its recipe: MAZE navigate|stitch FILE.npz"""

import sys
from functools import cache
from typing import Any

import gymnasium
import numpy as np

NOISE = 0.5
STITCH_DISTANCE = 4  # in the maze's blocks

Block = tuple[int, int]


def generate(maze: str, kind: str) -> dict[str, Any]:
    episodes, rows = (5000, 201) if kind == "stitch" else (1000, 1001)
    if (maze, kind) == ("giant", "navigate"):
        episodes, rows = 500, 2001
    env: Any = gymnasium.make(f"ogbench:pointmaze-{maze}-v0", terminate_at_goal=False).unwrapped
    free = [(int(i), int(j)) for i, j in np.argwhere(env.maze_map == 0)]
    random = np.random.default_rng(0)
    np.random.seed(0)  # noqa: NPY002 (the environment draws from NumPy's global generator)

    @cache
    def oracle(start: Block, goal: Block) -> tuple[Any, Any]:
        """The next block's centre, and every block's distance from the goal."""
        return env.get_oracle_subgoal(env.ij_to_xy(start), env.ij_to_xy(goal))  # type: ignore[no-any-return]

    def any_of(blocks: list[Block]) -> Block:
        return blocks[random.integers(len(blocks))]

    observations = np.empty((episodes, rows, 2), np.float32)
    actions = random.normal(0, NOISE, observations.shape).astype(np.float32)
    for episode in range(episodes):
        start, goal = any_of(free), any_of(free)
        if kind == "stitch":
            distances = oracle(start, start)[1]
            goal = any_of([each for each in free if distances[each] == STITCH_DISTANCE] or [start])
        place, _ = env.reset(options={"task_info": {"init_ij": start, "goal_ij": goal}})
        for row in range(rows):
            observations[episode, row] = place
            way = oracle(env.xy_to_ij(place), goal)[0] - place
            action = (actions[episode, row] + way / (np.hypot(*way) + 1e-6)).clip(-1, 1)
            actions[episode, row] = action
            place, _, _, _, info = env.step(action)
            if info["success"] and kind == "navigate":
                env.set_goal(goal := any_of(free))
    return {
        "observations": observations.reshape(-1, 2),
        "actions": actions.reshape(-1, 2),
        "terminals": np.tile(np.arange(rows) == rows - 1, episodes),
    }


if __name__ == "__main__":
    np.savez_compressed(sys.argv[3], **generate(*sys.argv[1:3]))
