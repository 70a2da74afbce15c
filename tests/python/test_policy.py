"""A policy acts with no agent at hand, and its file is plain safetensors."""

import copy

import gymnasium
import numpy as np
import pytest
from safetensors.numpy import load_file

import hindsight
from worlds import success_rate


def test_the_built_in_mazes_policy_drives_the_real_maze(maze_run):
    policy = hindsight.load_policy(maze_run)
    assert success_rate(policy, gymnasium.make("PointMaze_UMaze-v3"), 200) >= 0.85


def place_cells(own, point):
    """Bilinear weights on the level's lattice, row by row."""

    def along(axis, value, count):
        low, high = own[f"places.{axis}_low"].item(), own[f"places.{axis}_high"].item()
        position = np.interp(value, (low, high), (0, count - 1))
        return np.maximum(1 - np.abs(np.arange(count) - position), 0)

    columns, rows = own["places.columns"].item(), own["places.rows"].item()
    return 1.25 * np.outer(along("y", point[1], rows), along("x", point[0], columns)).ravel()


def first_action(tensors, state, goal):
    """From the top level down, as at the start of an episode."""
    for level in reversed(range(tensors["levels"].item())):
        prefix = f"level.{level}."
        own = {key.removeprefix(prefix): value for key, value in tensors.items()}
        achieved = state[own["goal.index"]]
        x = np.concatenate(
            [
                (state - own["state_centre"]) * own["state_scale"],
                (goal - own["goal_centre"]) * own["goal_scale"],
                (goal - achieved) * own["offset_scale"],
                place_cells(own, achieved),
                place_cells(own, goal),
            ]
        )
        layers = sum(key.startswith("actor.") for key in own) // 2
        for layer in range(layers):
            x = x @ own[f"actor.{layer}.weight"] + own[f"actor.{layer}.bias"]
            x = np.maximum(x, 0) if layer < layers - 1 else np.tanh(x)
        goal = own["choice_centre"] + own["choice_radius"] * x
        if own["relative"]:
            goal = goal + state[tensors[f"level.{level - 1}.goal.index"]]
    return goal


def test_numpy_gets_the_same_actions_from_the_file(tmp_path):
    assert hindsight.HAC("point-maze", top="network").train(12_000, out=tmp_path).solved
    tensors = load_file(tmp_path / "policy.safetensors")
    policy = hindsight.load_policy(tmp_path / "policy.safetensors")
    for numbers in np.random.default_rng(0).uniform(-1.4, 1.4, (50, 6)):
        state, goal = numbers[:4], numbers[4:]
        policy.reset()
        assert policy.act(state, goal) == pytest.approx(
            first_action(tensors, state, goal), abs=1e-3
        )


def test_any_form_of_the_same_numbers_gives_the_same_action(maze_run):
    policy = hindsight.load_policy(maze_run)
    state, goal = np.array([1.0, -1, 0, 2]), np.array([-1.0, 1])
    expected = policy.copy().act(state, goal)
    assert len(policy.subgoals()) == policy.levels - 1
    for arguments in [
        ([1, -1, 0, 2], (-1, 1)),
        (state.astype(np.float32), goal.astype(int)),
        (np.repeat(state, 2)[::2], goal.astype(">f8")),
        ({"observation": state, "achieved_goal": state[:2], "desired_goal": goal},),
    ]:
        assert policy.copy().act(*arguments).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 0, 0], [1, 1]), "state has 3 numbers; expected 4"),
        (([0, 0, 0, 0], [1, np.inf]), "goal has inf at index 1"),
        (([0, 0, 0, 0],), r"act\(state, goal\)"),
    ],
)
def test_bad_observations_are_named(maze_run, arguments, message):
    with pytest.raises(hindsight.InputError, match=message):
        hindsight.load_policy(maze_run).act(*arguments)


def test_a_table_refuses_a_state_that_it_does_not_have():
    with pytest.raises(hindsight.InputError, match="104"):
        hindsight.HierQ("four-rooms").policy().act(104, 0)


def test_missing_and_damaged_files_are_refused(maze_run, tmp_path):
    with pytest.raises(hindsight.InputError, match=r"policy\.safetensors"):
        hindsight.load_policy(tmp_path)
    (tmp_path / "cut").write_bytes((maze_run / "policy.safetensors").read_bytes()[:-9])
    with pytest.raises(hindsight.InputError, match="damaged"):
        hindsight.load_policy(tmp_path / "cut")


@pytest.mark.parametrize("duplicate", [hindsight.Policy.copy, copy.copy, copy.deepcopy])
def test_a_copy_has_its_own_subgoals(duplicate, maze_run):
    policy = hindsight.load_policy(maze_run)
    policy.act([1, -1, 0, 0], [-1, 1])
    before = policy.subgoals()
    duplicate(policy).act([-1, 1, 0, 0], [1, -1])
    np.testing.assert_array_equal(policy.subgoals(), before)
