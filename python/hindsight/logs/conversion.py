"""A log in a task's states, and the task of a log that has no environment."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hindsight import _core
from hindsight._core import InputError
from hindsight.conversion import arguments, spaces
from hindsight.conversion.arguments import Overrides
from hindsight.conversion.layout import KeyPath, Layout
from hindsight.logs.episodes import Episodes, Rows, leaves
from hindsight.tasks import ContinuousTask, Coordinate

# A float has seven digits, of which at least three must be left to tell states apart.
_MOST_UNITS_FROM_ZERO = 1e4


def log_for(
    data: Episodes,
    state_size: int,
    projection: Sequence[int],
    layout: str,
    origin: Sequence[float],
    goal_origin: Sequence[float],
) -> _core.Log:
    """For a task with this size and format."""
    parts = _state_parts(data, Layout.from_text(layout).keys)
    if max(projection) >= _width(parts) and (achieved := _entry(data, "achieved_goal")) is not None:
        parts.append(achieved)
    if _width(parts) != state_size:
        raise InputError(
            f"the log's observations have {_width(parts)} numbers; the task's have {state_size}"
        )
    ends = np.flatnonzero(data.terminals)
    goals = _goal_of_each_episode(data, ends)
    if data.from_origin:
        origin = ()
    elif len(goal_origin) == goals.shape[1]:
        goals = goals - np.array(goal_origin)
    return _core.Log(_floats(parts, origin), _floats([data.actions]), ends, _floats([goals]))


def offline_task(data: Episodes, given: Overrides) -> ContinuousTask:
    """What the arguments and the arrays' sizes say. The core measures the rest."""
    if data.actions.dtype.kind != "f":
        raise InputError(
            f"the log's actions are of {data.actions.dtype}, and without an environment only "
            "continuous actions are learned; if they are amounts, convert them to floats"
        )
    keys = _layout_keys(data)
    parts = _state_parts(data, keys)
    observation_size = _width(parts)
    achieved = _entry(data, "achieved_goal")
    if given.projection is None and achieved is not None:
        given = replace(given, projection=_place_of(achieved, parts))
    if given.projection is None:
        raise InputError("give projection=: where the log's observations hold the goal's numbers")
    projection = arguments.coordinates(given.projection, "projection")
    if achieved is not None and any(each.index >= observation_size for each in projection):
        parts.append(achieved)
    if not projection or not all(0 <= each.index < _width(parts) for each in projection):
        raise InputError(
            f"projection is {given.projection}; expected indices from 0 to {_width(parts) - 1}"
        )
    draft = ContinuousTask(
        name=data.path.name if data.path else "log",
        step_limit=0,
        observation_size=observation_size,
        state_size=_width(parts),
        projection=[],
        region="box",
        action_bounds=[],
        state_bounds=[],
        costly=False,
        layout=Layout(keys),
        log=str(data.path or ""),
    )
    task = arguments.without_environment(draft, given, data.actions.shape[1])
    return replace(task, origin=() if data.from_origin else _origin(parts, task.projection))


def offline_bridge(data: Episodes, task: ContinuousTask) -> _core.Bridge:
    indices = [each.index for each in task.projection]
    goal_origin = [task.origin[index] for index in indices] if task.origin else []
    log = log_for(data, task.state_size, indices, task.layout.to_text(), task.origin, goal_origin)
    return _core.offline_bridge(log, task)


def _entry(data: Episodes, key: str) -> Rows | None:
    return data.observations.get(key) if isinstance(data.observations, dict) else None


def _width(parts: Sequence[Rows]) -> int:
    return sum(part.shape[1] for part in parts)


def _layout_keys(data: Episodes) -> list[KeyPath]:
    """As for an environment with such observations."""
    if not isinstance(data.observations, dict):
        return []
    others = sorted(data.observations.keys() - spaces.GOAL_KEYS)
    names = ["observation", *others] if "observation" in data.observations else others
    paths = [path for name in names for path, _ in leaves(data.observations[name], [name])]
    return [] if paths == [["observation"]] else paths


def _state_parts(data: Episodes, keys: Sequence[KeyPath]) -> list[Rows]:
    if not isinstance(data.observations, dict):
        return [data.observations]
    try:
        return Layout(keys).parts(data.observations)
    except InputError as error:
        raise InputError(f"in the log, {error}") from None


def _place_of(achieved: Rows, parts: Sequence[Rows]) -> list[int]:
    """Where the state holds the achieved goal, or else just after it."""
    gap = max(len(achieved) // 1000, 1)
    states = np.hstack([part[::gap] for part in parts]).astype(np.float32)
    goals, size = achieved[::gap].astype(np.float32), achieved.shape[1]
    places = range(states.shape[1] - size + 1)
    found = (first for first in places if np.array_equal(states[:, first : first + size], goals))
    first = next(found, states.shape[1])
    return list(range(first, first + size))


def _origin(parts: Sequence[Rows], projection: Sequence[Coordinate]) -> list[float]:
    low = np.concatenate([part.min(axis=0) for part in parts], dtype=float)
    high = np.concatenate([part.max(axis=0) for part in parts], dtype=float)
    units = np.where(high > low, high - low, 1)
    for each in projection:
        units[each.index] = np.inf if each.wraps else min(units[each.index], each.tolerance or 1)
    centre = np.round((low + high) / 2)
    far = np.abs(centre) > np.maximum(_MOST_UNITS_FROM_ZERO * units, high - low)
    return list(np.where(far, centre, 0).tolist()) if far.any() else []


def _goal_of_each_episode(data: Episodes, ends: NDArray[np.intp]) -> Rows:
    """Without columns where goals are not known, or change within episodes."""
    goals = data.goals if data.goals is not None else _entry(data, "desired_goal")
    firsts = np.concatenate([[0], ends[:-1] + 1])
    if goals is None or not np.array_equal(goals[firsts], goals[np.maximum(ends - 1, firsts)]):
        return np.empty((len(ends), 0))
    return np.take(goals, firsts, axis=0)


def _floats(parts: Sequence[Rows], origin: Sequence[float] = ()) -> NDArray[np.float32]:
    """Side by side. An array that is fit as it stands is not copied."""
    if len(parts) == 1 and not len(origin):
        return np.ascontiguousarray(parts[0], np.float32)
    joined = np.empty((len(parts[0]), _width(parts)), np.float32)
    shifts = np.array(origin) if len(origin) else np.zeros(joined.shape[1])
    first = 0
    for part in parts:
        columns = slice(first, first := first + part.shape[1])
        np.subtract(part, shifts[columns], out=joined[:, columns], casting="same_kind")
    return joined
