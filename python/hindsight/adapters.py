"""A Gymnasium environment in the form that the core steps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hindsight import _core, spaces
from hindsight._core import Ending, InputError
from hindsight.derive import GoalSampler
from hindsight.spaces import Env
from hindsight.tasks import ContinuousTask, DiscreteTask, Task


class _Adapter:
    def __init__(self, env: Env, task: Task, sampler: GoalSampler | None) -> None:
        self._env = env
        self._goal_env = spaces.is_goal_env(env)
        self._sampler = sampler
        self._goal: Any = task.goal
        if not self._goal_env and task.goal is None and sampler is None:
            raise InputError("this agent's goals were drawn by a function; give it again as goal=")

    def reset(self, seed: int) -> tuple[Any, Any]:
        """The first state, and the goal."""
        observation, _ = self._env.reset(seed=seed)
        if self._goal_env:
            self._goal = np.copy(observation["desired_goal"])
        elif self._sampler:
            # Apart from the environment's stream, or the goal would repeat its start.
            self._goal = np.asarray(self._sampler(np.random.default_rng([seed, 1])))
        return self._state(observation), self._goal

    def _state(self, observation: Any) -> Any:
        return observation["observation"] if self._goal_env else observation


def _ending(success: bool, terminated: bool, truncated: bool) -> Ending:
    if success:
        return Ending.SUCCESS
    if terminated:
        return Ending.TERMINATED
    return Ending.TIME_LIMIT if truncated else Ending.NONE


class ContinuousAdapter(_Adapter):
    def __init__(self, env: Env, task: ContinuousTask, sampler: GoalSampler | None) -> None:
        super().__init__(env, task, sampler)
        actions = spaces.box(env.action_space, "action")
        observations = spaces.box(spaces.part(env, "observation"), "observation")
        _check_size("observation", observations.low.size, task.observation_size)
        _check_size("action", actions.low.size, len(task.action_bounds))
        self._action_type, self._action_shape = actions.dtype, actions.shape
        self._appended = task.state_size > task.observation_size
        self._key, self._strict = task.success_key, task.strict
        self._reached = _core.Projection(task.projection, task.region, task.state_size).reached

    def step(self, action: NDArray[np.float32]) -> tuple[Any, Ending]:
        observation, _, terminated, truncated, info = self._env.step(
            action.astype(self._action_type, copy=False).reshape(self._action_shape)
        )
        state = self._state(observation)
        if self._key is None:
            success = self._reached(state, self._goal)
        else:
            success = bool(info.get(self._key))
            if success and self._strict and not terminated:
                success = self._reached(state, self._goal)
        return state, _ending(success, terminated, truncated)

    def _state(self, observation: Any) -> Any:
        if self._appended:
            return np.concatenate((observation["observation"], observation["achieved_goal"]), None)
        return super()._state(observation)


class DiscreteAdapter(_Adapter):
    def __init__(self, env: Env, task: DiscreteTask, sampler: GoalSampler | None) -> None:
        super().__init__(env, task, sampler)
        states = spaces.count(spaces.part(env, "observation"), "observation")
        _check_size("observation", states, task.states)
        _check_size("action", spaces.count(env.action_space, "action"), task.actions)

    def reset(self, seed: int) -> tuple[int, int]:
        state, goal = super().reset(seed)
        self._goal = int(goal)
        return int(state), self._goal

    def step(self, action: int) -> tuple[int, Ending]:
        observation, _, terminated, truncated, _ = self._env.step(action)
        state = int(self._state(observation))
        return state, _ending(state == self._goal, terminated, truncated)


def bridge(env: Env, task: Task, goal: object) -> _core.Bridge:
    """`goal` is the caller's argument, which counts here only if it is a function."""
    sampler = goal if callable(goal) else None
    if isinstance(task, DiscreteTask):
        return _core.Bridge.discrete(DiscreteAdapter(env, task, sampler), task)
    return _core.Bridge.continuous(ContinuousAdapter(env, task, sampler), task)


def _check_size(name: str, size: int, expected: int) -> None:
    if size != expected:
        raise InputError(f"the {name} space has size {size}; the agent was made for {expected}")
