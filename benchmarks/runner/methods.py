"""The two ways to train: through the command, and through the Python package."""

import contextlib
import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from runner import machine
from runner.study import Method, Options, Run

Map = Callable[[Path, int], Path]
"""Gives the file of a seed's map, and may write it into the folder."""

KEPT = (
    *("solved", "levels", "steps", "episodes", "train_seconds", "eval_seconds", "eval_steps"),
    *("success_rate", "path_ratio", "curve"),
)


def evaluate(out: Path, options: Options, *flags: object) -> Any:
    seed = int(options["seed"]) + 1  # training's own test takes the run's seed
    program = machine.program("hindsight")
    return machine.read_json(program, "eval", out, *flags, "--seed", seed, "--json")


def train(task: str, options: Options, out: Path) -> tuple[Run, str]:
    """A run of the command into the folder `out`, and what it printed as progress."""
    command = [machine.program("hindsight"), "train", task, "--out", out]
    command += [f"--set={key}={value}" for key, value in options.items()]
    try:
        done = machine.capture(*command)
    except subprocess.CalledProcessError as error:
        if error.returncode != 1:
            raise
        # Training itself failed, as by divergence: that is the seed's result.
        machine.note(error.stderr)
        return {"solved": False, "success_rate": 0}, error.stderr
    result = json.loads((out / "result.json").read_text())
    run = {key: result[key] for key in KEPT if result.get(key) is not None}
    if "success_rate" not in run:  # max_seconds left no time for the closing test
        run["success_rate"] = evaluate(out, options, "--episodes", 100)["success_rate"]
    if options.get("target_success") == "none":
        del run["solved"]
    return run | {"megabytes": done.megabytes}, done.log


def with_map(options: Options, world: Map | None, folder: Path) -> Options:
    return options | {"map": str(world(folder, int(options["seed"])))} if world else options


def command(task: str, world: Map | None = None) -> Method:
    return lambda options, folder: train(task, with_map(options, world, folder), folder / "run")[0]


def _typed(text: str) -> Any:
    with contextlib.suppress(json.JSONDecodeError):
        return json.loads(text)
    return None if text == "none" else text


def package(function: str, **arguments: Any) -> Method:
    """A function of programs/environments.py."""

    def measure(options: Options, _: Path) -> Run:
        keywords = json.dumps(arguments | {key: _typed(text) for key, text in options.items()})
        program = machine.PROGRAMS / "environments.py"
        done = machine.capture(machine.PYTHON, program, function, keywords)
        return dict(json.loads(done.output), megabytes=done.megabytes)

    return measure


def robotics(name: str, **make: Any) -> Method:
    return package("robotics", name=name, make=make)
