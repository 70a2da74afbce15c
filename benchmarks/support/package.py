"""Runs the Python package and the command line, for the benchmarks that set them side by side."""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import support

FIRST_SEED = 1000

Result = dict[str, Any]


def install(*peers: str) -> Path:
    """The peers' interpreter, with a fresh wheel of ours and Gymnasium-Robotics."""
    python = support.peer_python("gymnasium-robotics", *peers)
    wheel = subprocess.check_output([support.ROOT / "scripts" / "build-wheel"], text=True).strip()
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--force-reinstall"]
    support.run(python, "-m", "pip", "install", *options, wheel)
    return python


def seeds(count: int) -> range:
    return range(FIRST_SEED, FIRST_SEED + count)


def from_python(python: Path, case: str, chosen: Iterable[int]) -> list[Result]:
    support.note(f"Running {case} from Python")
    return list(support.run_json(python, support.PEERS / "with_hindsight.py", case, *chosen))


def from_command_line(chosen: Iterable[int]) -> list[Result]:
    """The built-in U maze, to 90%."""
    support.build("hindsight")
    command = [support.BUILD / "hindsight", "train", "point-maze", "--target-success", 0.9]
    with tempfile.TemporaryDirectory() as folder:
        return [
            support.run_json(*command, "--seed", seed, "--out", f"{folder}/{seed}", "--json")
            for seed in chosen
        ]
