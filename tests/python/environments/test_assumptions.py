"""What is reported is true of the user's environment, or there is an error that says why not."""

import gymnasium
import numpy as np
import pytest

import hindsight
from hindsight import HAC, HierQ, InputError
from worlds import Hooked, Reacher


class Final(Reacher):
    """A success ends the episode."""

    def step(self, action):
        observation, reward, _, truncated, info = super().step(action)
        return observation, reward, info["is_success"], truncated, info


def test_a_tolerance_that_the_episodes_end_forestalls_is_refused():
    with pytest.raises(InputError, match="outside the tolerance that was given"):
        HAC(Final(0.5), tolerance=0.01)


def test_an_end_outside_the_tolerance_is_a_failure():
    env = Final(0.01)
    agent = HAC(env, tolerance=0.01)
    env.tolerance = 5
    assert agent.evaluate(50).success_rate == 0


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda seen, info: seen["achieved_goal"].fill(7), r"achieved_goal\[0\] is 7"),
        (lambda seen, info: info.update(is_success=True), "disagrees.*which is True"),
        (lambda seen, info: seen.pop("desired_goal"), "has no desired_goal"),
    ],
)
def test_one_odd_step_in_training_is_noticed(spoil, message):
    env = Hooked(Reacher(1e-3), lambda result: spoil(result[0], result[4]))
    agent = HAC(env)
    env.at = env.unwrapped.total_steps + 25
    with pytest.raises(InputError, match=message):
        agent.train(1000)


def test_a_new_goal_after_each_success_is_no_fault():
    class Continuing(Reacher):
        def step(self, action):
            _, *result, info = super().step(action)
            if info["is_success"]:
                self.target = self.np_random.uniform(-1, 1, 2)
            return self.observe(), *result, info

    assert HAC(Continuing(0.4)).evaluate().success_rate > 0


def test_a_discrete_goal_that_moves_is_refused():
    class Restless(gymnasium.Wrapper):
        def step(self, action):
            seen, *rest = super().step(action)
            return seen | {"desired_goal": (seen["desired_goal"] + 1) % 104}, *rest

    with pytest.raises(InputError, match="the goal moved"):
        HierQ(Restless(gymnasium.make("hindsight/FourRooms-v0")))


def test_leaving_the_area_is_not_the_step_limit():
    class Bounded(Reacher):
        def step(self, action):
            *result, truncated, info = super().step(action)
            return *result, truncated or np.abs(self.position).max() == 1, info

    assert HAC(Bounded(limit=150)).task.step_limit == 150


def test_an_episode_that_outlasts_the_limit_that_was_seen_is_noticed():
    env = Reacher(1e-3, limit=10)
    agent = HAC(env)
    env.limit = 20
    with pytest.raises(InputError, match=r"past 10 steps.*give step_limit="):
        agent.evaluate()


def test_a_limit_that_no_episode_lived_to_show_is_said_to_be_assumed():
    class Brief(Reacher):
        def step(self, action):
            observation, reward, _, truncated, info = super().step(action)
            return observation, reward, self.steps == 5, truncated, info

    assert "step_limit 1000 is assumed" in HAC(Brief).describe()


def test_a_run_is_not_taken_up_on_another_environment(tmp_path):
    class Swapped(Reacher):
        def step(self, action):
            return super().step(action[::-1])

    HAC(Reacher).save(tmp_path / "plane")
    with pytest.raises(InputError, match="another environment"):
        hindsight.load_agent(tmp_path / "plane", Swapped)
    assert hindsight.load_agent(tmp_path / "plane", Swapped, verify=False).task.fingerprint

    HierQ("FrozenLake-v1", goal=15).save(tmp_path / "lake")
    with pytest.raises(InputError, match="another environment"):
        hindsight.load_agent(tmp_path / "lake", gymnasium.make("FrozenLake-v1", is_slippery=False))


def test_an_environment_that_ignores_seeds_can_be_taken_up(tmp_path):
    class Unseeded(Reacher):
        episodes = 0

        def reset(self, *, seed=None, options=None):
            self.episodes += 1
            return super().reset(seed=self.episodes)

    env = Unseeded()
    HAC(env).save(tmp_path)
    assert not hindsight.load_agent(tmp_path, env).task.fingerprint
