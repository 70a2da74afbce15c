"""HAC with default options on generated mazes of up to 50 cells that it was not tuned on."""

import random
from collections.abc import Callable

import support
from support import grids, maps, training


def main() -> None:
    parser = support.parser(__doc__)
    parser.add_argument("--mazes", type=int, default=5, help="of each family")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    families: dict[str, Callable[[random.Random], list[str]]] = {
        "corridor": lambda rng: maps.snake(50, rng),
        "tree": lambda rng: maps.narrow_maze(12, 8, rng),
    }
    rows = []
    for family, generate in families.items():
        for seed in support.seeds(arguments.mazes):
            name = f"{family}-{seed}"
            support.note(f"Training on {name}")
            drawn = generate(random.Random(seed))
            options = f"point-maze --max-seconds 60 --threads {arguments.threads} --map"
            run = training.train(options, seed, grids.write(name, drawn))
            rows.append(
                {
                    "maze": name,
                    "cells": "".join(drawn).count("."),
                    "solved": run["solved"],
                    "steps": run["steps"],
                    "seconds": round(run["train_seconds"] + run["eval_seconds"], 1),
                    "success": round(run["success_rate"], 2),
                    "megabytes": round(run["megabytes"]),
                }
            )
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
