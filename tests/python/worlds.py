"""Small environments in the styles that people write."""

import gymnasium
import numpy as np
from gymnasium import spaces

import hindsight


class Reacher(gymnasium.Env):
    """A point that moves to a goal in the plane."""

    def __init__(self, tolerance=0.15, norm=2, dense=False, flag="is_success", limit=40):
        plane = spaces.Box(-np.inf, np.inf, (2,), np.float64)
        self.observation_space = spaces.Dict(
            observation=plane, achieved_goal=plane, desired_goal=plane
        )
        self.action_space = spaces.Box(-1, 1, (2,))
        self.tolerance, self.norm, self.dense, self.flag = tolerance, norm, dense, flag
        self.limit = limit
        self.total_steps = 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.position, self.target = self.np_random.uniform(-1, 1, (2, 2))
        self.steps = 0
        return self.observe(), {}

    def step(self, action):
        assert self.action_space.contains(action)
        self.steps += 1
        self.total_steps += 1
        self.position = np.clip(self.position + 0.1 * action, -1, 1)
        seen = self.observe()
        goals = seen["achieved_goal"], seen["desired_goal"]
        info = {self.flag: self.reached(*goals)} if self.flag else {}
        return seen, 0.0, False, self.steps >= self.limit, info

    def observe(self):
        return {
            "observation": self.position.copy(),
            "achieved_goal": self.position.copy(),
            "desired_goal": np.array(self.target),
        }

    def reached(self, achieved, desired):
        return np.linalg.norm((achieved - desired) / self.tolerance, self.norm) <= 1

    def compute_reward(self, achieved, desired, info):
        """It takes no batches."""
        if self.dense:
            return -float(np.linalg.norm(achieved - desired))
        return 0.0 if self.reached(achieved, desired) else -1.0


class Hooked(gymnasium.Wrapper):
    """Calls `hook` in the middle of the step at which the count reaches `at`."""

    def __init__(self, env, hook):
        super().__init__(env)
        self.hook, self.at = hook, None

    def step(self, action):
        result = super().step(action)
        if self.unwrapped.total_steps == self.at:
            self.hook(result)
        return result


def success_rate(policy, env, episodes, goal=None):
    """In a loop of the user's own, by the environment's flag or else its reward."""
    successes = 0
    for episode in range(episodes):
        observation, _ = env.reset(seed=episode)
        policy.reset()
        success = terminated = truncated = False
        while not (success or terminated or truncated):
            action = policy.act(observation, goal)
            observation, reward, terminated, truncated, info = env.step(action)
            success = info.get("success", info.get("is_success", reward))
        successes += bool(success)
    return successes / episodes


def wander(env, episodes):
    """A log of a goal environment under random actions, each held for four steps."""
    random = np.random.default_rng(0)
    seen, actions, terminals = [], [], []
    for episode in range(episodes):
        observation, _ = env.reset(seed=episode)
        for step in range(env.limit + 1):
            seen.append(observation)
            actions.append(actions[-1] if step % 4 else random.uniform(-1, 1, 2).astype("f"))
            terminals.append(step == env.limit)
            observation = env.step(actions[-1])[0]
    observations = {key: [each[key] for each in seen] for key in seen[0]}
    return hindsight.Episodes(observations, actions, terminals)


def policy_bytes(folder):
    return (folder / "policy.safetensors").read_bytes()
