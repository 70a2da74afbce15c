"""Acting with a trained agent."""

import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from hindsight import _core, outside
from hindsight.conversion import spaces
from hindsight.conversion.arguments import Overrides
from hindsight.conversion.layout import Layout, entry
from hindsight.conversion.spaces import Env
from hindsight.results import Evaluation


class Policy:
    """All that acting needs, and no environment. It keeps the subgoals of one episode, so give
    each environment and each thread its own `copy()`."""

    def __init__(self, core: _core.ContinuousPolicy | _core.DiscretePolicy) -> None:
        self._core = core
        self._state_size, self._layout = 1, Layout()
        if isinstance(core, _core.ContinuousPolicy):
            self._state_size, self._layout = core.state_size, Layout.from_text(core.layout)

    @property
    def levels(self) -> int:
        return self._core.levels

    def reset(self) -> None:
        """Forgets the subgoals. Call it at the start of each episode."""
        self._core.reset()

    def act(self, observation: Any, goal: Any = None) -> Any:
        """The action for this step: a flat float32 array, or a member of a discrete action space.

        Takes a goal environment's dict, a state and a goal, or an observation that holds the goal
        where `goal_at` said.
        """
        state = observation
        if isinstance(observation, Mapping):
            state = self._layout.state(observation)
            if goal is None:
                goal = entry(observation, "desired_goal")
            if np.size(state) < self._state_size:
                state = np.concatenate((state, entry(observation, "achieved_goal")), None)
        elif goal is None and self._layout.goal_at:
            goal = self._layout.goal(observation)
        elif goal is None:
            raise _core.InputError("give act(state, goal), or a goal environment's dict")
        return self._layout.action(self._core.act(state, goal))

    def subgoals(self) -> list[Any]:
        """What each level but the top has pursued since the last `act`, from the lowest up.

        It means nothing before an episode's first `act`.
        """
        return [self._core.goal(level) for level in range(self.levels - 1)]

    def evaluate(
        self,
        env: str | Env | Callable[[], Env],
        episodes: int = 100,
        seed: int = 0,
        **arguments: Any,
    ) -> Evaluation:
        """Plays episodes in an environment with the spaces that the policy was trained on, by that
        environment's own step limit and test of success. It is probed first, as `HAC` would probe
        it, and `arguments` are those of `HAC` that describe an environment."""
        return outside.evaluate(
            self._core, spaces.instance(env), Overrides(**arguments), episodes, seed
        )

    def copy(self) -> "Policy":
        return Policy(self._core.copy())

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Policy":
        return self.copy()


def load_policy(path: str | os.PathLike[str]) -> Policy:
    """Reads a run's folder, or its policy.safetensors."""
    return Policy(_core.load_policy(path))
