"""The figures that a row shows of its runs."""

import math
import statistics
from collections import Counter
from collections.abc import Callable
from typing import Any

from runner.study import Column, Entry

NEVER = "never"


def over_runs(reduce: Callable[[list[Any]], Any], field: str) -> Callable[[Entry], Any]:
    def value(entry: Entry) -> Any:
        values = [run[field] for run in entry["runs"] if run.get(field) is not None]
        return reduce(values) if values else None

    return value


def median(field: str, heading: str, format: str = ",.0f") -> Column:
    return Column(field, heading, over_runs(statistics.median, field), format)


def mean(field: str, heading: str, format: str) -> Column:
    return Column(f"mean_{field}", heading, over_runs(statistics.mean, field), format)


def least(field: str, heading: str, format: str = ",.0f") -> Column:
    return Column(f"least_{field}", heading, over_runs(min, field), format)


def most(field: str, heading: str, format: str = ",.0f") -> Column:
    return Column(f"most_{field}", heading, over_runs(max, field), format)


def span(field: str, heading: str, format: str = ",.0f") -> Column:
    ends = over_runs(lambda values: [min(values), max(values)], field)
    return Column(f"{field}_range", heading, ends, format)


def to_target(field: str, heading: str, format: str = ",.0f") -> Column:
    """A median in which a run that missed its target counts as endless."""

    def value(entry: Entry) -> float | str | None:
        if _solved(entry) is None:
            return None
        middle: float = statistics.median(
            run[field] if run["solved"] else math.inf for run in entry["runs"]
        )
        return middle if math.isfinite(middle) else NEVER

    return Column(field, heading, value, format)


def _solved(entry: Entry) -> str | None:
    flags = [run["solved"] for run in entry["runs"] if "solved" in run]
    return f"{sum(flags)} of {len(flags)}" if flags else None


def _failed_seeds(entry: Entry) -> str | None:
    failed = [str(run["seed"]) for run in entry["runs"] if run.get("solved") is False]
    return "all" if len(failed) == len(entry["runs"]) else ", ".join(failed) or None


def _solved_steps(entry: Entry) -> list[int] | None:
    steps = [run["steps"] for run in entry["runs"] if run.get("solved")]
    return [min(steps), max(steps)] if steps else None


def _each_seeds_steps(entry: Entry) -> str:
    """A run that missed its target shows where it stopped."""
    return "; ".join(
        f"{run['steps']:,}{'' if run['solved'] else '+'}" if "steps" in run else "diverged"
        for run in entry["runs"]
    )


def _minutes(entry: Entry) -> float | None:
    seconds = [
        run.get("wall_seconds", run["train_seconds"] + run.get("eval_seconds", 0))
        for run in entry["runs"]
        if "train_seconds" in run
    ]
    return statistics.median(seconds) / 60 if seconds else None


def _cpu_seconds(entry: Entry) -> float:
    """A peer's `train_seconds` are CPU time already."""
    seconds: list[float] = [
        run.get("cpu_seconds", run.get("train_seconds", 0)) for run in entry["runs"]
    ]
    return statistics.median(seconds)


def _stacks(entry: Entry) -> str:
    counts = Counter(run["stack"] for run in entry["runs"] if "stack" in run).most_common()
    return ", ".join(f"{stack} ({n})" if len(counts) > 1 else stack for stack, n in counts)


def _budget(entry: Entry) -> str | None:
    units = {"max_steps": "steps", "max_seconds": "s"}
    options = entry["options"]
    limits = [f"{float(options[key]):,.0f} {unit}" for key, unit in units.items() if key in options]
    return " or ".join(limits) or None


def _scaled_seconds(entry: Entry) -> Any:
    seconds = SECONDS.value(entry)
    return seconds if seconds in (None, NEVER) else seconds * entry["peak_gflops"] / 100


def _evaluation_share(entry: Entry) -> float | None:
    shares = [
        run["eval_seconds"] / (run["train_seconds"] + run["eval_seconds"])
        for run in entry["runs"]
        if "eval_seconds" in run
    ]
    return statistics.median(shares) if shares else None


TASK = Column("task", "task", lambda entry: entry["task"])
ARM = Column("arm", "arm", lambda entry: entry["arm"])
SOLVED = Column("solved", "solved", _solved)
FAILED_SEEDS = Column("failed_seeds", "failed seeds", _failed_seeds)
BUDGET = Column("budget", "budget", _budget)
STEPS = to_target("steps", "steps")
STEPS_RANGE = Column("solved_steps_range", "range", _solved_steps)
EACH_SEEDS_STEPS = Column("each_seeds_steps", "each seed", _each_seeds_steps)
SECONDS = to_target("train_seconds", "seconds", ".3g")
SCALED_SECONDS = Column("scaled_seconds", "scaled seconds", _scaled_seconds, ".3g")
MINUTES = Column("minutes", "minutes", _minutes, ".3g")
CPU_SECONDS = Column("cpu_seconds", "CPU seconds", _cpu_seconds, ",.1f")
EVALUATION = Column("evaluation_share", "evaluation's share", _evaluation_share, ".0%")
SUCCESS = median("success_rate", "success", ".0%")
MEAN_SUCCESS = mean("success_rate", "mean success", ".0%")
MEMORY = most("megabytes", "most memory, MB")
STACK = Column("stack", "stack", _stacks)

# Every table begins with these, so that none can hide a failed seed.
LEADING = (TASK, ARM, SOLVED, FAILED_SEEDS)
