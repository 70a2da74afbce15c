"""Where an environment's observations hold the state and the goal, and what its actions are."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from hindsight._core import InputError

# The keys that lead to an array in a nested observation.
KeyPath = Sequence[str | int]


@dataclass(frozen=True)
class Layout:
    """A policy's file keeps it, so that the policy takes the environment's own observations."""

    keys: Sequence[KeyPath] = ()
    """The entries of a dict that make up the state, where "observation" is not all of it."""
    goal_key: str | None = None
    """The entry of reset's info that holds the goal."""
    goal_at: Sequence[int] = ()
    """Where a flat observation holds the goal."""
    discrete_action: tuple[str, Sequence[int]] | None = None
    """The type and shape of an action that is made of whole numbers."""

    def action(self, numbers: Any) -> Any:
        """A discrete action as its space has it; any other stays flat."""
        if not self.discrete_action:
            return numbers
        dtype, shape = self.discrete_action
        return numbers.astype(dtype).reshape(shape) if shape else int(numbers[0])

    def state(self, observation: Any) -> Any:
        """Of a goal environment's dict."""
        if not self.keys:
            return entry(observation, "observation")
        return np.concatenate(self.parts(observation), None, dtype=float)

    def parts(self, observation: Any) -> list[Any]:
        """The arrays that make up the state."""
        return [entry(observation, *path) for path in self.keys or [["observation"]]]

    def goal(self, observation: Any) -> Any:
        """Of a flat observation."""
        try:
            return np.take(observation, self.goal_at)
        except IndexError:
            raise InputError(
                f"goal_at is {list(self.goal_at)}, but the observation has "
                f"{np.size(observation)} numbers"
            ) from None

    def to_text(self) -> str:
        fields = {name: value for name, value in asdict(self).items() if value}
        return json.dumps(fields) if fields else ""

    @staticmethod
    def from_text(text: str) -> "Layout":
        try:
            return Layout(**json.loads(text or "{}"))
        except (TypeError, ValueError) as error:
            raise InputError(f"the policy's layout is damaged: {error}") from error


def entry(observation: Any, *path: str | int) -> Any:
    try:
        for key in path:
            observation = observation[key]
    except (KeyError, IndexError, TypeError):
        raise InputError(f"an observation has no {dotted(path)}") from None
    return observation


def dotted(path: KeyPath) -> str:
    return ".".join(map(str, path))
