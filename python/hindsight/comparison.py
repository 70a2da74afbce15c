"""Many runs, side by side."""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor, as_completed
from pathlib import Path
from typing import Any

from hindsight import _core
from hindsight.options import as_text, text, whole
from hindsight.results import ArmResult, Estimate


def compare(
    task: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str],
    levels: Iterable[int | str] | int | str | None = None,
    seeds: int = 10,
    vary: Mapping[str, Iterable[object]] | None = None,
    baselines: Sequence[str] = (),
    executor: Executor | None = None,
    threads: int | None = None,
    verbose: bool = True,
    **options: Any,
) -> list[ArmResult]:
    """Runs levels x varied options x seeds, as `hindsight compare` does, and writes their folders,
    summary.csv and report.html. Called again, it continues what is unfinished.

    Args:
        task: A built-in task's name, or the TOML file of a MuJoCo task.
        out: The comparison's folder. Every worker must see it under the same absolute path.
        levels: The numbers of levels to compare; "auto" may be one of them.
        seeds: Runs for each combination.
        vary: Other options, each with the values to compare.
        baselines: Other learners to add, such as "hiro".
        executor: Takes a job for each run; without one, this process does them.
        threads: How many runs this process does at once; by default one for each core.
        verbose: Show progress on standard error.
        **options: Those of the command line, for every run.
    """
    if not isinstance(task, str | os.PathLike):
        raise _core.InputError("compare takes the name of a built-in task, not an environment")
    if executor is not None and not isinstance(executor, Executor):
        raise _core.InputError(
            f"executor is {executor!r}; expected a concurrent.futures.Executor, such as a Dask "
            "client's get_executor()"
        )
    seeds = whole(seeds, "seeds", 1, _core.MAX_RUNS)
    if threads is None:
        threads = _core.available_cores()
    threads = whole(threads, "threads", 1, _core.MAX_THREADS)
    variations = _variations(levels, vary or {})
    folder = Path(out).absolute()
    plan = _core.Comparison.plan(
        os.fspath(task), as_text(options), variations, _texts(baselines), seeds, folder
    )
    for warning in plan.warnings():
        warnings.warn(warning, stacklevel=2)
    jobs = [job for job in range(plan.jobs) if not plan.finished(job)]
    if verbose:
        print(*plan.notes(), f"{len(jobs)} of {plan.jobs} runs to do", sep="\n", file=sys.stderr)
    tenths = 0

    def show(finished: int) -> None:
        nonlocal tenths
        if verbose and finished * 10 // len(jobs) > tenths:
            tenths = finished * 10 // len(jobs)
            print(f"{finished} of {len(jobs)} runs are finished", file=sys.stderr)

    if executor is None:
        _finish(plan, jobs, threads, show)
    else:
        futures = [executor.submit(_run_job, folder, job) for job in jobs]
        try:
            for finished, future in enumerate(as_completed(futures), 1):
                future.result()
                show(finished)
        finally:
            for future in futures:
                future.cancel()
    return [_arm_result(**fields) for fields in plan.gather()]


def _variations(levels: object, vary: object) -> list[tuple[str, list[str]]]:
    if not isinstance(vary, Mapping):
        raise _core.InputError(f'vary is {vary!r}; expected a dict such as {{"slip": [0, 0.2]}}')
    if levels is not None:
        if "levels" in vary:
            raise _core.InputError("levels is given both by itself and in vary")
        vary = {"levels": levels, **vary}
    return [(name, _texts(values)) for name, values in vary.items()]


def _texts(values: Any) -> list[str]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return [text(value) for value in (values if several else [values])]


def _finish(
    plan: _core.Comparison, jobs: Sequence[int], threads: int, show: Callable[[int], None]
) -> None:
    # Another process may hold a run, such as a worker that was given up for lost.
    while jobs and plan.run_jobs(jobs, threads, show):
        time.sleep(0.2)


def _run_job(folder: Path, job: int) -> None:
    _finish(_core.Comparison.open(folder), [job], 1, lambda _: None)


def _arm_result(options: Any, steps: Any, seconds: Any, **others: Any) -> ArmResult:
    return ArmResult(
        options=dict(options), steps=Estimate(*steps), seconds=Estimate(*seconds), **others
    )
