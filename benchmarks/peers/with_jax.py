"""The update and inference benchmarks in JAX. A whole run of updates is one jitted scan."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import problem

Tree = Any


def mlp(layers: Tree, x: jax.Array) -> jax.Array:
    for weight, bias in layers[:-1]:
        x = jax.nn.relu(x @ weight + bias)
    weight, bias = layers[-1]
    output: jax.Array = x @ weight + bias
    return output


def act(actor: Tree, x: jax.Array) -> jax.Array:
    return jnp.tanh(mlp(actor, x))


def value(critic: Tree, x: jax.Array, action: jax.Array) -> jax.Array:
    return problem.LOWEST_VALUE * jax.nn.sigmoid(mlp(critic, jnp.hstack([x, action]))[:, 0])


def adam(state: Tree, gradient: Tree, step: jax.Array) -> Tree:
    parameters, mean, variance = state
    mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradient)
    variance = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, variance, gradient)
    rate = problem.RATE * jnp.sqrt(1 - 0.999**step) / (1 - 0.9**step)
    parameters = jax.tree.map(
        lambda p, m, v: p - rate * m / (jnp.sqrt(v) + 1e-8), parameters, mean, variance
    )
    return parameters, mean, variance


def train(state: Tree, batches: Tree, steps: jax.Array) -> Tree:
    def one_update(state: Tree, step: jax.Array) -> Tree:
        actor, critic = state
        x, action, reward, discount, next_x = (field[step % problem.BATCHES] for field in batches)
        next_value = value(critic[0], next_x, act(actor[0], next_x))
        target = jnp.clip(reward + discount * next_value, problem.LOWEST_VALUE, 0)
        loss, gradient = jax.value_and_grad(
            lambda p: jnp.mean((value(p, x, action) - target) ** 2)
        )(critic[0])
        critic = adam(critic, gradient, step + 1.0)
        gradient = jax.grad(lambda p: -jnp.mean(value(critic[0], x, act(p, x))))(actor[0])
        return (adam(actor, gradient, step + 1.0), critic), loss

    return jax.lax.scan(one_update, state, steps)


def update(
    inputs: int, actions: int, width: int, depth: int, batch: int, updates: int
) -> dict[str, float]:
    def with_moments(layers: Tree) -> Tree:
        zeros = jax.tree.map(np.zeros_like, layers)
        return layers, zeros, zeros

    actor = problem.layers([inputs, *[width] * depth, actions])
    critic = problem.layers([inputs + actions, *[width] * depth, 1], problem.INITIAL_LOGIT)
    state = jax.device_put((with_moments(actor), with_moments(critic)))
    batches = jax.device_put(problem.batches(inputs, actions, batch))
    steps = jnp.arange(updates)
    compiled = jax.jit(train)

    def work() -> float:
        _, losses = jax.block_until_ready(compiled(state, batches, steps))
        return float(np.asarray(losses)[-1])

    return {"microseconds": problem.microseconds(lambda: work, updates), "critic_loss": work()}


def inference(batch: int) -> dict[str, float]:
    actor = problem.layers(problem.ACTOR_SIZES)
    policy = jax.jit(lambda x: act(actor, x))
    observations = list(problem.observations(batch))

    def work() -> None:
        for x in observations:
            np.asarray(policy(x))

    return {"microseconds": problem.microseconds(lambda: work, problem.CALLS)}


if __name__ == "__main__":
    problem.use_one_core()
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    problem.main(update=update, inference=inference)
