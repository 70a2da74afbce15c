"""What levels and each departure from the paper add to HierQ, and the paper preset's speed."""

import support
from support import grids

ARMS = [
    "levels=3",
    "levels=2",
    "levels=1",
    "replay=false",
    "price_by_steps=false",
    "seek_novelty=false",
    "subgoals_kept=0",
    "test_rate=0",
    "preset=paper levels=3",
    "preset=paper levels=2",
    "preset=paper levels=1",
    "preset=paper levels=3 target_success=0.95",
    "preset=paper levels=2 target_success=0.95",
    "preset=paper levels=1 target_success=0.95",
]


def main() -> None:
    parser = support.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()
    rooms = grids.generate("rooms", 32, 24)
    rows = []
    for arm in ARMS:
        runs = grids.runs(rooms, arguments.seeds, "max_steps=400000", *arm.split())
        rows.append(
            {
                "options": arm,
                "solved": support.solved(runs),
                "steps": round(support.median(runs, "steps")),
                "seconds": round(support.median(runs, "seconds"), 3),
                "path_ratio": round(support.median(runs, "path_ratio"), 2),
            }
        )
    support.report(rows, arguments.json)

    runs = grids.runs("four-rooms", 3, "preset=paper", "target_success=none", "max_steps=1000000")
    rate = 1 / support.median(runs, "seconds")
    support.note(f"The paper preset on four rooms, three levels: {rate:.2f} million steps a second")


if __name__ == "__main__":
    main()
