"""Learning from logs, demonstrations, earlier runs and vector environments."""

from functools import cache
from pathlib import Path
from typing import Any

from runner import columns as c
from runner import machine
from runner.methods import package
from runner.study import Arm, Column, Method, Options, Run, Study, Task, cross

# Logs take minutes to make, so they are kept.
KEPT = machine.BUILD / "logs"
ANT_MAZE = "AntMaze_Medium-v5"


def program(function: str, **arguments: Any) -> Method:
    return package(function, program="logs.py", **arguments)


def point_maze(maze: str, kind: str) -> Task:
    file = KEPT / f"pointmaze-{maze}-{kind}.npz"

    def measure(options: Options, folder: Path) -> Run:
        machine.install(machine.PYTHON, "ogbench", "tqdm")
        if not file.exists():
            KEPT.mkdir(exist_ok=True)
            machine.run(machine.PYTHON, machine.PROGRAMS / "point_maze_data.py", maze, kind, file)
        return program("point_maze", maze=maze, file=str(file))(options, folder)

    return Task(file.stem, measure)


@cache
def walker() -> str:
    """A run that has learned the medium maze."""
    folder = KEPT / "walker"
    if not (folder / "result.json").exists():
        program("trained_walker", name=ANT_MAZE, folder=str(folder))({}, KEPT)
    return str(folder)


def ant_from_log(options: Options, folder: Path) -> Run:
    file = KEPT / "ant.npz"
    if not file.exists():
        log = {"run": walker(), "file": str(file), "rows": 200_000, "noise": 0.2}
        program("walker_log", name=ANT_MAZE, **log)({}, folder)
    return program("ant_from_log", name=ANT_MAZE, file=str(file))(options, folder)


def ant_on_new_maze(options: Options, folder: Path) -> Run:
    start = {"start_from": walker()} if "start_from" in options else {}
    return program("ant_on_new_maze", name="AntMaze_Large-v5")(options | start, folder)


POINT_MAZES = [
    point_maze(maze, kind)
    for maze in ("medium", "large", "giant", "teleport")
    for kind in ("navigate", "stitch")
]
# The baseline gets larger networks and more updates than the default would give it.
CLONING = "levels=1 cloning=1 hidden_width=128 hidden_depth=3 max_steps=30000"
FROM_LOG = [
    Column("seeds", "seeds", lambda entry: len(entry["runs"])),
    c.SUCCESS,
    c.least("success_rate", "least", ".0%"),
    c.median("cpu_seconds", "CPU seconds", ".3g"),
    c.median("steps", "updates"),
    c.median("held_out_error", "held-out error", ".2f"),
    c.median("cells", "cells"),
]
TO_TARGET = [c.STEPS, c.EACH_SEEDS_STEPS, c.SUCCESS]

STUDIES = [
    Study(
        "logs",
        "OGBench's point mazes, from regenerated logs alone.",
        cross(
            POINT_MAZES,
            [Arm("default"), Arm("cloning", CLONING, seeds=2)],
            seeds=5,
            options="threads=1",
        ),
        FROM_LOG,
        timed=False,
    ),
    Study(
        "ant-log",
        "An ant maze, from a log of our own walker with noise.",
        cross(
            [Task(ANT_MAZE, ant_from_log)],
            [Arm("default"), Arm("cloning", CLONING)],
            seeds=3,
            options="threads=1",
        ),
        FROM_LOG,
        timed=False,
    ),
    Study(
        "demonstrations",
        "FetchPickAndPlace to 90%, after 25 scripted episodes.",
        cross(
            [Task("FetchPickAndPlace-v4", program("fetch"), "max_steps=200000")],
            [Arm("25 demonstrations", "demonstrations=25")],
            seeds=3,
            options="target_success=0.9 threads=1",
        ),
        TO_TARGET,
        timed=False,
    ),
    Study(
        "start-from",
        "The ant on the large maze to 90%, with and without its gait from the medium one.",
        cross(
            [Task("AntMaze_Large-v5", ant_on_new_maze, "max_steps=1000000")],
            [Arm("start_from", "start_from=walker"), Arm("default")],
            seeds=3,
            options="target_success=0.9 threads=1",
        ),
        TO_TARGET,
        timed=False,
    ),
    Study(
        "copies",
        "Steps a second with async copies of an environment whose step takes 1 ms.",
        cross(
            [Task("PointMaze_UMaze-v3, slowed", program("copies"))],
            [Arm("one environment", "count=1"), Arm("two async copies", "count=2")],
            seeds=3,
        ),
        [c.median("steps_per_second", "steps a second"), c.span("steps_per_second", "range")],
    ),
]
