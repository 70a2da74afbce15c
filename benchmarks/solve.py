"""HAC's steps and seconds to 90% on the mazes and mountain car, beside the paper's preset."""

import support
from support import training

TASKS = {
    "point maze u": "point-maze --map u",
    "point maze medium": "point-maze --map medium",
    "point maze large": "point-maze --map large",
    "mountain car": "mountain-car",
}
# The paper's preset may never get there; its time is then a lower bound.
PAPER = "point-maze --map u --preset paper --max-seconds 30 --max-steps 1e7"


def main() -> None:
    parser = support.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--paper-seeds", type=int, default=3, help="up to 30 s each")
    arguments = parser.parse_args()
    scale = support.fma_peak() / 100

    cases = [(name, task, arguments.seeds) for name, task in TASKS.items()]
    if arguments.paper_seeds:
        cases.append(("point maze u, paper", PAPER, arguments.paper_seeds))
    rows = []
    for name, task, seeds in cases:
        runs = training.runs(f"{task} --target-success 0.9 --threads 2", seeds)
        seconds = support.median(runs, "train_seconds")
        rows.append(
            {
                "task": name,
                "solved": support.solved(runs),
                "steps": round(support.median(runs, "steps")),
                "most_steps": max(run["steps"] for run in runs),
                "seconds": round(seconds, 2),
                "scaled_seconds": round(seconds * scale, 2),
                "evaluation_adds": round(support.median(runs, "eval_seconds") / seconds, 2),
                "success": round(support.median(runs, "success_rate"), 2),
                "megabytes": round(max(run["megabytes"] for run in runs)),
            }
        )
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
