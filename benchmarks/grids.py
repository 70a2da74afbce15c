"""HierQ with default options, on generated maps of 15,000 cells and on Moving AI maps."""

from pathlib import Path

import support
from support import grids

# Sizes that give each kind about 15,000 free cells.
GENERATED = [
    ("rooms", 152, 128),
    ("maze", 162, 141),
    ("narrow_maze", 200, 150),
    ("cave", 160, 140),
    ("scatter", 160, 125),
    ("field", 150, 100),
]


def main() -> None:
    parser = support.parser(__doc__)
    parser.add_argument("--maps", type=Path, help="a folder of .map files with their .scen files")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    paths = sorted(arguments.maps.glob("*.map")) if arguments.maps else []
    paths += [grids.generate(*size) for size in GENERATED]
    scale = support.fma_peak() / 100
    rows = []
    for path in paths:
        scen = path.with_suffix(".scen")
        runs = grids.runs(path, arguments.seeds, *([f"scen={scen}"] if scen.exists() else []))
        rows.append(
            {
                "map": path.stem,
                "cells": runs[0]["states"],
                "solved": support.solved(runs),
                "steps": round(support.median(runs, "steps")),
                "seconds": round(support.median(runs, "seconds"), 3),
                "at_100_gflops": round(support.median(runs, "seconds") * scale, 3),
                "worst_success": min(run["success"] for run in runs),
                "worst_path_ratio": round(max(run["path_ratio"] for run in runs), 3),
                "memory_mb": round(max(run["memory_mb"] for run in runs)),
                "policy_mb": round(support.median(runs, "policy_mb"), 2),
            }
        )
    support.report(sorted(rows, key=lambda row: row["cells"]), arguments.json)


if __name__ == "__main__":
    main()
