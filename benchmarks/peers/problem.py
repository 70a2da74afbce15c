"""The data, networks and clock that JAX and PyTorch share with update.cpp and inference.cpp."""

import json
import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float32]

REPEATS = 7
BATCHES = 16
RATE = 1e-3
LOWEST_VALUE = -10.0
INITIAL_LOGIT = -math.log(LOWEST_VALUE / -0.067 - 1)
ACTOR_SIZES = [6, 64, 64, 64, 2]  # for inference
CALLS = 2000


def use_one_core() -> None:
    """Call before a framework starts its threads: it sizes its pools by the cores allowed."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def uniform(random: np.random.Generator, bound: float, *shape: int) -> Array:
    return random.uniform(-bound, bound, shape).astype(np.float32)


def layers(sizes: list[int], initial_output: float = 0) -> list[tuple[Array, Array]]:
    """(weight, bias) pairs, drawn as nn::Mlp draws them."""
    random = np.random.default_rng(sizes)
    hidden = [
        (uniform(random, a**-0.5, a, b), uniform(random, a**-0.5, b))
        for a, b in pairwise(sizes[:-1])
    ]
    last = uniform(random, 0.003, *sizes[-2:]), np.full(sizes[-1], initial_output, np.float32)
    return [*hidden, last]


def batches(inputs: int, actions: int, batch: int) -> tuple[Array, ...]:
    """Inputs, actions, rewards, discounts and next inputs, each BATCHES times.

    The reward is highest where the first action is half of the first input, so there is something
    to learn and the networks do not die.
    """
    random = np.random.default_rng(1)
    x, a, next_x = (uniform(random, 1, BATCHES, batch, n) for n in (inputs, actions, inputs))
    rewards = -np.abs(a[..., 0] - x[..., 0] / 2)
    return x, a, rewards, np.full_like(rewards, 0.5), next_x


def observations(batch: int) -> Array:
    return uniform(np.random.default_rng(1), 1, CALLS, batch, ACTOR_SIZES[0])


def microseconds(prepare: Callable[[], Callable[[], object]], count: int) -> float:
    """The median CPU time of what `prepare` returns, over `count`. A first run warms up."""
    times = []
    for _ in range(1 + REPEATS):
        work = prepare()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1e6 * statistics.median(times[1:]) / count


def main(**benchmarks: Callable[..., dict[str, float]]) -> None:
    """Runs the benchmark that the first argument names, on the integers that follow."""
    print(json.dumps(benchmarks[sys.argv[1]](*map(int, sys.argv[2:]))))
