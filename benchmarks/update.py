"""One DDPG update on one thread, beside the FMA peak, JAX and PyTorch."""

from itertools import pairwise
from typing import Any, NamedTuple

import support


class Shape(NamedTuple):
    inputs: int  # state and goal
    actions: int
    width: int
    depth: int
    batch: int
    updates: int  # in one timed run


SHAPES = {
    "S1": Shape(2 + 2, 1, 64, 2, 100, 800),
    "S2": Shape(29 + 5, 8, 64, 3, 1024, 96),
    "S3": Shape(4 + 2, 2, 64, 3, 256, 320),
    "S4": Shape(29 + 5, 8, 256, 2, 256, 96),
}


def operations(shape: Shape) -> int:
    """The multiplications and additions in the dense matrix products that an update needs."""

    def weights(inputs: int, outputs: int) -> int:
        return sum(a * b for a, b in pairwise([inputs, *[shape.width] * shape.depth, outputs]))

    actor = weights(shape.inputs, shape.actions)
    critic = weights(shape.inputs + shape.actions, 1)
    # No gradient is needed at the inputs, except at the actions in the actor's step.
    unneeded = (3 * shape.inputs + shape.actions) * shape.width
    return 2 * shape.batch * (4 * actor + 6 * critic - unneeded)


def measure(shape: Shape, **variables: str) -> dict[str, Any]:
    """Our update, and its share of the peak of the instruction set that it runs on."""
    peak = support.run_json(support.program("peak"), "--json", **variables)
    ours = support.run_json(support.program("update"), *shape, **variables)
    gflops = operations(shape) / ours["microseconds"] / 1e3
    return {**ours, **peak, "peak_fraction": round(gflops / peak["gflops"], 3)}


def main() -> None:
    arguments = support.parser(__doc__).parse_args()
    python = support.peer_python("jax", "torch")
    rows = []
    for name, shape in SHAPES.items():
        ours = measure(shape)
        jax = support.run_json(python, support.PEERS / "with_jax.py", "update", *shape)
        torch = support.run_json(python, support.PEERS / "with_torch.py", "update", *shape)
        losses = ", ".join(f"{result['critic_loss']:.2g}" for result in (ours, jax, torch))
        support.note(f"{name}: the last critic losses of Hindsight, JAX and PyTorch are {losses}")
        row = {
            "shape": name,
            "mflop": round(operations(shape) / 1e6, 1),
            "kernels": ours["kernels"],
            "peak_gflops": ours["gflops"],
            "microseconds": round(ours["microseconds"], 1),
            "peak_fraction": ours["peak_fraction"],
            "two_thread_microseconds": round(ours["two_thread_microseconds"], 1),
            "jax_microseconds": round(jax["microseconds"], 1),
            "torch_microseconds": round(torch["microseconds"], 1),
        }
        if ours["kernels"] == "avx512":
            narrow = measure(shape, HINDSIGHT_KERNELS="avx2")
            row["avx2_microseconds"] = round(narrow["microseconds"], 1)
            row["avx2_peak_fraction"] = narrow["peak_fraction"]
        rows.append(row)
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
