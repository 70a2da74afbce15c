"""Makes and scores goal environments, for our package and for its peers."""

import runpy
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray

Env = gymnasium.Env[Any, Any]
Array = NDArray[np.float64]
Act = Callable[[Any], Any]


def make(name: str, **arguments: Any) -> Env:
    """`name` is Gymnasium's MODULE:ID, or FILE.py:CLASS."""
    file, _, world = name.rpartition(":")
    if file.endswith(".py"):
        env: Env = runpy.run_path(file)[world](**arguments)
        return env
    return gymnasium.make(name, **arguments)


def ends_in_success(env: Env, act: Act, seed: int) -> bool:
    """By the environment's own flag, at the last step of an episode."""
    observation, info = env.reset(seed=seed)
    terminated = truncated = False
    while not (terminated or truncated):
        observation, _, terminated, truncated, info = env.step(act(observation))
    return bool(info.get("success", info.get("is_success")))


def play(env: Env, act: Act, reset: Callable[[], None], episodes: int = 200) -> float:
    """The share of new episodes that end in success."""
    successes = 0
    for episode in range(episodes):
        reset()
        successes += ends_in_success(env, act, 2**31 + episode)
    return successes / episodes


class World(Env, ABC):
    """A goal environment in Gymnasium-Robotics' form. No episode starts solved."""

    step_limit: int
    radius: float
    must_stay = False
    """Episodes go on after a success."""
    position: Array
    """The achieved goal."""
    target: Array

    def __init__(self) -> None:
        shapes = {key: part.shape for key, part in self.reset(seed=0)[0].items()}
        self.observation_space = Dict(
            {key: Box(-np.inf, np.inf, shape, np.float64) for key, shape in shapes.items()}
        )

    @abstractmethod
    def scatter(self) -> None:
        """Draws a start and a target."""

    @abstractmethod
    def advance(self, action: Any) -> None: ...

    @abstractmethod
    def expert(self) -> Any:
        """The action of a script that solves every episode."""

    def sense(self) -> Array:
        return self.position

    def wrecked(self) -> bool:
        return False

    def compute_reward(self, achieved_goal: Any, desired_goal: Any, info: Any) -> Any:
        gap = np.linalg.norm(np.subtract(achieved_goal, desired_goal), axis=-1)
        return np.where(gap < self.radius, 0.0, -1.0)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._steps_left = self.step_limit
        self.scatter()
        while self._arrived():
            self.scatter()
        return self._observation(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if isinstance(space := self.action_space, Box):
            action = np.clip(action, space.low, space.high)
        self.advance(action)
        self._steps_left -= 1
        success = self._arrived() and not self.wrecked()
        over = self.wrecked() or (success and not self.must_stay)
        info = {"is_success": success}
        return self._observation(), float(success) - 1, over, self._steps_left == 0, info

    def _arrived(self) -> bool:
        return bool(self.compute_reward(self.position, self.target, {}) == 0)

    def _observation(self) -> dict[str, Array]:
        return {
            "observation": self.sense().copy(),
            "achieved_goal": self.position.copy(),
            "desired_goal": self.target.copy(),
        }


class Bits(World):
    """Bit flipping (Andrychowicz et al. 2017): an action flips one bit."""

    radius = 0.5

    def __init__(self, bits: int) -> None:
        self.step_limit, self.action_space = bits, Discrete(bits)
        super().__init__()

    def scatter(self) -> None:
        self.position, self.target = self.np_random.choice([0.0, 1.0], (2, self.step_limit))

    def advance(self, action: Any) -> None:
        self.position[action] = 1 - self.position[action]

    def expert(self) -> Any:
        return np.flatnonzero(self.position - self.target)[0]


def clocked_maze() -> Env:
    """The steps so far are one more entry of the observation, which has no bearing on the way."""
    maze = gymnasium.make("gymnasium_robotics:PointMaze_Large-v3", continuing_task=False)
    return gymnasium.wrappers.TimeAwareObservation(maze, flatten=False)
