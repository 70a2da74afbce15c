"""Any goal test is found with no argument, and goals may move."""

import math

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers
from numpy.linalg import norm

import hindsight
from hindsight import HAC, InputError
from worlds import Reacher, policy_bytes, success_rate

INF = math.inf


class Mover(gymnasium.Env):
    """Each action moves one of the goal's numbers. `test` takes one pair of goals, or batches."""

    def __init__(self, test, ranges, flag=True, dtype=np.float64):
        self.test, self.ranges, self.flag, self.dtype = test, np.array(ranges, float), flag, dtype
        box = spaces.Box(-np.inf, np.inf, (len(ranges),), dtype)
        self.observation_space = spaces.Dict(observation=box, achieved_goal=box, desired_goal=box)
        self.action_space = spaces.Box(-1, 1, (len(ranges),))
        self.max_episode_steps, self.total_steps = 40, 0

    def settle(self, point):
        return np.clip(point, -self.ranges, self.ranges)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        draws = self.np_random.uniform(-self.ranges, self.ranges, (2, len(self.ranges)))
        self.place, self.goal = map(self.settle, draws)
        self.steps = 0
        return self.observe(), {}

    def observe(self):
        parts = {"observation": self.place, "achieved_goal": self.place, "desired_goal": self.goal}
        return {key: value.astype(self.dtype) for key, value in parts.items()}

    def step(self, action):
        self.place = self.settle(self.place + 0.1 * self.ranges * action)
        self.steps += 1
        self.total_steps += 1
        won = bool(self.test(self.place, self.goal))
        info = {"is_success": won} if self.flag else {}
        return self.observe(), won - 1.0, won, self.steps >= 40, info

    def compute_reward(self, achieved, desired, info):
        return self.test(achieved, desired) - 1.0


def wrapped(gap, turn):
    return abs((gap + turn / 2) % turn - turn / 2)


def tolerances(agent):
    return [each.tolerance for each in agent.task.projection]


def groups(agent):
    return [(each.group, each.power) for each in agent.task.projection]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("turn", [math.tau, 360])
@pytest.mark.parametrize("at", [0, 1, 2])
def test_a_disc_with_an_angle_in_any_place_and_unit(at, turn, dtype):
    slack = 0.3 if turn < 7 else 15

    def test(achieved, desired):
        gap = achieved - desired
        return (norm(np.delete(gap, at, -1), axis=-1) < 250) & (wrapped(gap[..., at], turn) < slack)

    agent = HAC(Mover(test, np.insert([3e3, 3e3], at, turn / 2), dtype=dtype))
    assert tolerances(agent) == np.insert([250.0, 250.0], at, slack).tolist()
    assert [each.angle for each in agent.task.projection] == [i == at for i in range(3)]
    assert [each.group for each in agent.task.projection] == [
        None if i == at else 0 for i in range(3)
    ]
    assert (agent.task.projection[at].turn, agent.task.criterion) == (turn, None)


@pytest.mark.parametrize("power", [0.5, 1, 3])
def test_a_weighted_norm_of_any_power(power):
    def test(achieved, desired):
        return np.sum((abs(achieved - desired) * [1, 0, 4]) ** power, -1) ** (1 / power) < 0.4

    agent = HAC(Mover(test, [1, 1, 1], flag=False))
    assert tolerances(agent) == [0.4, INF, 0.1]
    assert groups(agent) == [(0, power), (None, 2), (0, power)]
    assert [each.index for each in agent.task.subgoal] == [0, 2]


def test_each_group_has_its_own_tolerance():
    def test(achieved, desired):
        gap = achieved - desired
        return (norm(gap[..., ::2], axis=-1) < 0.1) & (norm(gap[..., 1::2], 1, axis=-1) < 0.5)

    agent = HAC(Mover(test, [1] * 4))
    assert tolerances(agent) == [0.1, 0.5] * 2
    assert groups(agent) == [(0, 2), (1, 1)] * 2


class Turner(Mover):
    """All but the first number are a unit vector."""

    def settle(self, point):
        return np.r_[np.clip(point[0], -1, 1), point[1:] / norm(point[1:])]


@pytest.mark.parametrize("either_sign", [False, True])
def test_a_quaternion(either_sign, tmp_path):
    def test(achieved, desired):
        overlap = np.sum(achieved[..., 1:] * desired[..., 1:], -1)
        return 2 * np.arccos(np.clip(abs(overlap) if either_sign else overlap, -1, 1)) < 0.8

    agent = HAC(Turner(test, [1] * 5), levels=1)
    assert tolerances(agent) == pytest.approx([INF, *[2 * math.sin(0.2)] * 4], rel=1e-3)
    assert agent.task.quaternions == [(1, either_sign)]
    agent.train(1500, out=tmp_path)
    again = hindsight.load_agent(tmp_path, Turner(test, [1] * 5))
    assert again.evaluate(20) == agent.evaluate(20)


