"""The built-in tasks as Gymnasium goal environments."""

import os
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from hindsight import _core
from hindsight._core import Ending
from hindsight.options import as_text
from hindsight.spaces import GOAL_KEYS
from hindsight.tasks import Coordinate, goal_test

Observation = dict[str, Any]


class TaskEnv(gymnasium.Env[Observation, Any]):
    """A built-in task. The reward is 0 on success, which ends the episode, and otherwise -1.

    Args:
        task: Its name, as on the command line, or the TOML file of a MuJoCo task.
        **options: The task's own, such as map and slip.
    """

    def __init__(
        self, task: str | os.PathLike[str], render_mode: str | None = None, **options: Any
    ) -> None:
        if render_mode is not None:
            raise _core.InputError("built-in tasks do not render; a run's report.html shows them")
        self._world = _core.World(os.fspath(task), as_text(options))
        facts = self._world.facts()
        self.max_episode_steps: int = facts["step_limit"]
        self._steps = 0
        self._goal: Any = None
        self._projection = self._test = None
        parts: list[gymnasium.Space[Any]]
        if "states" in facts:
            self.action_space = spaces.Discrete(facts["actions"])
            parts = [spaces.Discrete(facts["states"]) for _ in GOAL_KEYS]
        else:
            coordinates = [Coordinate(**each) for each in facts["projection"]]
            self._projection = _core.Projection(coordinates, facts["region"], facts["state_size"])
            self._test = goal_test(coordinates, facts["region"])
            low, high = np.array(facts["action_bounds"], np.float32).T
            self.action_space = spaces.Box(low, high)
            sizes = (facts["state_size"], len(coordinates), len(coordinates))
            parts = [spaces.Box(-np.inf, np.inf, (size,)) for size in sizes]
        self.observation_space = spaces.Dict(dict(zip(GOAL_KEYS, parts, strict=True)))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        state, self._goal = self._world.reset(int(self.np_random.integers(2**63)))
        self._steps = 0
        return self._observe(state), {"is_success": False}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._goal is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        state, ending = self._world.step(action)
        self._steps += 1
        success = ending is Ending.SUCCESS
        terminated = success or ending is Ending.TERMINATED
        truncated = not terminated and (
            ending is not Ending.NONE or self._steps >= self.max_episode_steps
        )
        return self._observe(state), success - 1.0, terminated, truncated, {"is_success": success}

    def compute_reward(
        self, achieved_goal: ArrayLike, desired_goal: ArrayLike, info: object
    ) -> NDArray[np.float64]:
        """For one pair of goals, or a batch."""
        return self.compute_terminated(achieved_goal, desired_goal, info).astype(np.float64) - 1

    def compute_terminated(
        self, achieved_goal: ArrayLike, desired_goal: ArrayLike, info: object
    ) -> NDArray[np.bool_]:
        if self._test is None:
            return np.asarray(np.equal(achieved_goal, desired_goal))
        reached = np.vectorize(self._test.reached, [bool], signature="(n),(n)->()")
        return np.asarray(reached(achieved_goal, desired_goal))

    def compute_truncated(
        self, achieved_goal: ArrayLike, desired_goal: ArrayLike, info: object
    ) -> bool:
        return False

    def _observe(self, state: Any) -> Observation:
        if self._projection is None:
            return {"observation": state, "achieved_goal": state, "desired_goal": self._goal}
        achieved = self._projection.achieved(state)
        return {"observation": state, "achieved_goal": achieved, "desired_goal": self._goal.copy()}


def register() -> None:
    """point-maze becomes hindsight/PointMaze-v0."""
    for name in _core.task_names():
        if name.endswith(".toml"):
            continue  # it stands for a user's file, which TaskEnv takes by its path
        words = (word.upper() if word[-1].isdigit() else word.title() for word in name.split("-"))
        gymnasium.register(
            f"hindsight/{''.join(words)}-v0", f"{__name__}:TaskEnv", kwargs={"task": name}
        )
