"""What each of HAC's `fast` options buys: the defaults with one of them put back to the paper's."""

from statistics import mean

import support
from support import training

CHANGES = [
    "",
    "place_cells=0",
    "relative_subgoals=false",
    "scaled_inputs=false",
    "window_share=0",
    "other_goal_share=0",
    "future_goals=false",
    "relabel_penalties=false",
    "middle_horizon=15",
    "huber_limit=none",
    "optimism=1",
    "actor_averaging=1",
    "tau=1",
    "action_penalty=0",
    "sigmoid_q=true",
    "hidden_depth=3",
    "eager_steps=0",
    "test_rate=0",
    "levels=1",
    "levels=1 return_steps=1",
]
U = "point-maze --target-success 0.9 --max-steps 30000"
MEDIUM = "point-maze --map medium --target-success none --max-steps 60000"


def main() -> None:
    parser = support.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("changes", nargs="*", default=CHANGES, help="such as tau=0.5")
    arguments = parser.parse_args()
    rows = []
    for change in arguments.changes:
        options = "".join(f" --set {pair}" for pair in change.split())
        options += f" --threads {arguments.threads}"
        u = training.runs(U + options, arguments.seeds)
        success = [run["success_rate"] for run in training.runs(MEDIUM + options, arguments.seeds)]
        rows.append(
            {
                "change": change or "none",
                "u_solved": support.solved(u),
                "u_steps": round(support.median(u, "steps")),
                "medium_success": round(mean(success), 2),
                "medium_range": f"{min(success):.2f}-{max(success):.2f}",
            }
        )
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
