"""Runs the Python package in the peers' environment."""

import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import support

Result = dict[str, Any]


def install(*peers: str) -> Path:
    """The peers' interpreter, with a fresh wheel of ours and Gymnasium-Robotics."""
    python = support.peer_python("gymnasium-robotics", *peers)
    wheel = subprocess.check_output([support.ROOT / "scripts" / "build-wheel"], text=True).strip()
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--force-reinstall"]
    support.run(python, "-m", "pip", "install", *options, wheel)
    return python


def from_python(python: Path, case: str, chosen: Iterable[int]) -> list[Result]:
    support.note(f"Running {case} from Python")
    return list(support.run_json(python, support.PEERS / "with_hindsight.py", case, *chosen))
