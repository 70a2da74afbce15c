"""The update and inference benchmarks in eager PyTorch, with its fused Adam."""

from collections.abc import Callable

import problem
import torch
from torch import Tensor


def parameters(sizes: list[int], initial_output: float = 0) -> list[Tensor]:
    layers = problem.layers(sizes, initial_output)
    return [torch.tensor(array, requires_grad=True) for layer in layers for array in layer]


def mlp(layers: list[Tensor], x: Tensor) -> Tensor:
    for i in range(0, len(layers) - 2, 2):
        x = torch.addmm(layers[i + 1], x, layers[i]).relu_()
    return torch.addmm(layers[-1], x, layers[-2])


def act(actor: list[Tensor], x: Tensor) -> Tensor:
    return mlp(actor, x).tanh_()


def value(critic: list[Tensor], x: Tensor, action: Tensor) -> Tensor:
    return problem.LOWEST_VALUE * mlp(critic, torch.cat([x, action], 1)).squeeze(1).sigmoid()


def update(
    inputs: int, actions: int, width: int, depth: int, batch: int, updates: int
) -> dict[str, float]:
    fields = map(torch.from_numpy, problem.batches(inputs, actions, batch))
    batches = list(zip(*fields, strict=True))

    def prepare() -> Callable[[], float]:
        actor = parameters([inputs, *[width] * depth, actions])
        critic = parameters([inputs + actions, *[width] * depth, 1], problem.INITIAL_LOGIT)
        actor_adam = torch.optim.Adam(actor, problem.RATE, fused=True)
        critic_adam = torch.optim.Adam(critic, problem.RATE, fused=True)
        # These share the critic's memory, and spare the actor's step the critic's gradients.
        frozen = [tensor.detach() for tensor in critic]

        def work() -> float:
            for step in range(updates):
                x, action, reward, discount, next_x = batches[step % problem.BATCHES]
                with torch.no_grad():
                    next_value = value(frozen, next_x, act(actor, next_x))
                    target = (reward + discount * next_value).clamp_(problem.LOWEST_VALUE, 0)
                loss = torch.nn.functional.mse_loss(value(critic, x, action), target)
                critic_adam.zero_grad()
                loss.backward()
                critic_adam.step()
                actor_adam.zero_grad()
                (-value(frozen, x, act(actor, x)).mean()).backward()
                actor_adam.step()
            return float(loss.detach())

        return work

    return {"microseconds": problem.microseconds(prepare, updates), "critic_loss": prepare()()}


def inference(batch: int) -> dict[str, float]:
    actor = [tensor.detach() for tensor in parameters(problem.ACTOR_SIZES)]
    observations = list(problem.observations(batch))

    def work() -> None:
        with torch.inference_mode():
            for x in observations:
                act(actor, torch.from_numpy(x)).numpy()

    return {"microseconds": problem.microseconds(lambda: work, problem.CALLS)}


if __name__ == "__main__":
    problem.use_one_core()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    problem.main(update=update, inference=inference)
