"""Turns an outside environment's spaces and the caller's arguments into a task. What they leave
open is derived by the core."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from hindsight import _core, envs, tasks
from hindsight._core import InputError
from hindsight.conversion import spaces
from hindsight.conversion.adapters import DiscreteAdapter, GoalSampler, SurveyAdapter
from hindsight.conversion.layout import KeyPath, Layout
from hindsight.conversion.spaces import Env
from hindsight.options import whole
from hindsight.tasks import ContinuousTask, Coordinate, DiscreteTask, Heading, Interval, Region

_FLAGS = ["is_success", "success"]
_SURVEYED = (
    "step_limit",
    "state_size",
    "region",
    "origin",
    "quaternions",
    "goal_moves",
    "has_context",
    "goes_on",
)


@dataclass(frozen=True)
class Overrides:
    """The arguments of HAC that concern the environment."""

    goal: ArrayLike | GoalSampler | None = None
    goal_key: str | None = None
    goal_at: Sequence[int] | None = None
    projection: Sequence[int | Coordinate] | None = None
    tolerance: float | Sequence[float] | None = None
    region: Region | None = None
    subgoal: Sequence[int | Coordinate] | None = None
    goal_bounds: ArrayLike | None = None
    state_bounds: ArrayLike | None = None
    action_bounds: ArrayLike | None = None
    step_limit: int | None = None
    success_key: str | None = "auto"
    heading: Heading | Literal["auto"] | None = "auto"
    costly: bool | None = None
    effector: Sequence[int] | Literal["auto"] | None = "auto"


def continuous_task(env: Env, given: Overrides) -> tuple[ContinuousTask, int, list[str]]:
    """The task, the steps that it took to find out, and notes on where its figures came from."""
    draft = _draft(env, given)
    size = _goal_size(env, draft)
    tolerances, region = _tolerances(given, size), _region(given, draft.projection)
    adapter = SurveyAdapter(env, draft, given.goal, _flags(given))
    try:
        found, assumptions, steps, notes = _core.survey(adapter, draft, tolerances, region)
    except InputError as error:
        if faults := adapter.faults():
            raise InputError(". ".join([str(error), *faults])) from None
        raise
    if given.success_key not in ("auto", adapter.success_key):
        raise InputError(
            f"success_key is {given.success_key!r}, but info has only {sorted(adapter.info_keys)}"
        )

    projection = _within_goal_bounds([Coordinate(**each) for each in found["projection"]], given)
    state_bounds = list(draft.state_bounds)
    categories = spaces.categories(env, draft.layout, found["state_size"] > draft.state_size)
    if found["state_size"] > draft.state_size:
        state_bounds += spaces.part_bounds(env, "achieved_goal")
    if given.state_bounds is not None:
        state_bounds = spaces.intervals(given.state_bounds, "state_bounds", len(state_bounds))
    task = replace(
        draft,
        projection=projection,
        state_bounds=state_bounds,
        success_key=adapter.success_key,
        categories=categories,
        **{name: found[name] for name in _SURVEYED},
        **assumptions,
    )
    return task, steps, notes


def without_environment(draft: ContinuousTask, given: Overrides, actions: int) -> ContinuousTask:
    """Adds the arguments to a log's `draft`. What they leave open is measured on the log."""
    _check_forms(given)
    projection = coordinates(given.projection, "projection")
    size = len(projection)
    if tolerances := _tolerances(given, size):
        projection = [replace(c, tolerance=t) for c, t in zip(projection, tolerances, strict=True)]
    if any(each.tolerance is None for each in projection):
        raise InputError("give tolerance=: a radius, or one number for each of the goal's")
    task = replace(
        draft,
        step_limit=whole(given.step_limit or 0, "step_limit", 0, _core.MAX_STEP_LIMIT),
        projection=_within_goal_bounds(projection, given),
        region=_region(given, projection) or "box",
        subgoal=coordinates(given.subgoal, "subgoal"),
        goal=_fixed_goal(given.goal, size),
        layout=_layout(draft.layout.keys, given),
        heading=given.heading if isinstance(given.heading, Heading) else None,
        may_be_walker=given.heading == "auto",
    )
    for name, count in {"state_bounds": task.state_size, "action_bounds": actions}.items():
        if (value := vars(given)[name]) is not None:
            bounds: Any = {name: spaces.intervals(value, name, count)}
            task = replace(task, **bounds)
    return task


