"""HierQ on maps with slips and holes, beside the best that value iteration finds."""

import random
from pathlib import Path

import support
from support import grids

CLIFF = [*["." * 14] * 3, "S" + "H" * 12 + "G"]
LEDGE = ["S........G", ".HHHHHHHH.", *["." * 10] * 3]


def lake(width: int, height: int) -> list[str]:
    """One cell in ten is a hole, and episodes join any two others."""
    rng = random.Random(support.FIRST_SEED)
    return ["".join(rng.choices(".H", [9, 1], k=width)) for _ in range(height)]


def main() -> None:
    parser = support.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()
    worlds: dict[str, Path | str] = {
        "four-rooms": "four-rooms",
        "cliff": grids.write("cliff", CLIFF),
        "ledge": grids.write("ledge", LEDGE),
        "lake": grids.write("lake", lake(20, 14)),
    }
    rows = []
    for name, grid in worlds.items():
        for options in (["levels=1"], ["levels=3"], ["levels=3", "test_rate=0"]):
            runs = grids.runs(grid, arguments.seeds, "slip=0.2", "episodes=10000", *options)
            slowest = max(run["mean_steps"] for run in runs) / runs[0]["best_steps"]
            rows.append(
                {
                    "map": name,
                    "options": " ".join(options),
                    "solved": support.solved(runs),
                    "steps": round(support.median(runs, "steps")),
                    "worst_success": round(min(run["success"] for run in runs), 3),
                    "best_possible": round(runs[0]["best_success"], 3),
                    # Falls cut episodes short, so steps compare only where there are no holes.
                    "worst_steps_over_best": round(slowest, 2) if name == "four-rooms" else "",
                }
            )
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
