"""Runs a comparison's jobs: here, in an executor's worker, or in processes of our own."""

import copy
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from multiprocessing.synchronize import Event
from pathlib import Path
from typing import Any

from hindsight import _core

Report = Callable[[int, int, float], bool]
"""Is told the jobs that are finished, those that others have taken, and the steps so far.
It answers whether to go on."""

_SECONDS_BETWEEN_REPORTS = 0.05
# What a forked worker has from its parent.
_inherited: dict[str, Any] = {}


def finish(
    plan: _core.Comparison, jobs: Sequence[int], threads: int, show: Callable[[int], None]
) -> None:
    # Another process may hold a run, such as a worker that was given up for lost.
    while jobs and plan.run_jobs(jobs, threads, show)[1]:
        time.sleep(0.2)


def run_in_worker(folder: Path, job: int, host: object) -> None:
    finish(_core.Comparison.open(folder, copy.copy(host)), [job], 1, lambda _: None)


def run_in_processes(
    folder: Path, jobs: Sequence[int], host: object, processes: int, report: Report
) -> None:
    """They are forked, so they have whatever the caller has defined, imported or registered."""
    context = multiprocessing.get_context("fork")
    stop = context.Event()
    pool = ProcessPoolExecutor(processes, context, _begin_worker, (host, stop))
    finished, taken, steps = 0, 0, 0.0
    try:
        waiting = {pool.submit(_work, folder, job) for job in jobs}
        while report(finished, taken, steps) and waiting:
            done, waiting = wait(waiting, _SECONDS_BETWEEN_REPORTS)
            for ours, others, more in (future.result() for future in done):
                finished, taken, steps = finished + ours, taken + others, steps + more
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _begin_worker(host: object, stop: Event) -> None:
    _inherited.update(host=host, stop=stop)
    # Ctrl-C reaches every process of a terminal. The parent then sets `stop`, and the runs save.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(folder: Path, job: int) -> tuple[int, int, float]:
    def stop_if_asked(_: int = 0) -> None:
        if _inherited["stop"].is_set():
            raise KeyboardInterrupt

    stop_if_asked()
    return _core.Comparison.open(folder, _inherited["host"]).run_jobs([job], 1, stop_if_asked)