def discrete_task(
    env: Env, goal: int | GoalSampler | None, step_limit: int | None, costly: bool | None
) -> DiscreteTask:
    states = spaces.states(env)
    if spaces.is_goal_env(env):
        if goal is not None:
            raise InputError("a goal environment sets its own desired_goal; leave out goal=")
    elif goal is None:
        raise InputError(f"give goal=: the state to reach, from 0 to {states - 1}")
    elif not callable(goal) and not (isinstance(goal, int | np.integer) and 0 <= goal < states):
        raise InputError(f"goal is {goal!r}; expected a state from 0 to {states - 1}")
    task = DiscreteTask(
        name=spaces.name_of(env),
        step_limit=_step_limit(env, step_limit) or max(100, 4 * states),
        states=states,
        actions=spaces.count(env.action_space, "action"),
        goal=None if goal is None or callable(goal) else int(goal),
        costly=_costly(env, costly),
    )
    starts = map(DiscreteAdapter(env, task, goal).reset, range(30))
    if all(state == target for state, target in starts):
        raise InputError("episodes start at their goal, so there is nothing to learn")
    return task


def _draft(env: Env, given: Overrides) -> ContinuousTask:
    """All that is known without a step. A step limit of 0 and an empty projection are not."""
    layout = _layout(spaces.layout_keys(env) if spaces.is_goal_env(env) else (), given)
    if discrete := spaces.is_whole(env.action_space):
        action = str(env.action_space.dtype), env.action_space.shape or ()
        layout = replace(layout, discrete_action=action)
    state_bounds = spaces.state_bounds(env, layout)
    draft = ContinuousTask(
        name=spaces.name_of(env),
        step_limit=_step_limit(env, given.step_limit) or 0,
        observation_size=len(state_bounds),
        state_size=len(state_bounds),
        projection=[],
        region="box",
        action_bounds=_action_bounds(env, given),
        state_bounds=state_bounds,
        costly=_costly(env, given.costly),
        layout=layout,
        discrete_actions=discrete,
    )
    _check_arguments(env, given)
    if (facts := envs.facts_of(env)) and given.projection is None:
        draft = replace(
            tasks.with_measured(draft, facts), region=facts["region"], may_be_walker=False
        )
        draft = replace(draft, state_bounds=draft.state_bounds or state_bounds)
    if given.heading != "auto":
        draft = replace(draft, heading=given.heading, may_be_walker=False)
    if not (isinstance(given.effector, str) and given.effector == "auto"):
        effector = [each.index for each in coordinates(given.effector, "effector")]
        draft = replace(draft, effector=effector, may_move_object=False)
    projection = coordinates(given.projection, "projection") or draft.projection
    return replace(
        draft,
        projection=projection,
        subgoal=coordinates(given.subgoal, "subgoal") or draft.subgoal,
        goal=_fixed_goal(given.goal, len(projection)),
    )


def _layout(keys: Sequence[KeyPath], given: Overrides) -> Layout:
    goal_at = [each.index for each in coordinates(given.goal_at, "goal_at")]
    return Layout(keys, given.goal_key, goal_at)


def _region(given: Overrides, projection: Sequence[Coordinate]) -> Region | None:
    if given.region is not None:
        return given.region
    if any(each.group is not None for each in projection):
        return "groups"
    if given.tolerance is None:
        return None
    return "ball" if np.isscalar(given.tolerance) else "box"


def _within_goal_bounds(projection: list[Coordinate], given: Overrides) -> list[Coordinate]:
    if given.goal_bounds is None:
        return projection
    bounds = spaces.intervals(given.goal_bounds, "goal_bounds", len(projection))
    return [replace(c, bounds=b) for c, b in zip(projection, bounds, strict=True)]


def _check_forms(given: Overrides) -> None:
    if given.region not in (None, *get_args(Region)):
        raise InputError(f'region is {given.region!r}; expected "ball", "box" or "groups"')
    if not isinstance(given.heading, Heading) and given.heading not in ("auto", None):
        raise InputError(
            f'heading is {given.heading!r}; expected a hindsight.Heading, "auto" or None'
        )
    if not isinstance(given.goal_key, str | None):
        raise InputError(f"goal_key is {given.goal_key!r}; expected a key of reset's info")


