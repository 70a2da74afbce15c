"""Steps to the target on Gymnasium's own environments, from Python with default options."""

from statistics import median

import support
from support import package

CASES = {
    "u": "PointMaze_UMaze-v3",
    "medium": "PointMaze_Medium-v3",
    "reach": "FetchReach-v4",
    "lake": "FrozenLake8x8-v1, no slip",
    "slippery-lake": "FrozenLake8x8-v1",
    "transfer": "built-in maze, run on PointMaze_UMaze-v3",
    "push": "FetchPush-v4",
}


def main() -> None:
    parser = support.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument(
        "--only",
        nargs="+",
        choices=CASES,
        default=[case for case in CASES if case != "push"],
        help="all but push by default, which takes many minutes for each seed",
    )
    arguments = parser.parse_args()
    python = package.install()
    rows = []
    for case in arguments.only:
        runs = package.from_python(python, case, support.seeds(arguments.seeds))
        rows.append(
            {
                "environment": CASES[case],
                "solved": f"{sum(run['solved'] for run in runs)}/{len(runs)}",
                "median_steps": round(median(run["steps"] for run in runs)),
                "most_steps": max(run["steps"] for run in runs),
                "median_success": round(median(run["success_rate"] for run in runs), 3),
                "least_success": round(min(run["success_rate"] for run in runs), 3),
                "best_possible": round(runs[0].get("best_rate", 1), 3),
                "train_seconds": round(median(run["train_seconds"] for run in runs), 3),
                "eval_seconds": round(median(run["eval_seconds"] for run in runs), 3),
            }
        )
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
