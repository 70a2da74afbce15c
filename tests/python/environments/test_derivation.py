"""What HAC and HierQ find out about an environment, and what they refuse."""

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers

import hindsight
from hindsight import HAC, Coordinate, HierQ, InputError
from worlds import Reacher


def tolerances(agent):
    return [each.tolerance for each in agent.task.projection]


def indices(agent):
    return [each.index for each in agent.task.projection]


@pytest.mark.parametrize(
    ("name", "tolerance", "places", "flag", "step_limit"),
    [
        ("PointMaze_UMaze-v3", 0.45, [0, 1], "success", 300),
        ("PointMaze_LargeDense-v3", 0.45, [0, 1], "success", 800),
        ("FetchReach-v4", 0.05, [0, 1, 2], "is_success", 50),
        ("FetchReachDense-v4", 0.05, [0, 1, 2], "is_success", 50),
        ("FetchPushDense-v4", 0.05, [3, 4, 5], "is_success", 50),
        ("AntMaze_UMazeDense-v5", 0.45, [105, 106], "success", 700),
    ],
)
def test_stock_environments_need_no_arguments(name, tolerance, places, flag, step_limit, capsys):
    agent = HAC(gymnasium.make(name))
    assert tolerances(agent) == [tolerance] * len(places)
    assert indices(agent) == places
    assert (agent.task.region, agent.task.success_key) == ("ball", flag)
    assert agent.task.step_limit == step_limit
    assert np.isfinite(agent.task.state_bounds).all()
    assert f"tolerance {tolerance}" in capsys.readouterr().err


@pytest.mark.parametrize("options", [{"continuing_task": False}, {"reset_target": True}])
def test_other_endings_of_the_maze_give_the_same_tolerance(options):
    agent = HAC(gymnasium.make("PointMaze_UMazeDense-v3", **options))
    assert tolerances(agent) == pytest.approx([0.45, 0.45])


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize(("norm", "region"), [(2, "ball"), (np.inf, "box")])
def test_region_and_each_tolerance_are_found(dense, norm, region):
    agent = HAC(wrappers.RecordEpisodeStatistics(Reacher(np.array([0.1, 0.25]), norm, dense)))
    assert tolerances(agent) == pytest.approx([0.1, 0.25])
    assert agent.task.region == region


def test_reward_that_takes_only_batches_is_read():
    class Batched(Reacher):
        def compute_reward(self, achieved, desired, info):
            assert len(achieved.shape) == 2
            return -1.0 * (np.linalg.norm(achieved - desired, axis=1) > 0.15)

    assert tolerances(HAC(Batched(flag=None))) == pytest.approx([0.15, 0.15])


def test_dense_goal_that_cannot_be_placed_is_found_by_watching():
    class Private(Reacher):
        def reset(self, **arguments):
            result = super().reset(**arguments)
            self.target = tuple(self.target)
            return result

    assert tolerances(HAC(Private(0.3, dense=True))) == pytest.approx([0.3, 0.3], rel=0.03)


def test_a_mere_copy_of_the_goal_is_not_taken_for_a_wrong_flag():
    agent = HAC(gymnasium.Wrapper(gymnasium.make("hindsight/MountainCar-v0")))
    assert (tolerances(agent), agent.task.region) == ([0.075, 0.035], "box")


def test_a_flag_that_comes_only_at_the_end_is_accepted():
    class Late(Reacher):
        def step(self, action):
            *result, truncated, info = super().step(action)
            return *result, truncated, info if truncated else {}

    assert HAC(Late()).task.success_key == "is_success"


def test_probing_puts_a_fixed_goal_back():
    class Fixed(Reacher):
        goal = None
        target = property(lambda self: self.goal, lambda self, value: None)

    env = Fixed(dense=True)
    env.goal = np.array([0.5, 0.5])
    assert tolerances(HAC(env)) == pytest.approx([0.15, 0.15])
    assert env.goal.tolist() == [0.5, 0.5]


