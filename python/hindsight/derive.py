"""Describes an outside environment, from its spaces, a probe and the caller's arguments."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from hindsight import _core, spaces
from hindsight._core import InputError
from hindsight.probe import Probe, Sample
from hindsight.spaces import Array, Env
from hindsight.tasks import ContinuousTask, Coordinate, DiscreteTask, Heading, Interval, Region
from hindsight.tolerance import check_flag, derive_shape

# Draws an episode's goal.
GoalSampler = Callable[[np.random.Generator], Any]

_FLAGS = ("is_success", "success")
_LONGEST_UNDECLARED_EPISODE = 1000


@dataclass(frozen=True)
class Overrides:
    """The arguments of HAC that concern the environment."""

    goal: ArrayLike | GoalSampler | None = None
    projection: Sequence[int | Coordinate] | None = None
    tolerance: float | Sequence[float] | None = None
    region: Region | None = None
    subgoal: Sequence[int | Coordinate] | None = None
    goal_bounds: ArrayLike | None = None
    state_bounds: ArrayLike | None = None
    action_bounds: ArrayLike | None = None
    step_limit: int | None = None
    success_key: str | None = "auto"
    heading: Heading | None = None


def continuous_task(env: Env, given: Overrides) -> tuple[ContinuousTask, str]:
    """The task, and a note on what it took to find out."""
    goal_env = spaces.is_goal_env(env)
    observations = spaces.box(spaces.part(env, "observation"), "observation")
    action_bounds = _action_bounds(env, given)
    _check_arguments(env, given)

    probe = Probe(env, action_bounds)
    step_limit = _step_limit(probe, given)
    for _ in range(4):
        probe.walk(min(step_limit, 8))
    key = _success_key(probe, given.success_key, goal_env)

    size = observations.low.size
    if given.projection is None:
        projection = _find_achieved_goal(probe.samples)
    else:
        projection = _coordinates(given.projection, "projection")
    state_bounds = spaces.bounds_of(observations)
    if goal_env and any(each.index >= size for each in projection):
        state_bounds += spaces.bounds_of(spaces.box(spaces.part(env, "achieved_goal"), "goal"))
    if given.state_bounds is not None:
        state_bounds = spaces.intervals(given.state_bounds, "state_bounds", len(state_bounds))

    projection = _with_arguments(projection, given)
    strict = all(each.tolerance is not None for each in projection)
    source = ""
    if strict:
        region = given.region or ("ball" if np.isscalar(given.tolerance) else "box")
    elif goal_env and all(each.tolerance is None for each in projection):
        shape, origin = derive_shape(probe, key, step_limit)
        projection = _with_arguments(projection, Overrides(tolerance=shape.tolerances))
        region, source = given.region or shape.region, f"; tolerance from {origin}"
    else:
        raise InputError("give tolerance=: a radius, or one number for each of the goal's")

    task = ContinuousTask(
        name=spaces.name_of(env),
        step_limit=step_limit,
        observation_size=size,
        state_size=len(state_bounds),
        projection=projection,
        region=region,
        action_bounds=action_bounds,
        state_bounds=state_bounds,
        subgoal=_coordinates(given.subgoal, "subgoal") if given.subgoal is not None else (),
        goal=_fixed_goal(given.goal, len(projection)),
        success_key=key,
        strict=strict and key is not None,
        heading=given.heading,
    )
    _check_goals(probe, task)
    return task, f"checked in {probe.steps} steps{source}"


def discrete_task(env: Env, goal: int | GoalSampler | None, step_limit: int | None) -> DiscreteTask:
    states = spaces.count(spaces.part(env, "observation"), "observation")
    actions = spaces.count(env.action_space, "action")
    if spaces.is_goal_env(env):
        _refuse_goal(goal)
        observation, _ = env.reset(seed=0)
        if any(spaces.count(spaces.part(env, key), key) != states for key in spaces.GOAL_KEYS) or (
            observation["achieved_goal"] != observation["observation"]
        ):
            raise InputError("HierQ's goals are states, so achieved_goal must be the observation")
    elif goal is None:
        raise InputError(f"give goal=: the state to reach, from 0 to {states - 1}")
    elif not callable(goal) and not (isinstance(goal, int | np.integer) and 0 <= goal < states):
        raise InputError(f"goal is {goal!r}; expected a state from 0 to {states - 1}")
    if step_limit is None:
        step_limit = spaces.declared_step_limit(env) or max(100, 4 * states)
    fixed = None if goal is None or callable(goal) else int(goal)
    return DiscreteTask(spaces.name_of(env), _checked_limit(step_limit), states, actions, fixed)


def _refuse_goal(goal: object) -> None:
    if goal is not None:
        raise InputError("a goal environment sets its own desired_goal; leave out goal=")


def _check_arguments(env: Env, given: Overrides) -> None:
    if given.region not in (None, *get_args(Region)):
        raise InputError(f'region is {given.region!r}; expected "ball" or "box"')
    if spaces.is_goal_env(env):
        _refuse_goal(given.goal)
        achieved, desired = (spaces.part(env, key).shape for key in spaces.GOAL_KEYS[1:])
        if achieved != desired:
            raise InputError(
                f"achieved_goal has shape {achieved} and desired_goal {desired}; make them alike"
            )
    elif given.goal is None or given.projection is None:
        raise InputError(
            "this environment has no achieved_goal and desired_goal, so give goal= (the values to "
            "reach), projection= (their indices in the observation) and tolerance="
        )


def _action_bounds(env: Env, given: Overrides) -> list[Interval]:
    bounds = spaces.bounds_of(spaces.box(env.action_space, "action"))
    if given.action_bounds is not None:
        bounds = spaces.intervals(given.action_bounds, "action_bounds", len(bounds))
    if None in bounds:
        raise InputError(f"the action space is {env.action_space}; give action_bounds=(low, high)")
    return [(_inward(*pair), _inward(*pair[::-1])) for pair in bounds if pair]


def _inward(bound: float, other: float) -> float:
    """Actions are float32, and must not leave a float64 space by rounding."""
    rounded = np.float32(bound)
    outside = (float(rounded) - bound) * (other - bound) < 0
    return float(np.nextafter(rounded, np.float32(other)) if outside else rounded)


def _checked_limit(step_limit: int) -> int:
    if not isinstance(step_limit, int | np.integer) or not 1 <= step_limit <= _core.MAX_STEP_LIMIT:
        raise InputError(
            f"step_limit is {step_limit!r}; expected an integer from 1 to {_core.MAX_STEP_LIMIT}"
        )
    return int(step_limit)


def _step_limit(probe: Probe, given: Overrides) -> int:
    if given.step_limit is not None:
        return _checked_limit(given.step_limit)
    if limit := spaces.declared_step_limit(probe.env):
        return _checked_limit(limit)
    # The environment may count steps itself.
    while probe.steps < _LONGEST_UNDECLARED_EPISODE:
        if limit := probe.walk(_LONGEST_UNDECLARED_EPISODE):
            return limit
    return _LONGEST_UNDECLARED_EPISODE


def _success_key(probe: Probe, key: str | None, goal_env: bool) -> str | None:
    seen = {name for sample in probe.samples for name in sample.info}
    if key == "auto":
        # A plain environment's flag speaks of its own goal, which need not be the caller's.
        return next((flag for flag in _FLAGS if goal_env and flag in seen), None)
    if key is not None and key not in seen:
        raise InputError(f"success_key is {key!r}, but info has only {sorted(seen)}")
    return key


def _find_achieved_goal(samples: Sequence[Sample]) -> list[Coordinate]:
    """Its place in the observation, or else after it."""
    observations = np.array([sample.observation for sample in samples], np.float32)
    goals = np.array([sample.achieved for sample in samples], np.float32)
    length, size = observations.shape[1], goals.shape[1]
    # A number that stayed at zero could match another by chance.
    places = range(length - size + 1) if goals.any(axis=0).all() else ()
    found = (i for i in places if np.array_equal(observations[:, i : i + size], goals))
    first = next(found, length)
    return [Coordinate(first + i) for i in range(size)]


def _coordinates(items: Sequence[int | Coordinate], name: str) -> list[Coordinate]:
    try:
        return [
            item if isinstance(item, Coordinate) else Coordinate(operator.index(item))
            for item in items
        ]
    except TypeError:
        raise InputError(
            f"{name} is {items!r}; expected a list of indices into the observation, or of "
            "hindsight.Coordinate. Add a computed number to the observation with "
            "gymnasium.wrappers.TransformObservation"
        ) from None


def _with_arguments(projection: list[Coordinate], given: Overrides) -> list[Coordinate]:
    size = len(projection)
    if given.tolerance is not None:
        values = np.full(size, given.tolerance) if np.isscalar(given.tolerance) else given.tolerance
        tolerances = spaces.numbers(values, "tolerance", size).tolist()
        projection = [replace(c, tolerance=t) for c, t in zip(projection, tolerances, strict=True)]
    if given.goal_bounds is not None:
        bounds = spaces.intervals(given.goal_bounds, "goal_bounds", size)
        projection = [replace(c, bounds=b) for c, b in zip(projection, bounds, strict=True)]
    return projection


def _fixed_goal(goal: ArrayLike | GoalSampler | None, size: int) -> list[float] | None:
    if goal is None or callable(goal):
        return None
    return list(spaces.numbers(goal, "goal (one number for each in projection)", size).tolist())


def _check_goals(probe: Probe, task: ContinuousTask) -> None:
    projection = _core.Projection(task.projection, task.region, task.state_size)

    def pair(sample: Sample) -> tuple[Array, Array]:
        state = np.concatenate((sample.observation, sample.achieved))[: task.state_size]
        desired = sample.desired if task.goal is None else np.array(task.goal)
        return projection.achieved(state).astype(np.float64), desired

    goal_size = probe.samples[0].desired.size
    if goal_size and goal_size != len(task.projection):
        raise InputError(
            f"projection has {len(task.projection)} numbers, but desired_goal has {goal_size}"
        )
    if task.success_key is None:
        return
    if not goal_size and task.goal is None:
        raise InputError(
            "the environment's flag cannot tell of drawn goals; leave out success_key="
        )
    check_flag(probe, task.success_key, task, pair)
