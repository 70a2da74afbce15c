"""What the grid benchmarks share."""

import functools
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import support
from support import maps

Run = dict[str, Any]


@functools.cache
def program() -> Path:
    return support.program("grids")


def runs(grid: Path | str, seeds: int, *options: str) -> list[Run]:
    """A run for each seed, on one thread, each in a process of its own."""
    support.note(" ".join(["Training on", Path(grid).stem, *options]))
    return [
        support.run_json(program(), grid, f"seed={seed}", *options) for seed in support.seeds(seeds)
    ]


def write(name: str, rows: Sequence[str]) -> Path:
    path = support.BUILD / "maps" / f"{name}.txt"
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(rows) + "\n")
    return path


def generate(kind: str, width: int, height: int) -> Path:
    rows = maps.KINDS[kind](width, height, random.Random(support.FIRST_SEED))
    return write(f"{kind}-{width}-{height}", rows)
