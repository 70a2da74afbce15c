"""The two learners."""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from numpy.typing import ArrayLike

from hindsight import _core, outside
from hindsight._core import InputError
from hindsight.agents import BUDGET, TASK_FILE, Agent, Folder
from hindsight.conversion import arguments, spaces
from hindsight.conversion.adapters import GoalSampler
from hindsight.conversion.arguments import Overrides
from hindsight.conversion.spaces import Env
from hindsight.options import as_text
from hindsight.tasks import Coordinate, Heading, Region, Task

_SECONDS_BETWEEN_NOTICES = 3.0


class HAC(Agent):
    """Hierarchical Actor-Critic, for continuous states and actions.

    A goal environment needs no other argument; each of these overrides what would be derived. A
    plain Box environment needs `projection`, `tolerance`, and one of `goal`, `goal_key` and
    `goal_at`.

    Args:
        env: A task's name, a Gymnasium environment or its id, or a function that makes one.
        goal: The values to reach, or a function that draws them from a NumPy generator.
        goal_key: The entry of reset's `info` that holds the goal, or an observation at the goal.
        goal_at: Where the flattened observation holds the goal.
        projection: Where the flattened observation holds each of the goal's numbers.
        tolerance: A radius around the goal, or a half-width for each of its numbers.
        region: "ball" or "box", where the form of `tolerance` suggests the wrong one.
        subgoal: What the levels propose to each other; by default the goal's coordinates.
        goal_bounds: (low, high) for all of the goal's numbers, or a pair for each.
        state_bounds: Likewise. They only scale the networks' inputs.
        action_bounds: Likewise.
        step_limit: The most steps in an episode.
        success_key: The entry of `info` that tells success; None goes by the tolerance alone.
        heading: Where a walker's state holds its place, orientation and velocity; None for none.
        costly: Whether a step is dear, and so worth more updates. By default it is, except where
            a built-in task's environment says otherwise.
        effector: Where the goal is an object's place, the indices of the place of what moves it,
            one for each of the goal's numbers; None for none.
        verbose: Show what was derived, and progress, on standard error.
        **options: Those of the command line, such as levels, seed, horizon, preset and map.
    """

    def __init__(
        self,
        env: Folder | Env | Callable[[], Env],
        *,
        goal: ArrayLike | GoalSampler | None = None,
        goal_key: str | None = None,
        goal_at: Sequence[int] | None = None,
        projection: Sequence[int | Coordinate] | None = None,
        tolerance: float | Sequence[float] | None = None,
        region: Region | None = None,
        subgoal: Sequence[int | Coordinate] | None = None,
        goal_bounds: ArrayLike | None = None,
        state_bounds: ArrayLike | None = None,
        action_bounds: ArrayLike | None = None,
        step_limit: int | None = None,
        success_key: str | None = "auto",
        heading: Heading | Literal["auto"] | None = "auto",
        costly: bool | None = None,
        effector: Sequence[int] | Literal["auto"] | None = "auto",
        verbose: bool = True,
        **options: Any,
    ) -> None:
        given = Overrides(
            goal,
            goal_key,
            goal_at,
            projection,
            tolerance,
            region,
            subgoal,
            goal_bounds,
            state_bounds,
            action_bounds,
            step_limit,
            success_key,
            heading,
            costly,
            effector,
        )
        options = {"learner": "hac"} | options
        if (name := spaces.built_in(env)) is not None:
            # The task takes those that are options of its own, and refuses the others.
            named = {
                key: None if isinstance(value, str) and value == "auto" else value
                for key, value in vars(given).items()
            }
            self._start(_core.Run(name, _agent_options(named | options)), None, verbose)
            return
        env = spaces.instance(env)
        with _showing_probing(verbose):
            found, steps, notes = arguments.continuous_task(env, given)
            run, task, more_steps = _make(env, found, goal, options)
        note = "; ".join([f"checked in {steps + more_steps} steps", *notes])
        self._start(run, task, verbose, note)


