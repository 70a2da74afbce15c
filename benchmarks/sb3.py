"""Seconds to 90% on the U maze, built in and real, beside Stable-Baselines3's SAC with HER."""

import support
from support import package, training


def main() -> None:
    parser = support.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=10, help="runs of Hindsight on each maze")
    parser.add_argument("--sb3-seeds", type=int, default=3, help="runs of SB3, minutes each")
    parser.add_argument("--sb3-steps", type=int, default=150_000, help="SB3's budget")
    parser.add_argument("--sb3-threads", type=int, default=1, help="PyTorch's threads")
    arguments = parser.parse_args()
    python = package.install("stable-baselines3")

    seeds = support.seeds(arguments.seeds)
    runs = {
        "Hindsight, built-in maze": training.runs("point-maze --target-success 0.9", len(seeds)),
        "Hindsight, PointMaze_UMaze-v3": package.from_python(python, "u", seeds),
    }
    support.note("Running Stable-Baselines3")
    limits = (arguments.sb3_steps, arguments.sb3_threads)
    peer = runs["SB3, PointMaze_UMaze-v3"] = [
        support.run_json(python, support.PEERS / "with_sb3.py", seed, *limits)
        for seed in support.seeds(arguments.sb3_seeds)
    ]
    if not all(run["solved"] for run in peer):
        support.note("SB3 missed the target within its budget, so its time is a lower bound")

    def seconds(results: list[package.Result]) -> float:
        return support.median(results, "train_seconds")

    rows = [
        {
            "learner": name,
            "solved": support.solved(results),
            "steps": round(support.median(results, "steps")),
            "seconds": round(seconds(results), 3),
            "times_sooner": round(seconds(peer) / seconds(results), 1),
        }
        for name, results in runs.items()
    ]
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
