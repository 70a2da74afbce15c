"""What the benchmark scripts share. It needs only the standard library."""

import argparse
import functools
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
PEERS = ROOT / "benchmarks" / "peers"
FIRST_SEED = 1000


def parser(description: str | None) -> argparse.ArgumentParser:
    """A parser that has --json."""
    result = argparse.ArgumentParser(description=description)
    result.add_argument("--json", action="store_true", help="print JSON in place of a table")
    return result


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: object) -> None:
    """Runs a command, with its output on standard error."""
    subprocess.run([str(part) for part in command], stdout=sys.stderr, check=True)


def run_json(*command: object, **variables: str) -> Any:
    """Runs a command, with more environment variables, and parses its output."""
    parts = [str(part) for part in command]
    return json.loads(subprocess.check_output(parts, env=os.environ | variables))


@functools.cache
def build(target: str) -> None:
    run("cmake", "--build", BUILD, "--target", target)


def program(name: str) -> Path:
    """Builds benchmarks/<name>.cpp and returns the executable."""
    build(f"bench_{name}")
    return BUILD / "benchmarks" / f"bench_{name}"


def fma_peak() -> float:
    """GFLOP/s of one core, in the instruction set that the kernels use."""
    return float(run_json(program("peak"), "--json")["gflops"])


def peer_python(*packages: str) -> Path:
    """The interpreter of the peers' own environment, with `packages` at their pinned versions."""
    environment = Path(os.environ.get("HINDSIGHT_PEERS") or BUILD / "peers")
    python = environment / "bin" / "python"
    if not (environment / "bin" / "pip").exists():
        run(sys.executable, "-m", "venv", environment)
    note(f"Installing what is missing of {', '.join(packages)} into {environment}")
    options = ["--quiet", "--disable-pip-version-check", "--constraint", PEERS / "versions.txt"]
    run(python, "-m", "pip", "install", *options, *packages)
    return python


def report(rows: Sequence[Mapping[str, object]], as_json: bool) -> None:
    """Prints rows that have the same keys, as JSON or as a Markdown table."""
    if as_json:
        print(json.dumps(rows, indent=2))
        return
    lines = [[key.replace("_", " ") for key in rows[0]], ["---"] * len(rows[0])]
    lines += [[str(value) for value in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (cell.rjust(width) for cell, width in zip(line, widths, strict=True))
        print(f"| {' | '.join(cells)} |")


def seeds(count: int) -> range:
    """Seeds on which nothing was tuned."""
    return range(FIRST_SEED, FIRST_SEED + count)


def median(runs: Sequence[Mapping[str, Any]], key: str) -> float:
    return float(statistics.median(run[key] for run in runs))


def solved(runs: Sequence[Mapping[str, Any]]) -> str:
    return f"{sum(run['solved'] for run in runs)}/{len(runs)}"
