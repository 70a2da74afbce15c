"""Makes Gymnasium environments for the command line and for comparisons."""

import importlib
import json
import os
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import gymnasium

from hindsight import _core, jobs, outside, tasks
from hindsight._core import InputError
from hindsight.conversion import spaces
from hindsight.conversion.arguments import Overrides
from hindsight.conversion.spaces import Env
from hindsight.logs import conversion
from hindsight.logs.episodes import Episodes
from hindsight.logs.readers import load_episodes
from hindsight.tasks import Task

Source = str | Callable[[], Env]
"""An environment's id, or a function that makes one."""

GYM = "gym:"
OWN = "own:"
# They register their environments when they are imported.
_PROVIDERS = ("gymnasium_robotics", "panda_gym", "highway_env", "ogbench")


class Host:
    """What the core calls. It has one environment at a time, and makes a new one for each run."""

    def __init__(
        self,
        source: Source | None = None,
        given: Overrides | None = None,
        data: Episodes | None = None,
        verbose: bool = True,
    ) -> None:
        """Without a `source`, it goes by the task's name and options. `data` is the log that the
        option of that name stands for."""
        self._source, self._given, self._data, self._verbose = source, given, data, verbose
        self._env: Env | None = None
        # So that the arms of a comparison share one probing.
        self._derived: dict[str, tuple[Task, list[str]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Host, (self._source, self._given, self._data, self._verbose)

    def load(
        self, name: str, options: Sequence[tuple[str, str]], stored: Path | None
    ) -> tuple[_core.Bridge, list[str]]:
        """A new environment, and lines on what was derived from it."""
        given = self._given or Overrides(**{key: _value(key, text) for key, text in options})
        self._task: Task
        if name.startswith(OWN) and self._source is None:
            raise InputError(f"{name.removeprefix(OWN)} is an outside environment; pass it as env")
        if not name.startswith((GYM, OWN)):
            data = load_episodes(name, verbose=self._verbose)
            self._task = conversion.offline_task(data, given)
            return conversion.offline_bridge(data, self._task), []
        self._env = spaces.instance(self._source or named_source(name))
        if stored:
            bridge, self._task = outside.reconnect(self._env, stored, given.goal)
            return bridge, self._task.lines()[:2]
        if (key := repr((name, options))) not in self._derived:
            tabular = outside.suits_hierq(self._env)
            self._derived[key] = outside.derive(self._env, given, tabular=tabular)
        task, notes = self._derived[key]
        bridge, self._task, _ = outside.connect(self._env, task, given.goal)
        return bridge, [*task.lines()[:2], *notes]

    def read_log(self, name: str, *task: Any) -> _core.Log:
        if self._data is None and name == OWN:
            raise InputError("this run's log was made from arrays; give it again as data=")
        return conversion.log_for(self._data or load_episodes(name, verbose=self._verbose), *task)

    def description(self, measured: dict[str, Any] | None) -> str:
        """The text of environment.json."""
        if measured and isinstance(self._task, tasks.ContinuousTask):
            return tasks.to_json(tasks.with_measured(self._task, measured))
        return tasks.to_json(self._task)

    def close(self) -> None:
        if self._env is not None:
            self._env.close()

    def run_in_processes(
        self, folder: Path, numbers: Sequence[int], processes: int, report: jobs.Report
    ) -> None:
        jobs.run_in_processes(folder, numbers, self, processes, report)


def take_log(options: dict[str, Any]) -> Episodes | None:
    """Gives the option `data` if that is Episodes, and leaves their name in its place."""
    data = options.get("data")
    if isinstance(data, Episodes):
        options["data"] = data.path or OWN
        return data
    if not isinstance(data, str | os.PathLike | None):
        raise InputError(f"data is a {type(data).__name__}; expected hindsight.Episodes or a path")
    return None


def named_source(name: str) -> Source:
    """Of gym:ID, gym:MODULE:ID or gym:MODULE:FUNCTION."""
    module, _, last = name.removeprefix(GYM).rpartition(":")
    if module:
        function: Callable[[], Env] | None = getattr(_imported(module), last, None)
        if callable(function):
            return function
    else:
        for provider in _PROVIDERS:
            if last not in gymnasium.registry and find_spec(provider):
                importlib.import_module(provider)
    if last in gymnasium.registry:
        return last
    raise InputError(
        f"{module} has no function {last}, and registers no such environment"
        if module
        else f"Gymnasium has no {last}; if a module registers it, write {GYM}MODULE:{last}"
    )


def _imported(module: str) -> object:
    if not all(part.isidentifier() for part in module.split(".")):
        raise InputError(f"{module} is no module's name; for my/envs.py, write my.envs")
    # Last, so that a file in the working folder hides no installed package.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(f"cannot import {module} from {here} or the packages: {error}") from error


def _value(key: str, text: str) -> Any:
    if key == "goal_key":
        return text
    try:
        numbers = json.loads(f"[{text.strip('[]()')}]")
    except ValueError:
        raise InputError(f"{key} is {text}; expected numbers with commas between them") from None
    return (
        numbers[0] if len(numbers) == 1 and key in ("tolerance", "goal", "step_limit") else numbers
    )
