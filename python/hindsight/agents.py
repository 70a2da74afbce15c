"""The two learners."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from numpy.typing import ArrayLike

from hindsight import _core, adapters, derive, spaces, tasks
from hindsight._core import InputError
from hindsight.callbacks import Callback
from hindsight.derive import GoalSampler, Overrides
from hindsight.options import as_text, whole
from hindsight.policy import Policy
from hindsight.results import Evaluation, Progress, Summary, progress_of
from hindsight.spaces import Env
from hindsight.tasks import ContinuousTask, Coordinate, Region, Task

Folder = str | os.PathLike[str]

_TASK_FILE = "environment.json"
_KEPT_LIMITS = ("max_steps", "target_success", "target_path_ratio")


class Agent:
    """What `HAC` and `HierQ` have in common."""

    task: Task | None
    """What was derived from an outside environment; None for a built-in task."""
    verbose: bool
    """Whether progress is shown on standard error."""

    def _start(self, run: _core.Run, task: Task | None, verbose: bool, *notes: str) -> None:
        if isinstance(task, ContinuousTask):
            task = tasks.with_measured(task, run.measured())
        if task:
            run.attach(_TASK_FILE, tasks.to_json(task))
        self._run, self.task, self.verbose, self._notes = run, task, verbose, notes
        self._lock = threading.RLock()
        self._training = False
        self._limits: dict[str, object] = dict.fromkeys(_KEPT_LIMITS, "auto")
        if verbose:
            print(self.describe(), file=sys.stderr)
        for warning in run.warnings():
            warnings.warn(warning, stacklevel=4)

    def _make(self, env: Env, task: Task, goal: object, options: dict[str, Any]) -> _core.Run:
        return _core.Run(adapters.bridge(env, task, goal), _agent_options(options))

    def describe(self) -> str:
        """What was derived from the task or environment."""
        lines = self.task.lines() if self.task else []
        notes = [note for note in self._run.notes() if note != self._run.budget()]
        return "\n".join([*lines, *self._notes, *notes])

    @property
    def options(self) -> dict[str, bool | int | float | str]:
        """Every option, with what was derived filled in."""
        return self._run.options()

    @property
    def history(self) -> list[Progress]:
        """Every validation so far."""
        with self._lock:
            return [progress_of(fields) for fields in self._run.history()]

    def train(
        self,
        max_steps: int | None = None,
        *,
        target_success: float | Literal["auto"] | None = "auto",
        target_path_ratio: float | Literal["none"] | None = None,
        max_seconds: float | None = None,
        callbacks: Sequence[Callback] = (),
        out: Folder | None = None,
    ) -> Summary:
        """Trains until the target is met or the budget is spent. Call it again to go on.

        Ctrl-C raises KeyboardInterrupt and leaves an agent that can be saved or trained further.
        With an outside environment it waits for the episode to end; a second one does not.
        A budget or target that is left out is the task's, or the one that a loaded run was saved
        with.

        Args:
            max_steps: Counted from the start of the run, not of this call.
            target_success: The success rate to stop at; None trains to the end of the budget.
            target_path_ratio: On grids, also wait until paths are within this factor of the best.
                None is the default, and "none" takes any path.
            max_seconds: Wall-clock time for this call.
            callbacks: Told of each validation.
            out: A run's folder, saved to as training goes on and when it ends.
        """
        if not isinstance(callbacks, Sequence) or not all(
            isinstance(callback, Callback) for callback in callbacks
        ):
            raise InputError(
                f"callbacks is {callbacks!r}; expected a list of instances of hindsight.Callback"
            )
        # A bound on paths belongs to the target that it came with.
        target = {"target_success": target_success, "target_path_ratio": "auto"}
        budget = (
            self._limits | {"max_seconds": "none"} | ({} if target_success == "auto" else target)
        )
        given = {
            "max_steps": max_steps,
            "max_seconds": max_seconds,
            "target_path_ratio": target_path_ratio,
        }

        def on_validation(fields: dict[str, Any]) -> None:
            progress = progress_of(fields)
            for callback in callbacks:
                callback.on_validation(self, progress)

        with self._exclusive_training(), _stop_on_ctrl_c(self.stop):
            self._run.change([*as_text(budget), *as_text(given)])
            if self._run.steps and self._run.steps >= int(limit := self.options["max_steps"]):
                warnings.warn(
                    f"max_steps is {limit} and counts from the start of the run, which has "
                    f"{self._run.steps} steps already; give more to train further",
                    stacklevel=2,
                )
            if self.verbose:
                print(self._run.budget(), file=sys.stderr)
            watcher = on_validation if callbacks else None
            summary = Summary(**self._run.train(out, watcher, self.verbose))
            for callback in callbacks:
                callback.on_end(self, summary)
        if self.verbose:
            print(_outcome(summary), file=sys.stderr)
        return summary

    def stop(self) -> None:
        """Makes a running `train` return soon. For callbacks and other threads."""
        self._run.stopping = True

    def evaluate(self, episodes: int = 100, seed: int = 0) -> Evaluation:
        """Plays noise-free episodes. It has no effect on what the agent learns."""
        episodes = whole(episodes, "episodes", 1, _core.MAX_EPISODES)
        seed = whole(seed, "seed", 0, _core.MAX_SEED)
        with self._lock:
            return Evaluation(**self._run.evaluate(episodes, seed))

    def policy(self) -> Policy:
        """The policy as it is now; further training does not change it."""
        with self._lock:
            return Policy(self._run.policy())

    def save(self, folder: Folder) -> None:
        """Writes a run's folder, as the command line does. Its report plays a few episodes.

        A folder that holds another run is refused.
        """
        with self._lock:
            self._run.save(folder)

    @contextmanager
    def _exclusive_training(self) -> Iterator[None]:
        with self._lock:
            if self._training:
                raise RuntimeError("train() cannot be called from one of its own callbacks")
            self._training, self._run.stopping = True, False
            try:
                yield
            finally:
                self._training = False


class HAC(Agent):
    """Hierarchical Actor-Critic, for continuous states and actions.

    A goal environment needs no other argument; each of these overrides what would be derived. A
    plain Box environment needs `goal`, `projection` and `tolerance`.

    Args:
        env: A task's name, a Gymnasium environment or its id, or a function that makes one.
        goal: The values to reach, or a function that draws them from a NumPy generator.
        projection: Where the flattened observation holds each of the goal's numbers.
        tolerance: A radius around the goal, or a half-width for each of its numbers.
        region: "ball" or "box", where the form of `tolerance` suggests the wrong one.
        subgoal: What the levels propose to each other; by default the goal's coordinates.
        goal_bounds: (low, high) for all of the goal's numbers, or a pair for each.
        state_bounds: Likewise. They only scale the networks' inputs.
        action_bounds: Likewise.
        step_limit: The most steps in an episode.
        success_key: The entry of `info` that tells success; None goes by the tolerance alone.
        verbose: Show what was derived, and progress, on standard error.
        **options: Those of the command line, such as levels, seed, horizon, preset and map.
    """

    def __init__(
        self,
        env: Folder | Env | Callable[[], Env],
        *,
        goal: ArrayLike | GoalSampler | None = None,
        projection: Sequence[int | Coordinate] | None = None,
        tolerance: float | Sequence[float] | None = None,
        region: Region | None = None,
        subgoal: Sequence[int | Coordinate] | None = None,
        goal_bounds: ArrayLike | None = None,
        state_bounds: ArrayLike | None = None,
        action_bounds: ArrayLike | None = None,
        step_limit: int | None = None,
        success_key: str | None = "auto",
        verbose: bool = True,
        **options: Any,
    ) -> None:
        given = Overrides(
            goal,
            projection,
            tolerance,
            region,
            subgoal,
            goal_bounds,
            state_bounds,
            action_bounds,
            step_limit,
            success_key,
        )
        options = {"learner": "hac"} | options
        if (name := spaces.built_in(env)) is not None:
            # The task takes those that are options of its own, and refuses the others.
            named = vars(given) | {"success_key": None if success_key == "auto" else success_key}
            self._start(_core.Run(name, _agent_options(named | options)), None, verbose)
            return
        env = spaces.instance(env)
        task, note = derive.continuous_task(env, given)
        self._start(self._make(env, task, goal, options), task, verbose, note)


class HierQ(Agent):
    """Hierarchical Q-learning with tables, for Discrete observations and actions.

    Args:
        env: A task's name, a Gymnasium environment or its id, or a function that makes one.
        goal: The state to reach, or a function that draws one from a NumPy generator.
        step_limit: The most steps in an episode.
        verbose: Show what was derived, and progress, on standard error.
        **options: Those of the command line, such as levels, seed, horizon, preset and map.
    """

    def __init__(
        self,
        env: str | Env | Callable[[], Env],
        *,
        goal: int | GoalSampler | None = None,
        step_limit: int | None = None,
        verbose: bool = True,
        **options: Any,
    ) -> None:
        options = {"learner": "hierq"} | options
        if (name := spaces.built_in(env)) is not None:
            named = {"goal": goal, "step_limit": step_limit}
            self._start(_core.Run(name, _agent_options(named | options)), None, verbose)
            return
        env = spaces.instance(env)
        task = derive.discrete_task(env, goal, step_limit)
        self._start(self._make(env, task, goal, options), task, verbose)


def load_agent(
    folder: Folder,
    env: str | Env | Callable[[], Env] | None = None,
    *,
    goal: GoalSampler | None = None,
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
        threads: Threads to use; the result does not depend on it.
        max_memory: Replaces the run's limit on HierQ's tables, in gigabytes.
        verbose: Show what was derived, and progress, on standard error.
    """
    file = Path(folder, _TASK_FILE)
    name = spaces.built_in(env)
    task = bridge = None
    if file.exists():
        if env is None or name is not None:
            raise InputError(f"{folder} was trained on an outside environment; pass that as env")
        env = spaces.instance(env)
        try:
            task = tasks.from_json(file.read_text(encoding="utf-8-sig"))
            bridge = adapters.bridge(env, task, goal)
        except InputError:
            raise
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{file} is damaged: {error}") from error
    elif env is not None and name is None and Path(folder, _core.CONFIG_FILE).exists():
        raise InputError(f"{folder} holds a run on a built-in task; leave out env")
    run = _core.Run.open(folder, as_text({"threads": threads, "max_memory": max_memory}), bridge)
    stored = str(run.options()["task"])
    # The folder has its own copy of a task's file, under another name.
    if name and name != stored and {Path(name).suffix.lower(), Path(stored).suffix} != {".toml"}:
        raise InputError(f"{folder} holds a run on {stored}, not on {env}")
    agent: Agent = object.__new__(HierQ if run.options()["learner"] == "hierq" else HAC)
    agent._start(run, task, verbose)
    agent._limits = {limit: agent.options[limit] for limit in _KEPT_LIMITS}
    return agent


def _agent_options(options: dict[str, Any]) -> list[tuple[str, str]]:
    if misplaced := options.keys() & {*_KEPT_LIMITS, "max_seconds"}:
        raise InputError(f"give {' and '.join(sorted(misplaced))} to train(), not to the agent")
    return as_text(options)


def _outcome(summary: Summary) -> str:
    spent = f"{summary.steps} steps and {summary.train_seconds:.3g} s of training"
    if summary.success_rate is None:
        return f"stopped after {spent}"
    verdict = "solved" if summary.solved else "budget spent, with no target met,"
    outcome = f"{verdict} after {spent}; success {summary.success_rate:.1%}"
    if summary.unstable_episodes:
        outcome += f"; unstable episodes: {summary.unstable_episodes}"
    return outcome


@contextmanager
def _stop_on_ctrl_c(stop: Callable[[], None]) -> Iterator[None]:
    """Holds a first Ctrl-C back until the block ends, so that it breaks into no step."""
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield
        return

    def hold_back(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        stop()

    signal.signal(signal.SIGINT, hold_back)
    try:
        yield
    finally:
        pressed = signal.signal(signal.SIGINT, signal.default_int_handler) is not hold_back
    if pressed:
        raise KeyboardInterrupt
