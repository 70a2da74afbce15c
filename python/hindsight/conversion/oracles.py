"""Calls an environment's functions of (achieved_goal, desired_goal, info) as they accept it."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hindsight.conversion.layout import entry
from hindsight.conversion.spaces import Array, Env

NAMES = ("compute_reward", "compute_terminated")

_Rows = NDArray[Any]
_Form = Callable[[_Rows, _Rows], Array]


class Oracle:
    """Some take one pair of goals, some a batch, and some both."""

    def __init__(self, env: Env, name: str, goal: Any, info: Any) -> None:
        """`goal` and `info` are from a step."""
        space = entry(env.observation_space, "desired_goal")
        self._env, self._name, self._info, self._shape = env, name, info, space.shape
        # Not the space's own type, in which a goal that is moved far would overflow.
        self._whole = not np.issubdtype(space.dtype, np.floating)
        self._goal = np.array(goal, float).ravel()
        self.error: Exception | None = None

    def works(self) -> bool:
        return bool(self._forms)

    def value(self, achieved: Array, goal: Array) -> float:
        """NaN for a pair that it refuses: probing also tries goals that no episode has."""
        try:
            with np.errstate(all="ignore"):
                return float(self._forms[0](self._rows(achieved), self._rows(goal))[0])
        except Exception:
            return math.nan

    def values(self, achieved: Array, goals: Array) -> Array:
        """Of goals that lie one after another."""
        form = self._forms[-1] if self._forms else self._one_by_one
        return form(self._rows(achieved), self._rows(goals))

    @cached_property
    def _forms(self) -> list[_Form]:
        """Those that agree, from the plainest to the fastest. A function that was written for one
        pair may take a batch without an error, and mix up its rows."""
        size = self._goal.size
        count = max(size + 1, 16)
        ways = np.cos(np.arange(count * size)).reshape(count, size)
        goals = np.tile(self._goal, (count, 1))
        # Some functions refuse all but the goals that an episode has.
        for achieved in (goals + np.geomspace(1e-6, 1e4, count)[:, None] * ways, goals):
            results: dict[_Form, Array] = {}
            for form in (self._one_by_one, self._with_one_info, self._with_infos):
                try:
                    with np.errstate(all="ignore"):
                        results[form] = form(self._rows(achieved), self._rows(goals))
                except Exception as error:  # it wants another form, or is only declared
                    self.error = self.error or error
            if results:
                first = next(iter(results.values()))
                return [f for f, got in results.items() if np.allclose(got, first, equal_nan=True)]
        return []

    def _rows(self, goals: Array) -> _Rows:
        rows = np.rint(goals).astype(np.int64) if self._whole else goals.copy()
        return rows.reshape(-1, *self._shape)

    def _call(self, achieved: Any, goals: Any, info: Any, count: int) -> Array:
        result = self._env.get_wrapper_attr(self._name)(achieved, goals, info)
        return np.asarray(result, float).reshape(count)

    def _one_by_one(self, achieved: _Rows, goals: _Rows) -> Array:
        pairs = zip(achieved, goals, strict=True)
        return np.concatenate([self._call(*pair, self._info, 1) for pair in pairs])

    def _with_one_info(self, achieved: _Rows, goals: _Rows) -> Array:
        return self._call(achieved, goals, self._info, len(goals))

    def _with_infos(self, achieved: _Rows, goals: _Rows) -> Array:
        """As Stable-Baselines3 calls it."""
        return self._call(achieved, goals, np.full(len(goals), self._info, object), len(goals))
