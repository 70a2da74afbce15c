"""Finds the region around a goal that an environment counts as success, and checks it."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hindsight._core import InputError
from hindsight.probe import Probe, Sample
from hindsight.spaces import Array
from hindsight.tasks import ContinuousTask, Region, goal_test

# Whether an achieved goal at this gap from the desired one is a success.
Oracle = Callable[[Array], bool]

_SMALLEST, _LARGEST = 1e-6, 1e6
_PRECISION = 1e-4
# Tests agree if they differ only within this share of the tolerance.
_MARGIN = 0.03
# Random steps, where the goal cannot be placed.
_MOST_STEPS_TO_DERIVE = 5000
_MOST_STEPS_TO_CHECK = 1000
_LONGEST_WALK = 200


class Shape(NamedTuple):
    tolerances: Sequence[float]
    region: Region

    def __str__(self) -> str:
        return f"a {self.region} of {', '.join(f'{each:g}' for each in self.tolerances)}"

    def rim(self, random: np.random.Generator) -> Iterator[tuple[Array, bool]]:
        """Gaps just inside and just outside the region, and which they are."""
        size = len(self.tolerances)
        for direction in (np.ones(size), -np.ones(size), *random.normal(size=(4, size))):
            edge = self.tolerances * direction / _norm(direction, self.region)
            yield edge * (1 - 2 * _MARGIN), True
            yield edge * (1 + 2 * _MARGIN), False


def derive_shape(probe: Probe, key: str | None, step_limit: int) -> tuple[Shape, str]:
    """The region of a goal environment, and where it was found. `key` names the success flag."""
    size = probe.samples[0].desired.size
    for name in ("compute_reward", "compute_terminated"):
        oracle = _two_valued(probe, name)
        if oracle and (shape := _search(oracle, size, probe.random)):
            return shape, name
    if key is None:
        raise InputError(
            "the goal test cannot be derived: the environment has no sparse compute_reward that "
            'marks out a ball or box, and no info["is_success"] or info["success"]. Give '
            "tolerance=, or success_key= if its flag has another name"
        )

    placer = probe.goal_placer(key)
    shape = _search(placer, size, probe.random) if placer else None
    while not shape and not (shape := _fit(probe.samples, key)):
        if probe.steps >= _MOST_STEPS_TO_DERIVE:
            raise InputError(
                f'the goal test cannot be derived: in {probe.steps} steps, info["{key}"] '
                "did not mark out a ball or box around the goal. Give tolerance="
            )
        probe.walk(min(step_limit, _LONGEST_WALK))
    return shape, f'info["{key}"]'


def check_flag(
    probe: Probe,
    key: str,
    task: ContinuousTask,
    pair: Callable[[Sample], tuple[Array, Array]],
) -> None:
    """Refuses a goal test that disagrees with the flag. `pair` gives achieved and desired goal."""
    projection, region = task.projection, task.region
    shape = Shape([each.tolerance or 0 for each in projection], region)
    inner, outer = (goal_test(projection, region, 1 + sign * _MARGIN) for sign in (-1, 1))
    if placer := probe.goal_placer(key):
        for gap, _ in shape.rim(probe.random):
            placer(gap)
    else:
        while probe.steps < _MOST_STEPS_TO_CHECK and not any(
            inner.reached(*pair(sample)) for sample in probe.samples
        ):
            probe.walk(min(task.step_limit, _LONGEST_WALK))
    for sample in probe.samples:
        if key not in sample.info:
            continue  # some environments give it only at an episode's end
        achieved, desired = pair(sample)
        flag = bool(sample.info.get(key))
        if flag and (task.strict or outer.reached(achieved, desired)):
            continue
        if not flag and not inner.reached(achieved, desired):
            continue
        raise InputError(
            f'the goal test ({shape}) disagrees with info["{key}"], which is {flag} at '
            f"{achieved.round(4)} for the goal {desired.round(4)}. Give a tolerance= within "
            "which the flag is always set, or success_key=None to go by the tolerance alone"
        )


def _norm(gaps: Array, region: Region) -> Array:
    return np.asarray(np.linalg.norm(gaps, ord=2 if region == "ball" else np.inf, axis=-1))


def _two_valued(probe: Probe, name: str) -> Oracle | None:
    """An oracle from a function of (achieved, desired, info), if it is one value at the goal and
    one other away from it."""
    sample = probe.samples[-1]
    try:
        function = probe.env.get_wrapper_attr(name)
    except AttributeError:
        return None

    def single(gap: Array) -> float:
        return float(np.ravel(function(sample.desired + gap, sample.desired, sample.info))[0])

    def batched(gap: Array) -> float:
        goals = sample.desired[np.newaxis]
        return float(np.ravel(function(goals + gap, goals, [sample.info]))[0])

    zero = np.zeros(sample.desired.size)
    for value in (single, batched):
        try:
            at_goal = value(zero)
        except (IndexError, NotImplementedError, TypeError, ValueError):
            continue  # it wants the other form, or is only declared
        if len({at_goal, *(value(zero + far) for far in np.geomspace(_SMALLEST, _LARGEST))}) == 2:
            return lambda gap: value(gap) == at_goal
        break
    return None


def _search(reached: Oracle, size: int, random: np.random.Generator) -> Shape | None:
    """Bisects along each axis, and then tries the result in other directions."""
    tolerances: list[float] = []
    for axis in np.eye(size):
        low, high = _SMALLEST, _LARGEST
        # Most regions have one tolerance for all axes, which two tries confirm.
        tries = [tolerances[-1] * (1 + sign * _PRECISION / 3) for sign in (-1, 1) if tolerances]
        while high > low * (1 + _PRECISION):
            distance = tries.pop() if tries else math.sqrt(low * high)
            if reached(axis * distance):
                low = max(low, distance)
            else:
                high = min(high, distance)
        if low == _SMALLEST or high == _LARGEST:
            return None
        tolerances.append(_shortest_decimal(low, high))
    shape = Shape(tolerances, "box" if size > 1 and reached(0.9 * np.array(tolerances)) else "ball")
    return shape if all(reached(gap) == inside for gap, inside in shape.rim(random)) else None


def _fit(samples: Sequence[Sample], key: str) -> Shape | None:
    """A region that parts the successes seen from the failures, once they leave little doubt."""
    samples = [sample for sample in samples if key in sample.info]
    gaps = np.array([sample.achieved - sample.desired for sample in samples])
    flags = np.array([bool(sample.info.get(key)) for sample in samples])
    if min(flags.sum(), (~flags).sum()) < 20:
        return None
    regions: tuple[Region, ...] = ("ball", "box")
    for region in regions:
        distances = _norm(gaps, region)
        low, high = distances[flags].max(), distances[~flags].min()
        if low < high <= low * (1 + _MARGIN):
            return Shape([_shortest_decimal(low, high)] * gaps.shape[1], region)
    return None


def _shortest_decimal(low: float, high: float) -> float:
    """People choose round tolerances, so this recovers 0.45 from a narrow bracket."""
    roundings = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))
    return next(each for each in roundings if low * (1 - 1e-6) <= each <= high * (1 + 1e-6))