def test_a_heading_as_cosine_and_sine():
    def test(achieved, desired):
        a, b = (np.arctan2(each[..., 2], each[..., 1]) for each in (achieved, desired))
        return (abs(achieved - desired)[..., 0] < 0.1) & (wrapped(a - b, math.tau) < 0.5)

    agent = HAC(Turner(test, [1] * 3))
    assert tolerances(agent) == pytest.approx([0.1, *[2 * math.sin(0.25)] * 2], rel=1e-3)
    assert agent.task.criterion is None


def test_the_hands_block_has_a_rotation_and_a_place_that_does_not_count():
    task = HAC("HandManipulateBlockRotateZ-v1").task
    assert [each.tolerance for each in task.projection] == pytest.approx(
        [INF] * 3 + [0.05] * 4, 1e-3
    )
    assert task.quaternions == [(3, False)]  # its own test takes -q for a whole turn away


class Parking(Mover):
    """A dense reward, past a threshold of which the flag is set. The goal is no array."""

    def __init__(self, asks_reward=True):
        self.reward = lambda a, d: -np.sqrt(abs(a - d) @ [1, 0.5, 0])
        super().__init__(
            lambda a, d: (self.asked(a, d) if asks_reward else self.reward(a, d)) > -0.5, [1] * 3
        )

    goal = property(lambda self: np.array(self.spot), lambda self, to: setattr(self, "spot", [*to]))

    def asked(self, achieved, desired):
        return self.compute_reward(achieved, desired, {})

    def compute_reward(self, achieved, desired, info):
        return self.reward(achieved, desired)


def test_a_threshold_on_a_dense_reward_is_found_in_few_steps():
    env = Parking()
    agent = HAC(env)
    assert tolerances(agent) == [0.25, 0.5, INF]
    assert groups(agent)[:2] == [(0, 1)] * 2
    assert int(agent.describe().split("checked in ")[1].split()[0]) < 200
    assert "compute_reward" not in vars(env)


def test_a_dense_rewards_shape_is_scaled_to_the_successes_seen():
    assert tolerances(HAC(Parking(asks_reward=False))) == pytest.approx([0.25, 0.5, INF], rel=0.03)


def disc(achieved, desired):
    return norm(achieved - desired, axis=-1) < 0.15


def by_info(self, achieved, desired, info):
    return -1.0 * (norm(achieved - desired) >= info["radius"]) - 5 * info["crashed"]


@pytest.mark.parametrize(
    "reward",
    [
        lambda self, a, d, info: 1.0 * disc(a, d),
        lambda self, a, d, info: np.where(disc(a, d), 0, 1),
        lambda self, a, d, info: [
            10 * disc(*each[:2]) for each in zip(a[:, :], d, info, strict=True)
        ],
        by_info,
        lambda self, a, d, info: disc(a, d) - 5.0 * (abs(a).max(-1) > 1.5),
    ],
    ids=["zero or one", "a cost", "batches only", "needs info", "a penalty too"],
)
def test_each_style_of_sparse_reward(reward):
    class Styled(Mover):
        compute_reward = reward

        def step(self, action):
            return *super().step(action)[:4], {"radius": 0.15, "crashed": False}

    agent = HAC(Styled(disc, [1, 1]))
    assert (tolerances(agent), agent.task.region) == ([0.15, 0.15], "ball")


def ring(achieved, desired):
    return abs(norm(achieved - desired, axis=-1) - 0.5) < 0.07


def beyond(achieved, desired):
    gap = achieved - 0.7 * desired
    return (gap[..., 0] > 0.1) & (gap[..., 0] < 0.3) & (abs(gap[..., 1]) < 0.1)


def wider_to_the_right(achieved, desired):
    return norm(achieved - desired, axis=-1) < np.where(desired[..., 0] > 0.3, 0.3, 0.1)


