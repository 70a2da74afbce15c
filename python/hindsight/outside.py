"""An outside environment as the core's task: derived from it, or as a run has stored it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from hindsight import _core, tasks
from hindsight._core import InputError
from hindsight.conversion import adapters, arguments, spaces
from hindsight.conversion.arguments import Overrides
from hindsight.conversion.layout import Layout, dotted
from hindsight.conversion.spaces import Env
from hindsight.options import whole
from hindsight.results import Evaluation
from hindsight.tasks import ContinuousTask, DiscreteTask, Task


def suits_hierq(env: Env) -> bool:
    try:
        spaces.states(env)
        spaces.count(env.action_space, "action")
    except InputError:
        return False
    return True


def derive(env: Env, given: Overrides, *, tabular: bool) -> tuple[Task, list[str]]:
    """HierQ's task or HAC's, and notes on it."""
    if tabular:
        goal: Any = given.goal
        return arguments.discrete_task(env, goal, given.step_limit, given.costly), []
    task, _, notes = arguments.continuous_task(env, given)
    return task, notes


def connect(env: Env, task: Task, goal: object) -> tuple[_core.Bridge, Task, int]:
    """The bridge, the task with the environment's fingerprint, and the steps which that took."""
    bridge = adapters.bridge(env, task, goal)
    fingerprint, steps = bridge.fingerprint()
    return bridge, replace(task, fingerprint=fingerprint), steps


@contextmanager
def reading(file: Path) -> Iterator[Task]:
    """The task in a run's environment.json. Its fields are checked only as they are used."""
    try:
        yield tasks.from_json(file.read_text(encoding="utf-8-sig"))
    except InputError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{file} is damaged: {error}") from error


def reconnect(
    env: Env, file: Path, goal: object, *, verify: bool = True, advice: str = ""
) -> tuple[_core.Bridge, Task]:
    """`advice` ends the refusal of an environment that behaves unlike the one in `file`."""
    with reading(file) as task:
        bridge = adapters.bridge(env, task, goal)
        fingerprint = [float(each) for each in task.fingerprint]
    if verify and fingerprint and not bridge.matches(fingerprint):
        raise InputError(
            f"{file.parent} was trained on another environment: with the same seeds and actions, "
            f"this one gives other states or goals{advice}"
        )
    return bridge, task


def goal_arguments(task: Task | None, env: Env, given: Collection[str]) -> dict[str, Any]:
    """What a plain environment cannot tell of its goal, as `task` has it, for the names of the
    arguments that are `given`."""
    if task is None or spaces.is_goal_env(env):
        return {}
    if isinstance(task, DiscreteTask):
        return {"goal": task.goal}
    places = {"goal_key": task.layout.goal_key, "goal_at": task.layout.goal_at or None}
    sources: dict[str, Any] = places | {"goal": task.goal}
    if sources.keys() & given:
        sources = {}
    elif task.log is not None and not any(sources.values()):
        sources = {"goal_key": "goal"}  # as in OGBench
    return sources | {"projection": task.projection, "region": task.region}


def episodes_and_seed(episodes: object, seed: object) -> tuple[int, int]:
    episodes = whole(episodes, "episodes", 1, _core.MAX_EPISODES)
    return episodes, whole(seed, "seed", 0, _core.MAX_SEED)


def evaluate(
    policy: _core.ContinuousPolicy | _core.DiscretePolicy,
    env: Env,
    given: Overrides,
    episodes: int,
    seed: int,
) -> Evaluation:
    """By the environment's own step limit and test of success."""
    episodes, seed = episodes_and_seed(episodes, seed)
    task, _ = derive(env, given, tabular=isinstance(policy, _core.DiscretePolicy))
    if isinstance(task, ContinuousTask) and isinstance(policy, _core.ContinuousPolicy):
        ours, theirs = (
            [dotted(path) for path in layout.keys] or ["observation"]
            for layout in (Layout.from_text(policy.layout), task.layout)
        )
        if ours != theirs:
            raise InputError(f"the policy's state is from {ours}, but this one is from {theirs}")
        task = replace(task, origin=_core.origin_of(policy))
    bridge = adapters.bridge(env, task, given.goal)
    return Evaluation(**_core.evaluate(policy, bridge, episodes, seed))
