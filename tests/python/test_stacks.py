"""What the default stack makes of goals that are held, objects, and a first choice that stalls."""

import numpy as np
import pytest
from gymnasium import spaces
from numpy.linalg import norm

import hindsight
from hindsight import HAC
from worlds import Reacher, policy_bytes, success_rate


class Drifting(Reacher):
    """It crosses the goal in its third step, whatever it is told."""

    ends = False

    def step(self, action):
        self.position = self.target + 0.5 * (self.steps - 2)
        self.steps += 1
        won = self.steps == 3
        return self.observe(), 0.0, won and self.ends, self.steps >= self.limit, {"is_success": won}


@pytest.mark.parametrize(
    ("ends", "hold", "success", "steps"),
    [(False, "auto", 0, 40), (False, True, 0, 40), (False, False, 1, 3), (True, "auto", 1, 3)],
)
def test_a_touch_is_a_success_unless_the_goal_is_held(ends, hold, success, steps):
    env = Drifting()
    env.ends = ends
    agent = HAC(env, hold=hold)
    found = agent.evaluate(20)
    assert (found.touched_rate, found.success_rate, found.mean_steps) == (1, success, steps)
    assert ("must be held" in agent.describe()) == (not success)


class Pusher(Reacher):
    """A finger, which is observed after the disc that it pushes."""

    def __init__(self):
        super().__init__(limit=60)
        self.observation_space["observation"] = spaces.Box(-np.inf, np.inf, (4,), np.float64)

    def reset(self, **arguments):
        self.finger = np.zeros(2)
        super().reset(**arguments)
        angle = self.np_random.uniform(0, 2 * np.pi)
        self.finger = self.position + 0.7 * np.array([np.cos(angle), np.sin(angle)])
        return self.observe(), {}

    def observe(self):
        return super().observe() | {"observation": np.r_[self.position, self.finger]}

    def step(self, action):
        self.finger = self.finger + 0.08 * action
        if (gap := norm(self.position - self.finger)) < 0.25:
            self.position = self.finger + (self.position - self.finger) * 0.25 / gap
        self.steps += 1
        won = self.reached(self.position, self.target)
        return self.observe(), 0.0, won, self.steps >= self.limit, {"is_success": won}


@pytest.mark.parametrize(("given", "used"), [("auto", [2, 3]), ([2, 3], [2, 3]), (None, [])])
def test_an_effector_is_found_named_or_declined(given, used):
    agent = HAC(Pusher, effector=given)
    assert agent.task.effector == used
    assert agent.options["move_effector"] == bool(used)


def test_a_run_with_an_effector_goes_on_as_if_it_had_not_paused(tmp_path):
    HAC(Pusher).train(1900, target_success=None, out=tmp_path / "whole")
    HAC(Pusher).train(1400, target_success=None, out=tmp_path / "parts")
    again = hindsight.load_agent(tmp_path / "parts", Pusher)
    again.train(1900, target_success=None, out=tmp_path / "parts")
    assert policy_bytes(tmp_path / "whole") == policy_bytes(tmp_path / "parts")


def test_a_takeover_is_reported_saved_and_loaded(tmp_path):
    agent = HAC(Reacher, updates_per_step=0, costly=False, hold=False)
    summary = agent.train(60_000, out=tmp_path)
    assert (summary.solved, summary.levels) == (True, 1)
    assert "one level" in summary.takeover
    policy = hindsight.load_policy(tmp_path)
    assert policy.levels == 1
    assert success_rate(policy, Reacher(), 50) >= 0.85
    assert hindsight.load_agent(tmp_path, Reacher).evaluate(30) == agent.evaluate(30)
