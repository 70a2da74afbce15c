"""Agents learn outside environments, stop cleanly, and go on."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from dataclasses import asdict
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import hindsight
from hindsight import HAC, Callback, HierQ, InputError
from worlds import Hooked, Reacher, policy_bytes, success_rate

COMMAND = Path(sys.executable).with_name("hindsight")


@pytest.mark.parametrize("name", ["PointMaze_UMaze-v3", "FetchReachDense-v4"])
def test_stock_goal_environment_is_learned(name):
    env = gymnasium.make(name)
    agent = HAC(env)
    assert agent.train(6000, target_success=0.9).solved
    assert success_rate(agent.policy(), env, 50) >= 0.75


def test_achieved_goal_outside_the_observation_is_appended(tmp_path):
    class Scaled(Reacher):
        def observe(self):
            return super().observe() | {"observation": 3 * self.position}

    agent = HAC(Scaled, levels=2)
    assert agent.task.state_size == 4
    assert agent.train(4000, out=tmp_path).solved
    assert success_rate(hindsight.load_policy(tmp_path), Scaled(), 50) >= 0.85


def test_angles_wrap():
    """The pendulum hangs at ±π, and swings through there from either side."""
    env = gymnasium.make("Pendulum-v1")
    given = {"projection": [hindsight.Coordinate(0, sine=1)], "tolerance": 0.3, "hold": False}
    results = [HAC(env, goal=[goal], **given).evaluate(30) for goal in (3.0, 3.0 - 2 * np.pi)]
    assert results[0].success_rate == results[1].success_rate > 0.5


def test_goals_can_be_drawn(tmp_path):
    drawn = []

    def goal(random):
        drawn.append(random.integers(1, 16))
        return drawn[-1]

    env = gymnasium.make("FrozenLake-v1", desc=["SFFF"] + ["FFFF"] * 3, is_slippery=False)
    assert HierQ(env, goal=goal).train(target_success=1, out=tmp_path).solved
    assert set(drawn) == set(range(1, 16))
    with pytest.raises(InputError, match="give it again as goal="):
        hindsight.load_agent(tmp_path, env)
    assert hindsight.load_agent(tmp_path, env, goal=goal).evaluate().success_rate >= 0.95


def test_frozen_lake_without_slip_is_always_crossed():
    env = gymnasium.make("FrozenLake8x8-v1", is_slippery=False)
    agent = HierQ(env, goal=63)
    assert agent.train().success_rate == 1
    assert success_rate(agent.policy(), env, 3, goal=63) == 1


def test_slippery_lake_comes_near_the_best_rate():
    env = gymnasium.make("FrozenLake-v1")
    agent = HierQ(env, goal=15, levels=2)
    agent.train(45_000)
    assert success_rate(agent.policy(), env, 1000, goal=15) >= 0.9 * 0.74


def test_cliff_walking_needs_no_step_limit():
    agent = HierQ(gymnasium.make("CliffWalking-v1"), goal=47)
    assert agent.train().solved
    assert agent.evaluate(5).mean_steps < 20


def test_python_and_the_command_give_the_same_run(tmp_path):
    arguments = ["--levels", "2", "--seed", "3", "--max-steps", "2000", "--json"]
    command = [COMMAND, "train", "point-maze", *arguments, "--out", tmp_path / "command"]
    printed = json.loads(subprocess.check_output(command))
    agent = HAC("point-maze", levels=2, seed=3)
    summary = asdict(agent.train(2000))
    agent.save(tmp_path / "python")

    assert policy_bytes(tmp_path / "python") == policy_bytes(tmp_path / "command")
    names = [{file.name for file in folder.iterdir()} for folder in tmp_path.iterdir()]
    assert names[0] == names[1]
    assert summary.keys() == printed.keys() - {"run"}
    for field in ("task", "levels", "seed", "solved", "steps", "episodes", "success_rate"):
        assert summary[field] == printed[field]


def test_evaluation_and_history_have_the_commands_fields(tmp_path):
    agent = HierQ("four-rooms")
    agent.train(out=tmp_path)
    printed = json.loads(subprocess.check_output([COMMAND, "eval", tmp_path, "--json"]))
    assert asdict(agent.evaluate(1000)) | {"skipped": 0} == printed

    with (tmp_path / "progress.csv").open() as file:
        *_, row = csv.DictReader(file)
    last = asdict(agent.history[-1])
    for level, fields in enumerate(last.pop("levels")):
        last |= {f"level{level}_{name}": value for name, value in fields.items()}
    written = {name: float(cell or "nan") for name, cell in row.items()}
    assert last == pytest.approx(written, rel=1e-5, nan_ok=True)


def test_unstable_episodes_are_counted(tmp_path, capfd):
    robot = shutil.copytree(Path(__file__).parents[2] / "examples" / "robot", tmp_path / "robot")
    model = robot / "arm.xml"
    model.write_text(model.read_text().replace("<motor ctrlrange", '<motor gear="1e7" ctrlrange'))
    agent = HAC(robot / "arm.toml")
    summary = agent.train(1000)
    assert 0 < summary.unstable_episodes == agent.history[-1].unstable_episodes
    assert f"unstable in {summary.unstable_episodes} episodes" in capfd.readouterr().err
    assert agent.evaluate(5).unstable_episodes == 5


def test_the_command_gives_status_2_for_bad_input():
    result = subprocess.run([COMMAND, "train", "point-maize"], capture_output=True, text=True)
    assert result.returncode == 2
    assert "point-maze" in result.stderr


@pytest.mark.parametrize(
    ("make", "env"),
    [
        (lambda env: HAC("mountain-car"), None),
        (lambda env: HAC("point-maze", map="large", top="table"), None),
        (lambda env: HAC(env, tolerance=0.1, levels=2, top="network"), Reacher),
        (lambda env: HierQ(env, goal=15), lambda: gymnasium.make("FrozenLake-v1")),
    ],
)
def test_a_loaded_agent_goes_on_as_if_never_stopped(make, env, tmp_path):
    whole, first = make(env), make(env)
    whole.train(3000, target_success=None, out=tmp_path / "whole")
    first.train(1500, target_success=None)
    first.evaluate(3)
    first.save(tmp_path / "parts")
    second = hindsight.load_agent(tmp_path / "parts", env)
    second.train(3000, target_success=None)
    second.save(tmp_path / "parts")
    assert type(second) is type(first)
    assert policy_bytes(tmp_path / "parts") == policy_bytes(tmp_path / "whole")


def test_a_loaded_run_keeps_its_budget_and_target(tmp_path):
    HierQ("four-rooms").train(30_000, target_success=None, max_seconds=1e-9, out=tmp_path)
    agent = hindsight.load_agent(tmp_path)
    assert agent.train().steps == 30_000
    assert agent.train(90_000, target_success=0.9).solved


def test_loading_and_saving_say_what_is_wrong(tmp_path, maze_run):
    HAC(Reacher).save(tmp_path)
    stored = (tmp_path / "environment.json").read_text()
    with pytest.raises(InputError, match="pass that as env"):
        hindsight.load_agent(tmp_path)
    with pytest.raises(InputError, match="has size 4; the agent was made for 2"):
        hindsight.load_agent(tmp_path, gymnasium.make("PointMaze_UMaze-v3"))
    with pytest.raises(InputError, match="leave out env"):
        hindsight.load_agent(maze_run, Reacher)
    for damaged in (stored[:50], "[]", "7", stored.replace('limit": 40', 'limit": "40"')):
        (tmp_path / "environment.json").write_text(damaged)
        with pytest.raises(InputError, match="is damaged"):
            hindsight.load_agent(tmp_path, Reacher)


@pytest.mark.parametrize("name", ["environment.json", "report.html"])
def test_a_refused_folder_is_left_as_it_was(name, tmp_path):
    (tmp_path / name).write_text("mine")
    agent = HierQ("FrozenLake-v1", goal=15)
    for folder in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match=name):
            agent.save(folder)
    files = {file.name: file.read_text() for file in tmp_path.glob("[!.]*")}
    assert files == {name: "mine"}


def test_loading_checks_the_tasks_name_and_takes_a_memory_limit(tmp_path):
    HierQ("four-rooms").save(tmp_path)
    for other in ("grid", "four-room", "arm.toml"):
        with pytest.raises(InputError, match=f"on four-rooms, not on {other}"):
            hindsight.load_agent(tmp_path, other)
    assert hindsight.load_agent(tmp_path, "four-rooms", max_memory=8).options["max_memory"] == 8


def test_a_hopeless_agent_fails_validation_soon_but_is_tested_in_full():
    env = Reacher(tolerance=1e-4)
    summary = HAC(env).train(1000)
    assert (summary.success_rate, summary.test_episodes) == (0, 100)
    assert summary.success_low == 0 < summary.success_high < 0.05
    assert 100 * env.limit < summary.eval_steps < 110 * env.limit


def test_a_spent_budget_is_pointed_out():
    agent = HierQ("four-rooms")
    agent.train(100)
    with pytest.warns(UserWarning, match="counts from the start of the run"):
        agent.train(100)


@pytest.mark.parametrize("stage", ["checking", "measuring", "training"])
def test_an_environments_exception_passes_through_unchanged(stage, tmp_path):
    error = OSError("the cable came loose")

    def fail(result):
        raise error

    env = Hooked(Reacher(), fail)
    env.at = {"checking": 3, "measuring": 300, "training": 1000}[stage]
    agents = []

    def train():
        agents.append(HAC(env))
        agents[0].train(5000)

    with pytest.raises(OSError, match="cable") as caught:
        train()
    assert caught.value is error
    assert caught.traceback[-1].name == "fail"
    assert len(agents) == (stage == "training")
    for agent in agents:
        agent.save(tmp_path)
        assert hindsight.load_agent(tmp_path, env).train(4000).solved


def test_nan_in_the_midst_of_training_is_named():
    env = Hooked(Reacher(), lambda result: result[0]["observation"].fill(np.nan))
    env.at = 1000
    agent = HAC(env)
    with pytest.raises(InputError, match="nan at index 0"):
        agent.train(5000)


def test_ctrl_c_waits_for_the_episodes_end(tmp_path):
    env = Hooked(Reacher(tolerance=1e-4), lambda result: signal.raise_signal(signal.SIGINT))
    agent = HAC(env)
    env.at = env.unwrapped.total_steps + 5
    with pytest.raises(KeyboardInterrupt):
        agent.train(out=tmp_path)
    assert env.unwrapped.total_steps == env.at + 35
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert hindsight.load_agent(tmp_path, env).train(2000).steps >= 2000


@pytest.mark.parametrize(
    "work",
    [
        lambda folder: HAC("point-maze").train(10**9, target_success=None),
        lambda folder: HAC("point-maze").evaluate(10**7),
        lambda folder: hindsight.compare("point-maze", map="large", seeds=100, out=folder),
    ],
)
def test_other_threads_run_and_ctrl_c_is_answered(work, tmp_path):
    """The timer can only fire if the GIL is free, and only its signal ends the work."""
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        work(tmp_path)
    assert time.monotonic() - start < 20


def test_callbacks_see_each_validation_and_can_stop():
    class Stopper(Callback):
        def __init__(self):
            self.seen = []

        def on_validation(self, agent, progress):
            self.seen.append(progress.steps)
            if len(self.seen) == 2:
                agent.stop()

        def on_end(self, agent, summary):
            self.summary = summary

    agent, stopper = HierQ("four-rooms"), Stopper()
    summary = agent.train(target_success=None, callbacks=[stopper])
    assert stopper.summary == summary
    assert (summary.interrupted, summary.steps) == (True, stopper.seen[1])
    assert [progress.steps for progress in agent.history] == stopper.seen
    assert agent.train().solved


def test_a_callbacks_exception_ends_training():
    class Nested(Callback):
        def on_validation(self, agent, progress):
            agent.train()

    with pytest.raises(RuntimeError, match="its own callbacks"):
        HierQ("four-rooms").train(callbacks=[Nested()])


def test_tensorboard_reads_back_what_was_logged(tmp_path):
    agent = HAC("point-maze", levels=2)
    agent.train(3000, target_success=None, callbacks=[hindsight.TensorBoard(tmp_path)])
    events = EventAccumulator(str(tmp_path)).Reload()
    logged = [(event.step, event.value) for event in events.Scalars("success_rate")]
    assert logged == [(each.steps, pytest.approx(each.success_rate)) for each in agent.history]
    assert "level_1/subgoals_reached" in events.Tags()["scalars"]


def test_progress_goes_to_standard_error_unless_silenced(capfd):
    HierQ("four-rooms", verbose=False).train()
    assert tuple(capfd.readouterr()) == ("", "")
    HAC("point-maze").train(10**9, target_success=None, max_seconds=5)
    printed = capfd.readouterr()
    assert printed.out == ""
    assert "steps/s" in printed.err


def test_hiro_gives_a_policy():
    policy = HAC("point-maze", learner="hiro").policy()
    assert policy.levels == 2
    assert policy.act([0, 0, 0, 0], [1, 1]).shape == (2,)
