"""Discrete actions, with observations and goals of any kind of number."""

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import hindsight
from hindsight import HAC, InputError
from worlds import Reacher, policy_bytes, success_rate


class Switches(gymnasium.Env):
    """Each action flips one bit. The actions are numbered from 3."""

    def __init__(self, count=10):
        bits = spaces.MultiBinary(count)
        self.observation_space = spaces.Dict(
            observation=bits, achieved_goal=bits, desired_goal=bits
        )
        self.action_space = spaces.Discrete(count, start=3)
        self.max_episode_steps = count

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.bits, self.goal = self.np_random.integers(0, 2, (2, self.action_space.n), np.int8)
        self.steps = 0
        return self.observe(), {}

    def observe(self):
        parts = {"observation": self.bits, "achieved_goal": self.bits, "desired_goal": self.goal}
        return {key: np.array(value, np.int8) for key, value in parts.items()}

    def step(self, action):
        assert self.action_space.contains(action)
        self.bits[action - 3] ^= 1
        self.steps += 1
        won = np.array_equal(self.bits, self.goal)
        return self.observe(), won - 1, won, self.steps >= len(self.bits), {"is_success": won}

    def compute_reward(self, achieved, desired, info):
        return -1.0 * (achieved ^ desired).any(-1)


def test_bits_are_flipped_by_a_saved_policy(tmp_path):
    agent = HAC(Switches)
    assert [each.tolerance for each in agent.task.projection] == [0.5] * 10
    assert agent.train(15_000, out=tmp_path).solved
    assert success_rate(hindsight.load_policy(tmp_path), Switches(), 50) >= 0.9


def test_a_q_network_has_two_hidden_layers_also_where_steps_are_dear():
    assert HAC(Switches, costly=True).options["hidden_depth"] == 2


def test_a_run_with_discrete_actions_goes_on_as_if_it_had_not_paused(tmp_path):
    HAC(Switches, threads=2).train(1800, target_success=None, out=tmp_path / "whole")
    HAC(Switches, threads=1).train(1300, target_success=None, out=tmp_path / "parts")
    again = hindsight.load_agent(tmp_path / "parts", Switches)
    again.train(1800, target_success=None, out=tmp_path / "parts")
    assert policy_bytes(tmp_path / "whole") == policy_bytes(tmp_path / "parts")


@pytest.mark.parametrize(
    "reward",
    [
        lambda self, a, d, info: 0 if np.array_equal(a, d) else -1,
        lambda self, a, d, info: float(np.allclose(a, d)),
        lambda self, a, d, info: -np.abs(a - d).sum(),
        None,
    ],
    ids=["equal", "close", "dense", "none"],
)
@pytest.mark.parametrize("space", [spaces.MultiBinary(10), spaces.Box(0, 1, (10,))])
def test_whole_goals_must_be_met_exactly(reward, space):
    class Styled(Switches):
        compute_reward = reward

    env = Styled()
    env.observation_space = spaces.Dict(dict.fromkeys(env.observation_space, space))
    task = HAC(env).task
    assert all(0.25 < each.tolerance < 1 for each in task.projection)
    assert task.criterion is None


class Stepped(Reacher):
    """Its moves are chosen from a list."""

    def __init__(self, space, move):
        super().__init__()
        self.choices, self.move = space, move
        self.action_space = space

    def step(self, action):
        assert self.choices.contains(action)
        self.action_space = spaces.Box(-1, 1, (2,))
        result = super().step(np.array(self.move(action), np.float32))
        self.action_space = self.choices
        return *result[:2], result[4]["is_success"], *result[3:]


@pytest.mark.parametrize(
    ("space", "move"),
    [
        (spaces.MultiDiscrete([3, 3], start=[-1, -1]), lambda action: action),
        (
            spaces.MultiDiscrete([[7], [9]], dtype=np.int32),
            lambda action: action[:, 0] / [3, 4] - 1,
        ),
        (spaces.MultiBinary(4), lambda action: action[:2] - action[2:]),
    ],
)
def test_actions_of_several_numbers(space, move):
    agent = HAC(Stepped(space, move), levels=1)
    assert agent.train(12_000, target_success=0.9).solved
    assert success_rate(agent.policy(), Stepped(space, move), 50) >= 0.8


@pytest.mark.parametrize("top", ["table", "network"])
def test_discrete_moves_under_another_level(top):
    env = Stepped(spaces.Discrete(4), lambda action: [[1, 0], [0, 1], [-1, 0], [0, -1]][action])
    assert HAC(env, levels=2, top=top).train(20_000, target_success=0.9).solved


class Rooms(gymnasium.Env):
    """Twelve rooms, whose numbers say nothing of where their three doors lead."""

    def __init__(self):
        room = spaces.Discrete(12, start=100)
        self.observation_space = spaces.Dict(
            observation=room, achieved_goal=room, desired_goal=room
        )
        self.action_space = spaces.Discrete(3)
        self.max_episode_steps = 6

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.room, self.goal = self.np_random.choice(12, 2, replace=False).tolist()
        self.steps = 0
        return self.observe(), {}

    def observe(self):
        room, goal = 100 + self.room, 100 + self.goal
        return {"observation": room, "achieved_goal": room, "desired_goal": goal}

    def step(self, action):
        self.room = [self.room + 5, 5 * self.room + 1, 7 * self.room + 3][action] % 12
        self.steps += 1
        won = self.room == self.goal
        return self.observe(), won - 1, won, self.steps >= 6, {"is_success": won}


def test_a_discrete_observation_is_a_category(tmp_path):
    agent = HAC(Rooms, levels=1)
    assert agent.task.categories == [(0, 12, 100)]
    assert agent.train(15_000, out=tmp_path).solved
    assert success_rate(hindsight.load_policy(tmp_path), Rooms(), 50) >= 0.9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"action_bounds": (0, 1)}, "leave out action_bounds="),
        ({"learner": "hiro"}, "HIRO needs continuous actions"),
    ],
)
def test_what_does_not_go_with_discrete_actions_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        HAC(Switches, **arguments)
