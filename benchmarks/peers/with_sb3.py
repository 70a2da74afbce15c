"""One run of Stable-Baselines3 with HER, to 90% at an episode's last step: '{"ARGUMENT": ...}'

Like Hindsight, it is judged on 100 noise-free episodes, and their time is not counted. Its
seconds are the process's CPU time, so other work on the machine does not add to them.
"""

import json
import math
import sys
import time
from collections.abc import Iterator
from typing import Any

import torch
from goal_envs import Env, ends_in_success, make
from sb3_contrib import TQC
from sb3_contrib.common.wrappers import TimeFeatureWrapper
from stable_baselines3 import DQN, SAC, HerReplayBuffer
from stable_baselines3.common.callbacks import BaseCallback

STEPS_BETWEEN_VALIDATIONS = 1500
EPISODES = 100
ALLOWED_FAILURES = 10

SMALL = {
    "policy_kwargs": {"net_arch": [64, 64, 64]},
    "learning_rate": 1e-3,
    "gamma": 0.98,
    "learning_starts": 600,  # HER cannot sample before an episode has ended
}
# DQN's own defaults suit Atari's millions of steps.
SHORT_RUN = {"train_freq": 1, "target_update_interval": 500, "exploration_final_eps": 0.02}
# rl-baselines3-zoo's settings for FetchPush.
ZOO = {
    "policy_kwargs": {"net_arch": [512, 512, 512], "n_critics": 2},
    "buffer_size": 1_000_000,
    "batch_size": 2048,
    "learning_rate": 1e-3,
    "gamma": 0.95,
    "tau": 0.05,
}
ALGORITHMS: dict[str, tuple[Any, dict[str, Any]]] = {
    "SAC": (SAC, SMALL),
    "DQN": (DQN, SMALL | SHORT_RUN),
    "TQC": (TQC, ZOO),
}


class Judge(BaseCallback):  # type: ignore[misc]
    """Ends training at the target, or when its time is up."""

    def __init__(self, env: Env, seed: int, max_seconds: float) -> None:
        super().__init__()
        self._env, self._next_seed, self._max_seconds = env, 1_000_000 * (seed + 1), max_seconds
        self._uncounted = time.process_time()
        self.solved = False

    def seconds(self) -> float:
        return time.process_time() - self._uncounted

    def new_episodes(self) -> Iterator[bool]:
        for _ in range(EPISODES):
            self._next_seed += 1
            yield ends_in_success(self._env, self._act, self._next_seed)

    def _act(self, observation: Any) -> Any:
        return self.model.predict(observation, deterministic=True)[0]

    def _meets_target(self) -> bool:
        failures = 0
        for success in self.new_episodes():
            failures += not success
            if failures > ALLOWED_FAILURES:
                return False
        return True

    def _on_step(self) -> bool:
        if self.num_timesteps % STEPS_BETWEEN_VALIDATIONS == 0:
            start = time.process_time()
            self.solved = self._meets_target()
            self._uncounted += time.process_time() - start
        return not self.solved and self.seconds() < self._max_seconds


def run(
    name: str,
    algorithm: str,
    seed: int,
    max_steps: int,
    threads: int,
    max_seconds: float = math.inf,
    judged_with: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """`judged_with` has the arguments of the environment that judges it."""
    torch.set_num_threads(threads)
    env, judging = make(name), make(name, **judged_with or {})
    learner, settings = ALGORITHMS[algorithm]
    if settings is ZOO:
        env, judging = TimeFeatureWrapper(env), TimeFeatureWrapper(judging)
    model = learner(
        "MultiInputPolicy",
        env,
        replay_buffer_class=HerReplayBuffer,
        replay_buffer_kwargs={"n_sampled_goal": 4, "goal_selection_strategy": "future"},
        seed=seed,
        device="cpu",
        **settings,
    )
    judge = Judge(judging, seed, max_seconds)
    model.learn(max_steps, callback=judge)
    ending = {
        "solved": judge.solved,
        "steps": model.num_timesteps,
        "train_seconds": judge.seconds(),
    }
    return ending | {"success_rate": sum(judge.new_episodes()) / EPISODES}


if __name__ == "__main__":
    print(json.dumps(run(**json.loads(sys.argv[1]))))
