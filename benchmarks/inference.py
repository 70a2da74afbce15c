"""Actions from a 3x64 actor, a call at a time, beside JAX and PyTorch."""

import support


def main() -> None:
    arguments = support.parser(__doc__).parse_args()
    program = support.program("inference")
    python = support.peer_python("jax", "torch")
    results = support.run_json(
        program, "--benchmark_format=json", "--benchmark_repetitions=7", "--benchmark_min_time=0.05"
    )
    rows = []
    for ours in results["benchmarks"]:
        if ours.get("aggregate_name") != "median":
            continue
        batch = int(ours["run_name"].split("/")[1])
        row = {"batch": batch, "microseconds": round(ours["cpu_time"], 3)}
        for peer in ("jax", "torch"):
            theirs = support.run_json(python, support.PEERS / f"with_{peer}.py", "inference", batch)
            row[f"{peer}_microseconds"] = round(theirs["microseconds"], 1)
        rows.append(row)
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
