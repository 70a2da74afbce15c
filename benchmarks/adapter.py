"""What Python adds: to a step, to an action, and to training on a built-in task."""

from statistics import median

import support
from support import package, training


def main() -> None:
    arguments = support.parser(__doc__).parse_args()
    python = package.install()
    seeds = support.seeds(10)
    calls = package.from_python(python, "overhead", seeds[:5])
    runs = {
        "Python": package.from_python(python, "built-in", seeds),
        "the command line": training.runs("point-maze --target-success 0.9", len(seeds)),
    }
    figures = {
        "a step, with the policy's action (µs)": median(c["step_microseconds"] for c in calls),
        "policy.act on a dict (µs)": median(c["act_microseconds"] for c in calls),
    }
    for name, results in runs.items():
        figures[f"U maze to 90% from {name} (s)"] = median(r["train_seconds"] for r in results)
    rows = [{"measure": name, "median": round(value, 3)} for name, value in figures.items()]
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