def test_all_probing_steps_are_said():
    env = Reacher(dense=True)
    agent = HAC(env)
    measured = agent.train(max_seconds=1e-9, target_success=None)
    spent = int(agent.describe().split("checked in ")[1].split()[0])
    fresh = Reacher(dense=True)
    HAC(fresh)
    assert fresh.total_steps == spent + measured.steps < 1000 + 60  # 60 look for context


def test_an_environment_that_counts_its_own_steps_gives_the_limit():
    assert HAC(Reacher(limit=37)).task.step_limit == 37


def test_each_figure_can_be_overridden():
    agent = HAC(
        Reacher(),
        tolerance=[0.05, 0.1],
        goal_bounds=(-2, 2),
        state_bounds=[(-3, 3), (-4, 4)],
        action_bounds=(-0.5, 0.5),
        subgoal=[Coordinate(0, speed=0.25), Coordinate(1, location=True)],
        step_limit=25,
        horizon=4,
    )
    task = agent.task
    assert tolerances(agent) == pytest.approx([0.05, 0.1])
    assert [each.bounds for each in task.projection] == [(-2, 2)] * 2
    assert (task.state_bounds, task.action_bounds) == ([(-3, 3), (-4, 4)], [(-0.5, 0.5)] * 2)
    assert (task.subgoal[0].speed, task.subgoal[1].location) == (0.25, True)
    assert (task.region, task.step_limit, agent.options["horizon"]) == ("box", 25, 4)


def test_a_tighter_tolerance_decides_success():
    assert HAC(Reacher(0.7)).evaluate(50).success_rate > 0.1
    assert HAC(Reacher(0.7), tolerance=1e-4).evaluate(50).success_rate == 0


def test_the_ant_is_a_walker_and_the_arms_block_is_not():
    ant = gymnasium.make("AntMaze_UMaze-v5", continuing_task=False)
    task = HAC(ant).task
    assert task.heading == hindsight.Heading(position=105, orientation=1, velocity=13)
    assert all(each.location for each in (*task.projection, *task.subgoal))
    for other in (HAC(ant, heading=None), HAC("FetchPush-v4")):
        assert other.task.heading is None
        assert not any(each.location for each in other.task.projection)


def test_a_given_heading_is_checked_and_stored(tmp_path):
    ant = gymnasium.make("AntMaze_UMaze-v5")
    heading = hindsight.Heading(105, 1, 16)
    HAC(ant, heading=heading).save(tmp_path)
    assert hindsight.load_agent(tmp_path, ant).task.heading == heading
    with pytest.raises(InputError, match=r"heading\.orientation is 104"):
        HAC(ant, heading=hindsight.Heading(105, 104, 13))


def test_cheap_steps_get_fewer_updates(tmp_path):
    dear, cheap = HAC(Reacher()), HAC(Reacher(), costly=False)
    assert cheap.options["updates_per_step"] < dear.options["updates_per_step"]
    cheap.save(tmp_path)
    assert "costly False" in hindsight.load_agent(tmp_path, Reacher).describe()
    assert not HierQ("FrozenLake-v1", goal=15, costly=False).task.costly


def changed(**methods):
    return type("Changed", (Reacher,), methods)()


def observing(**entries):
    return changed(observe=lambda self: Reacher.observe(self) | entries)


def with_space(env, **entries):
    vars(env).update(entries)
    return env


def never_succeeding(self, action):
    return *Reacher.step(self, action)[:4], {"is_success": False}


def by_chance(self, action):
    return *Reacher.step(self, action)[:4], {"is_success": self.np_random.random() < 0.05}


BOX = {"goal": [0], "projection": [2], "tolerance": 1}


