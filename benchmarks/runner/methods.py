"""The ways to train: through the command, through the Python package, and with a peer."""

import contextlib
import json
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from runner import machine
from runner.study import Method, Options, Run, UnavailableError

Map = Callable[[Path, int], Path]
"""Gives the file of a seed's map, and may write it into the folder."""

KEPT = (
    *("solved", "levels", "steps", "episodes", "train_seconds", "eval_seconds", "eval_steps"),
    *("success_rate", "touched_rate", "started_solved", "path_ratio", "curve"),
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
    return run | {"megabytes": done.megabytes, "cpu_seconds": done.cpu_seconds}, done.log


def with_map(options: Options, world: Map | None, folder: Path) -> Options:
    return options | {"map": str(world(folder, int(options["seed"])))} if world else options


def command(task: str, world: Map | None = None) -> Method:
    return lambda options, folder: train(task, with_map(options, world, folder), folder / "run")[0]


def _typed(text: str) -> Any:
    with contextlib.suppress(json.JSONDecodeError):
        return json.loads(text)
    return None if text == "none" else text


def _call(*command: object, keywords: dict[str, Any], options: Options) -> Run:
    """A Python program that takes its keywords as JSON, and prints its run as JSON."""
    typed = keywords | {key: _typed(text) for key, text in options.items()}
    done = machine.capture(*command, json.dumps(typed), PYTHONPATH=str(machine.PROGRAMS))
    # PyBullet prints lines of its own, before and after.
    (run,) = (line for line in done.output.splitlines() if line.startswith("{"))
    return dict(json.loads(run), megabytes=done.megabytes)


def package(
    function: str, needs: Sequence[str] = (), program: str = "environments.py", **arguments: Any
) -> Method:
    """A function of one of the programs, which `needs` these packages beside ours."""

    def measure(options: Options, _: Path) -> Run:
        if needs:
            machine.install(machine.PYTHON, *needs)
        command = [machine.PYTHON, machine.PROGRAMS / program, function]
        return _call(*command, keywords=arguments, options=options)

    return measure


def gym(name: str, needs: Sequence[str] = (), **make: Any) -> Method:
    return package("goal_env", needs, name=name, make=make)


def robotics(name: str, **make: Any) -> Method:
    return gym(f"gymnasium_robotics:{name}", **make)


def requiring(file: Path, variable: str, method: Method) -> Method:
    """Skips the case on a machine without the file."""

    def measure(options: Options, folder: Path) -> Run:
        if not file.exists():
            raise UnavailableError(f"there is no {file}; {variable} says where it is")
        return method(options, folder)

    return measure


def sb3(name: str, algorithm: str, **arguments: Any) -> Method:
    """The function `run` of peers/with_sb3.py."""

    def measure(options: Options, _: Path) -> Run:
        python = machine.peer_python("gymnasium-robotics", "sb3-contrib")
        keywords = arguments | {"name": name, "algorithm": algorithm}
        return _call(python, machine.PEERS / "with_sb3.py", keywords=keywords, options=options)

    return measure
