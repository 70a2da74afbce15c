"""Whether HAC's success holds when training goes on for five times the steps that 90% took."""

import support
from solve import TASKS
from support import training


def main() -> None:
    parser = support.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--only", choices=TASKS)
    arguments = parser.parse_args()
    rows = []
    for name, task in TASKS.items():
        if arguments.only not in (None, name):
            continue
        support.note(f"Training {task}")
        options = f"{task} --threads {arguments.threads} --target-success"
        for seed in support.seeds(arguments.seeds):
            steps = training.train(f"{options} 0.9", seed)["steps"]
            longer = training.train(f"{options} none --max-steps {5 * steps}", seed)
            rows.append(
                {
                    "task": name,
                    "seed": seed,
                    "steps_to_90%": steps,
                    "lowest_validation_after": min(s for at, s in longer["curve"] if at >= steps),
                    "final_success": round(longer["success_rate"], 2),
                    "megabytes": round(longer["megabytes"]),
                }
            )
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
