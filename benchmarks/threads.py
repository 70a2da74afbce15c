"""HAC's training speed on one thread and on several, and whether the policies are the same."""

import support
from support import training

RUNS = {
    "point maze u": "point-maze --map u --max-steps 50000",
    "point maze medium": "point-maze --map medium --max-steps 50000",
    "point maze large": "point-maze --map large --max-steps 50000",
    "mountain car": "mountain-car --max-steps 50000",
    "medium, one level": "point-maze --map medium --levels 1 --max-steps 50000",
    "u, paper": "point-maze --preset paper --max-steps 3000",
}


def main() -> None:
    parser = support.parser(__doc__)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    rows = []
    for name, run in RUNS.items():
        one, many = (
            training.runs(f"{run} --target-success none --threads {threads}", arguments.seeds)
            for threads in (1, arguments.threads)
        )
        alone, together = (support.median(runs, "train_seconds") for runs in (one, many))
        rows.append(
            {
                "run": name,
                "one_thread": round(alone, 2),
                f"{arguments.threads}_threads": round(together, 2),
                "speed_up": round(alone / together, 2),
                "same_policy": [run["policy"] for run in one] == [run["policy"] for run in many],
            }
        )
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
