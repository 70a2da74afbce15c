"""A table on top learns an outside environment, and says why when it cannot."""

import numpy as np

import hindsight
from hindsight import HAC
from worlds import Reacher, success_rate


class Divided(Reacher):
    """A wall along x = 0 reaches up to y = `top`. Each goal is on its other side."""

    def __init__(self, top=0.4):
        super().__init__(limit=150)
        self.top = top

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        side = self.np_random.choice([-1, 1])
        self.position[0], self.target[0] = self.np_random.uniform(0.4, 1, 2) * (side, -side)
        return self.observe(), {}

    def step(self, action):
        x, y = self.position + 0.1 * action
        return super().step(action * (0 if abs(x) < 0.22 and y < self.top else 1))


def test_a_saved_table_leads_round_a_wall_as_the_agent_does(tmp_path):
    agent = HAC(Divided, top="table")
    assert agent.train(7000, out=tmp_path).solved
    saved, own = hindsight.load_policy(tmp_path), agent.policy()
    assert success_rate(saved, Divided(), 50) >= 0.85

    env = Divided()
    observation, _ = env.reset(seed=0)
    saved.reset()
    for _ in range(50):
        action = saved.act(observation)
        np.testing.assert_array_equal(action, own.act(observation))
        observation, *_ = env.step(action)


def test_an_unreachable_goal_ends_with_a_message_and_a_saved_run(tmp_path):
    summary = HAC(Divided(top=2), top="table", tolerance=0.15).train(30_000, out=tmp_path)
    assert "no way leads to the goal" in summary.message
    assert summary.steps < 30_000
    loaded = hindsight.load_agent(tmp_path, Divided(top=2))
    assert loaded.train().message == summary.message


def test_a_table_that_outgrew_its_memory_goes_on_with_a_higher_limit(tmp_path):
    agent = HAC("point-maze", map="medium", top="table", max_memory=2e-5)
    summary = agent.train(12_000, out=tmp_path)
    assert not summary.solved
    assert "outgrew max_memory" in summary.message
    assert hindsight.load_agent(tmp_path, max_memory=1).train().solved


def test_a_comparison_varies_the_top(tmp_path):
    vary = {"top": ["network", "table"]}
    rows = hindsight.compare("point-maze", vary=vary, seeds=1, max_steps=12_000, out=tmp_path)
    assert [(row.options["top"], row.solved) for row in rows] == [("network", 1), ("table", 1)]
