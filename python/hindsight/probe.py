"""A few steps in an environment before training, to learn how it tells success."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from hindsight import spaces
from hindsight._core import InputError
from hindsight.spaces import Array, Env
from hindsight.tasks import Interval

_LONGEST_HOLD = 24


class Sample(NamedTuple):
    """What one step showed. A plain Box environment has no achieved or desired goal."""

    observation: Array
    achieved: Array
    desired: Array
    info: Mapping[str, Any]


class Probe:
    """Checks and keeps all that it sees. Its seeds are fixed, so what is derived from it does not
    depend on the agent's."""

    def __init__(self, env: Env, action_bounds: Sequence[Interval]) -> None:
        self.env = env
        self.samples: list[Sample] = []
        self.steps = 0
        self.random = np.random.default_rng(0)
        self._actions = spaces.box(env.action_space, "action")
        self._low, self._high = np.transpose(action_bounds)
        keys = spaces.GOAL_KEYS if spaces.is_goal_env(env) else spaces.GOAL_KEYS[:1]
        self._sizes = {key: spaces.box(spaces.part(env, key), key).low.size for key in keys}
        self._episodes = 0

    def walk(self, steps: int) -> int | None:
        """An episode of at most `steps` random actions. Gives its length if it was truncated."""
        self._episodes += 1
        start = self._reset(self._episodes)
        hold = 0
        for step in range(1, steps + 1):
            if hold == 0:
                hold = int(self.random.integers(1, _LONGEST_HOLD))
                action = np.asarray(self.random.uniform(self._low, self._high))
            hold -= 1
            terminated, truncated = self._step(action)
            # Some environments draw a new goal on success, where an episode of ours ends.
            if not np.array_equal(self.samples[-1].desired, start.desired):
                if step == 1 and self._moves_again(action):
                    raise InputError(
                        "desired_goal changes from step to step; it must stay the same from a "
                        "reset until it is reached"
                    )
                break
            if terminated or truncated:
                return step if truncated else None
        return None

    def goal_placer(self, key: str) -> Callable[[Array], bool] | None:
        """A function that takes one step which ends at a given gap from the goal, and gives the
        flag `key`. None if the goal cannot be placed.

        Gymnasium-Robotics' environments, and many others, keep the goal in an attribute. It is
        put back after each step.
        """
        resting = self._idle_step(None) if self.samples[0].desired.size else None
        if resting is None:
            return None

        def flag_at(gap: Array) -> bool:
            sample = self._idle_step(resting.achieved - gap)
            return sample is not None and bool(sample.info.get(key))

        seen = len(self.samples)
        if flag_at(np.zeros_like(resting.achieved)):
            return flag_at
        del self.samples[seen:]  # the attribute may be a mere copy, so that step proves nothing
        return None

    def _idle_step(self, goal: Array | None) -> Sample | None:
        desired = self._reset(0).desired
        holder = self.env.unwrapped
        originals = {
            name: value
            for name, value in vars(holder).items()
            if isinstance(value, np.ndarray)
            and value.dtype.kind == "f"
            and value.size == desired.size
            and _same(value.ravel(), desired)
        }
        if not originals:
            return None
        try:
            if goal is not None:
                for name, value in originals.items():
                    setattr(holder, name, goal.astype(value.dtype).reshape(value.shape))
            self._step(np.clip(0, self._low, self._high))
        finally:
            for name, value in originals.items():
                setattr(holder, name, value)
        return self.samples[-1]

    def _moves_again(self, action: Array) -> bool:
        before = self.samples[-1].desired
        self._step(action)
        return not np.array_equal(self.samples[-1].desired, before)

    def _reset(self, seed: int) -> Sample:
        result = self.env.reset(seed=seed)
        if not isinstance(result, tuple) or len(result) != 2:
            raise InputError("reset() must return (observation, info), as Gymnasium's does")
        return self._read(*result)

    def _step(self, action: Array) -> tuple[bool, bool]:
        result = self.env.step(action.astype(self._actions.dtype).reshape(self._actions.shape))
        if len(result) != 5:
            raise InputError(
                f"step() returns {len(result)} values; Gymnasium's returns observation, reward, "
                "terminated, truncated and info"
            )
        self.steps += 1
        observation, _, terminated, truncated, info = result
        self.samples.append(self._read(observation, info))
        return bool(terminated), bool(truncated)

    def _read(self, observation: Any, info: Mapping[str, Any]) -> Sample:
        if len(self._sizes) == 1:
            observation = {"observation": observation}
        parts = [np.empty(0)] * 3
        for i, (key, size) in enumerate(self._sizes.items()):
            if not isinstance(observation, Mapping) or key not in observation:
                raise InputError(f"an observation has no {key}, although observation_space does")
            parts[i] = spaces.numbers(observation[key], f"the environment's {key}", size)
        return Sample(parts[0], parts[1], parts[2], info)


def _same(first: Array, second: Array) -> bool:
    """Observations are often float32 copies of float64 values."""
    return np.array_equal(first.astype(np.float32), second.astype(np.float32))
