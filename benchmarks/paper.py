"""The experiments of Levy et al. 2019, with plots. Run it again to continue after a stop."""

import json
import math
import statistics
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import support

# Defaults were chosen on seeds below 100.
FIRST_SEED = 1000
TARGET = 0.9

Result = dict[str, Any]


@dataclass(frozen=True)
class Task:
    name: str
    arguments: str
    steps: int  # the budget of every arm
    seeds: int
    target: float = TARGET
    hiro: str = ""  # where other settings than its defaults did better in trials


@dataclass(frozen=True)
class Arm:
    name: str
    arguments: str
    seeds: int | None = None  # if fewer than the task's


GRID = Task("four-rooms", "four-rooms", 100_000, 50, 0.99)
PAPER_GRID = Task("four-rooms-paper", "four-rooms --preset paper", 100_000, 50, 0.99)
MAZE = Task("point-maze", "point-maze --map medium", 150_000, 10)
U_MAZE = Task("point-maze-u", "point-maze --map u", 60_000, 10)
PENDULUM = Task("pendulum", "pendulum", 100_000, 10, hiro="--set hidden_depth=3")
UR5 = Task(
    "ur5-reacher",
    "ur5-reacher",
    100_000,
    10,
    hiro="--set updates_per_step=0.05 --set lower_updates=4",
)
PAPER_UR5 = Task(
    "ur5-reacher-paper", "ur5-reacher --preset paper --set validation_interval=10000", 300_000, 10
)
ANT_REACHER = Task("ant-reacher", "ant-reacher", 150_000, 5)
ANT_ROOMS = Task("ant-four-rooms", "ant-four-rooms", 400_000, 5)

LEVELS = [Arm(f"{n} level{'s' * (n > 1)}", f"--levels {n}") for n in (1, 2, 3, 4)]
ONE, TWO, THREE, _ = LEVELS
HIRO = [
    Arm(f"HIRO {r}", f"--levels 2 --set learner=hiro --set reward={r}") for r in ("sparse", "dense")
]
TESTING = [
    Arm("no subgoal tests", "--set test_rate=0"),
    Arm("every miss penalised", "--set penalize_noisy_misses=true"),
]
HINDSIGHT = [
    Arm("no hindsight actions", "--set hindsight_actions=false"),
    Arm("no hindsight goals", "--set hindsight_goals=false"),
]
WALKING = [
    Arm("no own view", "--set own_view=false", seeds=3),
    Arm("paper subgoal", "--set paper_subgoal=true", seeds=3),
]
ANT_ARMS = [THREE, TWO, replace(ONE, seeds=3), *(replace(arm, seeds=1) for arm in HIRO)]

# Cheapest first. An arm that two experiments share is run once.
EXPERIMENTS: dict[str, tuple[list[Task], list[Arm]]] = {
    "grids": ([GRID, PAPER_GRID], LEVELS),
    "levels": ([PENDULUM, UR5, MAZE], LEVELS),
    "faithful": ([PAPER_UR5], [THREE]),
    "hiro": ([U_MAZE, PENDULUM, UR5], [TWO, THREE, *HIRO]),
    "testing": ([PENDULUM, UR5], [THREE, *TESTING]),
    "hindsight": ([PENDULUM, UR5], [THREE, *HINDSIGHT]),
    "ant-reacher": ([ANT_REACHER], [*ANT_ARMS, *WALKING]),
    "ant-four-rooms": ([ANT_ROOMS], ANT_ARMS),
}


def folder_of(out: Path, task: Task, arm: Arm) -> Path:
    return out / task.name / arm.name.lower().replace(" ", "-")


def compare(out: Path, task: Task, arm: Arm, seeds: int, more: list[str]) -> None:
    support.note(f"\n{task.name}, {arm.name}")
    arguments = f"{task.arguments} {arm.arguments} --seed {FIRST_SEED} --seeds {seeds}"
    if "hiro" in arm.arguments:
        arguments += f" {task.hiro}"
    budget = f"--max-steps {task.steps} --target-success {task.target}"
    support.run(
        support.BUILD / "hindsight",
        "compare",
        *f"{arguments} {budget}".split(),
        *more,
        "--out",
        folder_of(out, task, arm),
    )