class HierQ(Agent):
    """Hierarchical Q-learning with tables, for Discrete observations and actions.

    Args:
        env: A task's name, a Gymnasium environment or its id, or a function that makes one.
        goal: The state to reach, or a function that draws one from a NumPy generator.
        step_limit: The most steps in an episode.
        costly: Whether a step is dear. By default it is, except where a built-in task's
            environment says otherwise.
        verbose: Show what was derived, and progress, on standard error.
        **options: Those of the command line, such as levels, seed, horizon, preset and map.
    """

    def __init__(
        self,
        env: str | Env | Callable[[], Env],
        *,
        goal: int | GoalSampler | None = None,
        step_limit: int | None = None,
        costly: bool | None = None,
        verbose: bool = True,
        **options: Any,
    ) -> None:
        options = {"learner": "hierq"} | options
        if (name := spaces.built_in(env)) is not None:
            named = {"goal": goal, "step_limit": step_limit, "costly": costly}
            self._start(_core.Run(name, _agent_options(named | options)), None, verbose)
            return
        env = spaces.instance(env)
        with _showing_probing(verbose):
            found = arguments.discrete_task(env, goal, step_limit, costly)
            run, task, _ = _make(env, found, goal, options)
        self._start(run, task, verbose)


def load_agent(
    folder: Folder,
    env: str | Env | Callable[[], Env] | None = None,
    *,
    goal: GoalSampler | None = None,
    verify: bool = True,
    threads: int | None = None,
    max_memory: float | Literal["none"] | None = None,
    verbose: bool = True,
) -> Agent:
    """Takes up a saved run where it stopped.

    Args:
        folder: As written by `Agent.save` or the command line.
        env: The outside environment that it trained on; a built-in task is in the folder. What
            was derived or overridden for the environment is in the folder too.
        goal: The function that drew its goals, if it had one.
        verify: Refuse an environment that behaves unlike the one that it trained on.
        threads: Threads to use; the result does not depend on it.
        max_memory: Replaces the run's limit on HierQ's tables, in gigabytes.
        verbose: Show what was derived, and progress, on standard error.
    """
    file = Path(folder, TASK_FILE)
    name = spaces.built_in(env)
    task = bridge = None
    if file.exists():
        if env is None or name is not None:
            raise InputError(f"{folder} was trained on an outside environment; pass that as env")
        env = spaces.instance(env)
        advice = ". Give verify=False to go on with it"
        bridge, task = outside.reconnect(env, file, goal, verify=verify, advice=advice)
    elif env is not None and name is None and Path(folder, _core.CONFIG_FILE).exists():
        raise InputError(f"{folder} holds a run on a built-in task; leave out env")
    run = _core.Run.open(folder, as_text({"threads": threads, "max_memory": max_memory}), bridge)
    stored = str(run.options()["task"])
    # The folder has its own copy of a task's file, under another name.
    if name and name != stored and {Path(name).suffix.lower(), Path(stored).suffix} != {".toml"}:
        raise InputError(f"{folder} holds a run on {stored}, not on {env}")
    agent: Agent = object.__new__(HierQ if run.options()["learner"] == "hierq" else HAC)
    agent._start(run, task, verbose)
    return agent


@contextmanager
def _showing_probing(verbose: bool) -> Iterator[None]:
    """On a slow environment, making an agent would otherwise look like a hang."""
    start, done = time.monotonic(), threading.Event()

    def show() -> None:
        while verbose and not done.wait(_SECONDS_BETWEEN_NOTICES):
            seconds = time.monotonic() - start
            print(f"probing the environment before training, {seconds:.0f} s", file=sys.stderr)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _agent_options(options: dict[str, Any]) -> list[tuple[str, str]]:
    if misplaced := options.keys() & BUDGET:
        raise InputError(f"give {' and '.join(sorted(misplaced))} to train(), not to the agent")
    return as_text(options)


def _make(
    env: Env, task: Task, goal: object, options: dict[str, Any]
) -> tuple[_core.Run, Task, int]:
    """A run, its task with the environment's fingerprint, and the steps which that took."""
    bridge, task, steps = outside.connect(env, task, goal)
    return _core.Run(bridge, _agent_options(options)), task, steps
