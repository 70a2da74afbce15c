"""Each form of observation and goal is read whole, in training and by a saved policy."""

import json

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers

import hindsight
from hindsight import HAC, InputError
from worlds import Reacher, success_rate


class Steered(Reacher):
    """A nested entry tells whether the controls are reversed in this episode."""

    def __init__(self):
        super().__init__()
        panel = spaces.Dict(reversed=spaces.Discrete(2), lamps=spaces.Box(0, 1, (1, 2)))
        self.observation_space["panel"] = panel

    def reset(self, *, seed=None, options=None):
        self.reversed = seed % 2
        return super().reset(seed=seed)

    def step(self, action):
        return super().step(-action if self.reversed else action)

    def observe(self):
        return super().observe() | {"panel": {"reversed": self.reversed, "lamps": [[0, 1]]}}


def test_further_entries_of_a_dict_are_learned_from(tmp_path):
    agent = HAC(Steered, levels=1, place_cells=0)
    assert agent.task.state_size == 5
    assert agent.train(9000, out=tmp_path).solved
    policy = hindsight.load_policy(tmp_path)
    assert success_rate(policy, Steered(), 50) >= 0.85
    with pytest.raises(InputError, match=r"has no panel\.lamps"):
        policy.act(Reacher().reset(seed=0)[0])
    assert hindsight.load_agent(tmp_path, Steered).evaluate().success_rate >= 0.85


class Charted(Reacher):
    """Floats are 1 apart at its northing."""

    corner = np.array([-3e5, 9e6])

    def observe(self):
        return {key: value + self.corner for key, value in super().observe().items()}


def test_coordinates_far_from_zero_keep_their_precision(tmp_path):
    bounds = np.add.outer(Charted.corner, [-1.25, 1.25])
    agent = HAC(Charted, levels=2, place_cells=0, goal_bounds=bounds)
    assert [each.bounds for each in agent.task.projection] == [tuple(row) for row in bounds]
    assert np.abs(np.array(agent.task.state_bounds) - bounds).max() < 0.5
    assert agent.train(4000, out=tmp_path).solved
    policy = hindsight.load_policy(tmp_path)
    assert success_rate(policy, Charted(), 50) >= 0.85
    assert np.abs(policy.subgoals()[0] - Charted.corner).max() < 3
    assert hindsight.load_agent(tmp_path, Charted).task.origin == agent.task.origin


@pytest.mark.parametrize("env", [Reacher, "FetchPush-v4", "PointMaze_Large-v3"])
def test_ordinary_tasks_have_no_origin(env):
    assert not HAC(env).task.origin


def test_an_environment_may_reuse_its_arrays_and_info():
    class Thrifty(Reacher):
        def __init__(self):
            super().__init__(0.3, dense=True)
            self.seen = {key: np.zeros(2) for key in self.observation_space}
            self.info = {}

        def observe(self):
            for key, value in super().observe().items():
                self.seen[key][:] = value
            return self.seen

        def step(self, action):
            *result, info = super().step(action)
            self.info.update(info)
            return *result, self.info

    assert HAC(Thrifty).task.projection == HAC(Reacher(0.3, dense=True)).task.projection


def test_a_goal_inside_a_flat_observation(tmp_path):
    def make():
        return wrappers.FlattenObservation(Reacher())  # observation, achieved, desired

    agent = HAC(make, projection=[2, 3], goal_at=[4, 5], tolerance=0.15, levels=1, place_cells=0)
    assert agent.task.success_key == "is_success"
    assert agent.train(6000, out=tmp_path).solved
    assert success_rate(hindsight.load_policy(tmp_path), make(), 50) >= 0.85
    assert hindsight.load_agent(tmp_path, make).evaluate().success_rate >= 0.85


class Briefed(gymnasium.ObservationWrapper):
    """It observes (0, x, y), and reset's info has the goal, alone or as such an observation."""

    def __init__(self, whole):
        super().__init__(Reacher())
        self.observation_space, self.whole = spaces.Box(-1, 1, (3,)), whole

    def observation(self, observation):
        return np.r_[0, observation["observation"]]

    def reset(self, **arguments):
        observation, _ = super().reset(**arguments)
        target = self.unwrapped.target
        return observation, {"aim": np.r_[0, target] if self.whole else target}


@pytest.mark.parametrize("whole", [False, True])
def test_a_goal_in_resets_info(whole):
    agent = HAC(Briefed(whole), projection=[1, 2], goal_key="aim", levels=1, place_cells=0)
    assert [each.tolerance for each in agent.task.projection] == [0.15, 0.15]
    assert agent.train(4000).solved


def test_a_task_file_with_only_the_first_releases_fields_opens(tmp_path):
    agent = HAC(Reacher)
    agent.train(1500, out=tmp_path)
    file = tmp_path / "environment.json"
    names = """name step_limit observation_size state_size projection region action_bounds
        state_bounds subgoal goal success_key strict"""
    stored = json.loads(file.read_text())
    file.write_text(json.dumps({name: stored[name] for name in names.split()}))
    assert hindsight.load_agent(tmp_path, Reacher).evaluate() == agent.evaluate()