@pytest.mark.parametrize(
    ("env", "arguments", "message"),
    [
        (Reacher(dense=True, flag=None), {}, "cannot be derived.*Give tolerance="),
        (Reacher(dense=True, flag="done"), {}, "success_key= if its flag has another name"),
        (changed(step=by_chance, compute_reward=None), {}, "did not mark out a region.*tolerance="),
        (Reacher(), {"tolerance": 0.3}, r'disagrees with info\["is_success"\], which is False'),
        (changed(compute_reward=lambda s, a, d, i: max(abs(a - d)) < 0.05), {}, "which is True"),
        (changed(step=never_succeeding), {}, "which is False"),
        (observing(observation=np.zeros(3)), {}, "observation has 3 numbers; expected 2"),
        (observing(achieved_goal=[0, np.nan]), {}, "achieved_goal has nan at index 1"),
        (changed(step=lambda self, action: (self.observe(), 0, False, {})), {}, "returns 4 values"),
        (with_space(Reacher(), action_space=spaces.Box(-np.inf, 1, (2,))), {}, "action_bounds="),
        (Reacher(), {"goal": [0, 0]}, "leave out goal="),
        (Reacher(), {"tolerance": -1}, "tolerance is -1"),
        (Reacher(), {"tolerance": [1, 2, 3]}, "tolerance has 3 numbers; expected 2"),
        (Reacher(), {"state_bounds": (1, -1)}, "low <= high"),
        (Reacher(), {"step_limit": 0}, "step_limit is 0"),
        (Reacher(), {"success_key": "won"}, "info has only"),
        (Reacher(), {"goal_key": "goal"}, "leave out goal_key="),
        (Reacher(), {"costly": "no"}, "costly is 'no'"),
        (Reacher(), {"heading": (0, 1, 2)}, "expected a hindsight.Heading"),
        (Reacher(5.0), {}, "30 of 30 episodes start at their goal"),
        (Reacher(limit=np.inf), {}, "no time limit.*give step_limit="),
        (with_space(Reacher(), action_space=spaces.Box(-1, 1, (2,), int)), {}, "are integers"),
        (lambda: wrappers.NormalizeObservation(gymnasium.make("Pendulum-v1")), BOX, "running stat"),
        (with_space(Reacher(), observation_space=spaces.Dict()), {}, "dict without observation"),
        ("Pendulum-v1", BOX | {"goal_at": [0]}, "only one of goal= and goal_at="),
        ("Pendulum-v1", BOX | {"goal": None, "goal_at": [3]}, r"goal_at is \[3\]"),
        ("Pendulum-v1", BOX | {"goal": None, "goal_key": "aim"}, "reset's info has only"),
        (Reacher(), {"levls": 2}, "did you mean levels"),
        (Reacher(), {"max_steps": 5}, r"to train\(\)"),
        ("Pendulum-v1", {}, "give goal=.*projection=.*tolerance="),
        ("Pendulum-v1", BOX | {"tolerance": None}, "give tolerance="),
        ("Pendulum-v1", BOX | {"projection": [3]}, r"index is 3; expected \[0, 2\]"),
        ("Pendulum-v1", BOX | {"projection": lambda x: x}, "list of indices"),
        ("Pendulum-v1", BOX | {"goal": [0, 0]}, "has 2 numbers; expected 1"),
        (with_space(Reacher(), action_space=spaces.Text(3)), {}, "HAC takes Box, Discrete"),
        ("FrozenLake-v1", {}, "HierQ takes"),
        (42, {}, "not int"),
    ],
)
def test_hac_says_what_to_change(env, arguments, message):
    with pytest.raises(InputError, match=message):
        HAC(gymnasium.make(env) if isinstance(env, str) else env, **arguments)


@pytest.mark.parametrize(
    ("name", "goal", "message"),
    [
        ("FrozenLake-v1", None, "give goal=.* from 0 to 15"),
        ("FrozenLake-v1", 16, "goal is 16; expected a state from 0 to 15"),
        ("FrozenLake-v1", 0, "start at their goal"),
        ("Pendulum-v1", 0, "HAC takes"),
    ],
)
def test_hierq_says_what_to_change(name, goal, message):
    with pytest.raises(InputError, match=message):
        HierQ(gymnasium.make(name), goal=goal)


def test_hierq_names_a_dict_that_is_no_goal_observation():
    space = spaces.Dict(room=spaces.Discrete(3))
    with pytest.raises(InputError, match="dict without observation"):
        HierQ(with_space(Reacher(), observation_space=space), goal=1)


def test_a_built_in_task_is_refused_by_the_wrong_learner():
    with pytest.raises(InputError, match="four-rooms"):
        HAC("four-rooms")
    with pytest.raises(ValueError, match="point-maze"):
        hindsight.HierQ("point-maze")