@pytest.mark.parametrize("test", [ring, beyond, wider_to_the_right])
def test_any_other_region_is_learned_as_the_reward_says(test, tmp_path):
    sizes = []

    class Counted(Mover):
        def compute_reward(self, achieved, desired, info):
            sizes.append(achieved.size // 2)
            return super().compute_reward(achieved, desired, info)

    agent = HAC(Counted(test, [1, 1]), levels=1, place_cells=0)
    assert agent.task.criterion == ("compute_reward", -0.5, True)
    assert agent.train(20_000, target_success=0.9, out=tmp_path).solved
    assert max(sizes) == agent.options["batch_size"]
    assert success_rate(hindsight.load_policy(tmp_path), Mover(test, [1, 1]), 50) >= 0.8


def test_a_reward_that_judges_gives_the_same_run_on_threads_and_after_a_pause(tmp_path):
    def make():
        return Mover(lambda a, d: abs(norm(a - d) - 0.5) < 0.07, [1, 1], flag=False)

    HAC(make, levels=2, threads=2).train(1800, target_success=None, out=tmp_path / "whole")
    HAC(make, levels=2, threads=1).train(1300, target_success=None, out=tmp_path / "parts")
    again = hindsight.load_agent(tmp_path / "parts", make, verify=False)
    again.train(1800, target_success=None, out=tmp_path / "parts")
    assert policy_bytes(tmp_path / "whole") == policy_bytes(tmp_path / "parts")


@pytest.mark.parametrize(
    "test",
    [lambda a, d: np.random.default_rng().random() < 0.5, lambda a, d: False],
    ids=["chance", "constant"],
)
def test_a_reward_that_is_no_goal_test_is_refused(test):
    with pytest.raises(InputError, match="goal test cannot be derived"):
        HAC(Mover(test, [1, 1], flag=False))


def test_a_reward_that_raises_is_named():
    class Terse(Mover):
        def compute_reward(self, achieved, desired, info):
            return info["radius"]

    with pytest.raises(InputError, match=r"compute_reward\(.*raises KeyError\('radius'\)"):
        HAC(Terse(disc, [1, 1], flag=False))


def test_real_numbers_that_must_be_equal_are_refused():
    with pytest.raises(InputError, match="met exactly"):
        HAC(Mover(lambda a, d: (a == d).all(-1), [1, 1]))


@pytest.mark.parametrize("unit", [1e-7, 1e7])
def test_units_do_not_matter(unit):
    agent = HAC(Mover(lambda a, d: disc(a / unit, d / unit), [unit] * 2))
    assert tolerances(agent) == pytest.approx([0.15 * unit] * 2, abs=0, rel=1e-4)
    assert agent.task.criterion is None


def test_hiro_leaves_out_a_number_that_does_not_count():
    agent = HAC(Mover(lambda a, d: abs(a - d)[..., 0] < 0.1, [1, 1]), learner="hiro")
    assert agent.train(12_000, target_success=0.8).solved


def test_an_image_is_refused():
    env = Reacher()
    env.observation_space["observation"] = spaces.Box(0, 255, (32, 32, 3), np.uint8)
    with pytest.raises(InputError, match=r"an image of shape \(32, 32, 3\)"):
        HAC(env)


def test_a_goal_that_is_drawn_anew_after_the_observation_does_not_go_on():
    assert HAC("PointMaze_UMaze-v3").task.goes_on
    task = HAC(gymnasium.make("PointMaze_UMaze-v3", reset_target=True)).task
    assert (task.goes_on, task.goal_moves) == (False, False)


class Chased(Mover):
    """The goal circles, by more than the tolerance in an episode's every five steps."""

    def __init__(self, dense=False, **arguments):
        super().__init__(disc, [1, 1], **arguments)
        if dense:
            self.compute_reward = lambda achieved, desired, info: -norm(achieved - desired)

    def step(self, action):
        cos, sin = math.cos(0.05), math.sin(0.05)
        self.goal = np.array([[cos, -sin], [sin, cos]]) @ self.goal
        return super().step(action)


class Fled(Chased):
    """It judges a step before it moves the goal."""

    def step(self, action):
        _, *result = Mover.step(self, action)
        self.goal = self.goal + 0.02
        return self.observe(), *result


class Told(gymnasium.Wrapper):
    """A flat observation, with the goal in every info."""

    def __init__(self):
        super().__init__(Chased())
        self.observation_space = self.env.observation_space["observation"]

    def reset(self, **arguments):
        seen, _ = self.env.reset(**arguments)
        return seen["observation"], {"aim": seen["desired_goal"]}

    def step(self, action):
        seen, *result, info = self.env.step(action)
        return seen["observation"], *result, info | {"aim": seen["desired_goal"]}


@pytest.mark.parametrize(
    ("make", "arguments"),
    [
        (Chased, {}),
        (lambda: Chased(flag=False), {}),
        (lambda: Chased(dense=True), {}),
        (Fled, {}),
        (lambda: Fled(dense=True), {}),
        (Told, {"projection": [0, 1], "goal_key": "aim"}),
        (lambda: wrappers.FlattenObservation(Chased()), {"projection": [0, 1], "goal_at": [4, 5]}),
    ],
)
def test_a_goal_that_moves_is_caught(make, arguments):
    agent = HAC(make, levels=1, place_cells=0, **arguments)
    assert agent.task.goal_moves
    assert tolerances(agent) == [0.15, 0.15]
    assert agent.train(12_000, target_success=0.9).solved


def test_a_saved_policy_keeps_its_subgoal_while_the_goal_moves(tmp_path):
    HAC(Chased, levels=2, top="network", horizon=5).train(1200, out=tmp_path)
    policy = hindsight.load_policy(tmp_path)
    subgoals = []
    for goal in ([0.9, 0.9], [0.9, 0.5]):
        policy.act([-0.9, -0.9], goal)
        subgoals.append(policy.subgoals()[0].tolist())
    assert subgoals[0] == subgoals[1]