def finished_runs(folder: Path) -> list[Result]:
    results = [json.loads(path.read_text()) for path in sorted(folder.glob("*/result.json"))]
    return [result for result in results if not result["interrupted"]]


def median_to_target(results: list[Result], key: str) -> str:
    """A run that missed the target counts as taking for ever."""
    median = statistics.median(run[key] if run["solved"] else math.inf for run in results)
    return f"{median:,.0f}" if math.isfinite(median) else "-"


def table_row(task: Task, arm: Arm, results: list[Result]) -> dict[str, object]:
    steps = [run["steps"] for run in results if run["solved"]]
    failed = ", ".join(str(run["seed"]) for run in results if not run["solved"])
    return {
        "task": task.name,
        "arm": arm.name,
        "solved": f"{len(steps)} of {len(results)}",
        "median_steps": median_to_target(results, "steps"),
        "range": f"{min(steps):,} to {max(steps):,}" if steps else "-",
        "median_episodes": median_to_target(results, "episodes"),
        "final_success": f"{statistics.mean(run['success_rate'] or 0 for run in results):.0%}",
        "failed_seeds": failed if steps else "all",
    }


def mean_curve(results: list[Result], steps: int) -> list[tuple[int, float]]:
    """Each run counts with its latest validation, and with its final test once it has ended."""

    def success(run: Result, step: int) -> float:
        if step >= run["steps"]:
            return float(run["success_rate"] or 0)
        return float(next((rate for at, _, rate in reversed(run["curve"]) if at <= step), 0))

    moments = {0, steps, *(point[0] for run in results for point in run["curve"])}
    return [(at, statistics.mean(success(run, at) for run in results)) for at in sorted(moments)]


def gather(name: str, out: Path, plots: Path | None) -> list[dict[str, object]]:
    """The table of the finished runs. Their plot goes into the folder `plots`."""
    tasks, arms = EXPERIMENTS[name]
    rows = []
    panels: dict[str, dict[str, object]] = {}
    for task in tasks:
        found = {arm: runs for arm in arms if (runs := finished_runs(folder_of(out, task, arm)))}
        for arm, results in found.items():
            rows.append(table_row(task, arm, results))
            last = max(run["steps"] for runs in found.values() for run in runs)
            label = f"{arm.name} ({len(results)} seed{'s' * (len(results) > 1)})"
            panels.setdefault(task.name, {})[label] = mean_curve(results, last)
    if panels and plots:
        plots.mkdir(parents=True, exist_ok=True)
        command = [support.peer_python("matplotlib"), support.PEERS / "plot.py"]
        path = plots / f"{name}.svg"
        subprocess.run([*command, path], input=json.dumps(panels), text=True, check=True)
        support.note(f"Plot: {path}")
    return rows


def main() -> None:
    parser = support.parser(__doc__)
    parser.add_argument("name", nargs="?", choices=EXPERIMENTS, help="by default, all of them")
    parser.add_argument("--seeds", type=int, default=1000, help="the most for an arm; 0 runs none")
    parser.add_argument("--out", type=Path, default=support.ROOT / "runs" / "paper")
    parser.add_argument("--plots", type=Path, help="their folder; by default that of --out")
    parser.add_argument("--threads", help="by default, all cores")
    parser.add_argument("--short", action="store_true", help="a brief check, with no plots")
    options = parser.parse_args()
    out = options.out / "short" if options.short else options.out
    more = ["--threads", options.threads] if options.threads else []

    if options.seeds > 0:
        support.run(support.ROOT / "scripts" / "setup-mujoco")
        support.build("hindsight")
    rows = []
    for name in [options.name] if options.name else EXPERIMENTS:
        tasks, arms = EXPERIMENTS[name]
        for task in tasks:
            sized = replace(task, steps=1000, seeds=1) if options.short else task
            for arm in arms:
                if (seeds := min(arm.seeds or sized.seeds, options.seeds)) > 0:
                    compare(out, sized, arm, seeds, more)
        rows += gather(name, out, None if options.short else options.plots or out)
    if not rows:
        raise SystemExit(f"{out} holds no finished runs")
    support.report(rows, options.json)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except subprocess.CalledProcessError as error:
        raise SystemExit(error.returncode) from None