def _check_arguments(env: Env, given: Overrides) -> None:
    _check_forms(given)
    sources = [
        f"{name}=" for name in ("goal", "goal_key", "goal_at") if vars(given)[name] is not None
    ]
    if spaces.is_goal_env(env):
        if sources:
            raise InputError(
                f"a goal environment sets its own desired_goal; leave out {sources[0]}"
            )
    elif len(sources) > 1:
        raise InputError(f"give only one of {' and '.join(sources)}")
    elif not sources or given.projection is None:
        raise InputError(
            "this environment has no achieved_goal and desired_goal, so give goal= (the values to "
            "reach), projection= (their indices in the observation) and tolerance=. For a goal in "
            "reset's info or in the observation, goal_key= or goal_at= takes the place of goal="
            + (". HierQ takes it with goal= alone" if spaces.is_tabular(env) else "")
        )
    elif given.goal is not None and given.tolerance is None:
        items = coordinates(given.projection, "projection")
        if any(each.tolerance is None for each in items):
            raise InputError("give tolerance=: a radius, or one number for each of the goal's")


def _goal_size(env: Env, draft: ContinuousTask) -> int:
    size = len(draft.projection)
    if spaces.is_goal_env(env):
        achieved, desired = (len(spaces.part_bounds(env, key)) for key in spaces.GOAL_KEYS[1:])
        if achieved != desired:
            raise InputError(
                f"achieved_goal has {achieved} numbers and desired_goal {desired}; make them alike"
            )
        name, expected = "desired_goal", desired
    elif size == 0:
        raise InputError("projection is empty; expected the indices of the goal's numbers")
    else:
        name, expected = "goal_at", len(draft.layout.goal_at) or size
    if size not in (0, expected):
        raise InputError(f"projection has {size} numbers, but {name} has {expected}")
    return expected


def _flags(given: Overrides) -> list[str]:
    """The entries of `info` that may tell success."""
    if given.success_key == "auto":
        # A plain environment's flag speaks of its own goal, which need not be the caller's.
        return _FLAGS if given.goal is None else []
    if given.success_key is not None and callable(given.goal):
        raise InputError(
            "the environment's flag cannot tell of drawn goals; leave out success_key="
        )
    return [] if given.success_key is None else [given.success_key]


def _tolerances(given: Overrides, size: int) -> list[float]:
    if given.tolerance is None:
        return []
    values = np.full(size, given.tolerance) if np.isscalar(given.tolerance) else given.tolerance
    return list(spaces.numbers(values, "tolerance", size, finite=False).tolist())


def _action_bounds(env: Env, given: Overrides) -> list[Interval]:
    bounds = spaces.bounds_of(spaces.actions(env))
    if given.action_bounds is not None and spaces.is_whole(env.action_space):
        raise InputError(f"the action space is {env.action_space}; leave out action_bounds=")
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


def _step_limit(env: Env, given: int | None) -> int | None:
    limit = spaces.declared_step_limit(env) if given is None else given
    return None if limit is None else whole(limit, "step_limit", 1, _core.MAX_STEP_LIMIT)


def _costly(env: Env, given: bool | None) -> bool:
    if given is None:
        return env.unwrapped.costly if isinstance(env.unwrapped, envs.TaskEnv) else True
    if not isinstance(given, bool | np.bool_):
        raise InputError(f"costly is {given!r}; expected True or False")
    return bool(given)


def coordinates(items: Sequence[int | Coordinate] | None, name: str) -> list[Coordinate]:
    try:
        return [
            item if isinstance(item, Coordinate) else Coordinate(operator.index(item))
            for item in (() if items is None else items)
        ]
    except TypeError:
        raise InputError(
            f"{name} is {items!r}; expected a list of indices into the observation, or of "
            "hindsight.Coordinate. Add a computed number to the observation with "
            "gymnasium.wrappers.TransformObservation"
        ) from None


def _fixed_goal(goal: ArrayLike | GoalSampler | None, size: int) -> list[float] | None:
    if goal is None or callable(goal):
        return None
    return list(spaces.numbers(goal, "goal (one number for each in projection)", size).tolist())
