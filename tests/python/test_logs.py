"""Learning from logs, and from an earlier run."""

import json
import shutil
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

import hindsight
from hindsight import HAC, Episodes, InputError
from worlds import Reacher, policy_bytes, success_rate, wander

QUIET = {"verbose": False, "threads": 1}
PLANE = {"projection": [0, 1], "tolerance": 0.15} | QUIET


@pytest.fixture(scope="module")
def log():
    return wander(Reacher(), episodes=60)


@pytest.fixture(scope="module")
def arrays(log):
    return {
        "observations": log.observations["observation"],
        "actions": log.actions,
        "terminals": log.terminals,
    }


@pytest.fixture
def file(arrays, tmp_path):
    np.savez(tmp_path / "lög.npz", **arrays)
    return tmp_path / "lög.npz"


def command(*arguments):
    program = [sys.executable, "-m", "hindsight", *map(str, arguments)]
    return subprocess.run(program, capture_output=True, text=True)


def test_a_log_alone_gives_a_policy_and_no_success_rate(log):
    agent = HAC(log, tolerance=0.15, **QUIET)
    summary = agent.train()
    assert (summary.steps, summary.solved, summary.success_rate) == (4000, False, None)
    assert summary.connected_share > 0.9
    assert summary.cells >= 25
    assert 0 < summary.held_out_error < 1.2
    assert success_rate(agent.policy(), Reacher(), 50) > 0.9
    assert agent.evaluate(50, env=Reacher()).success_rate > 0.9
    with pytest.raises(InputError, match=r"evaluate\(env="):
        agent.evaluate()


def test_a_goal_that_the_log_does_not_connect_is_said_to_be_so():
    line = np.column_stack([np.linspace(-1, -0.1, 19), np.zeros(19)])
    places = np.vstack([line, line + np.array([1.1, 0.8])])  # with a jump that is not marked
    agent = HAC(Episodes(places, np.tile([0.5, 0], (38, 1)), np.arange(38) == 37), **PLANE)
    assert "1 of those steps are jumps" in agent.describe()
    assert "connects only" in agent.train(10).message
    policy = agent.policy()
    assert policy.connects(places[0], places[18])
    assert not policy.connects(places[0], places[30])
    with pytest.warns(UserWarning, match="shows no way"):
        policy.act(places[0], places[30])
    with pytest.warns(UserWarning, match="of 5 episodes, the log"):
        agent.evaluate(5, env=Reacher())


def test_coordinates_far_from_zero_are_learned_alike(arrays):
    far = np.array([500_000, 5_000_000])
    agent = HAC(Episodes(**arrays | {"observations": arrays["observations"] + far}), **PLANE)
    agent.train(1000)
    action = agent.policy().act(far + np.array([0.05, 0.05]), far + np.array([0.3, -0.2]))
    assert np.sign(action).tolist() == [1, -1]


def test_a_run_on_arrays_resumes_exactly_and_only_on_its_own_log(arrays, tmp_path):
    HAC(Episodes(**arrays), **PLANE).train(600, out=tmp_path / "whole")
    HAC(Episodes(**arrays), **PLANE).train(270, out=tmp_path / "parts")
    with pytest.raises(InputError, match="data="):
        hindsight.load_agent(tmp_path / "parts")
    other = Episodes(**arrays | {"actions": arrays["actions"][::-1]})
    with pytest.raises(InputError, match="checksum of the log"):
        hindsight.load_agent(tmp_path / "parts", data=other)
    agent = hindsight.load_agent(tmp_path / "parts", Episodes(**arrays), **QUIET)
    agent.train(600, out=tmp_path / "parts")
    assert policy_bytes(tmp_path / "parts") == policy_bytes(tmp_path / "whole")
    assert [row.steps for row in agent.history] == [250, 500]


def test_the_command_trains_resumes_and_reports_like_python(file, tmp_path):
    options = ["--set", "projection=0,1", "--set", "tolerance=0.15", "--threads", 1]
    done = command("train", file, *options, "--max-steps", 300, "--out", tmp_path / "a", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["success_rate"] is None
    assert "held-out" in done.stderr
    assert command("resume", tmp_path / "a", "--max-steps", 600).returncode == 0
    assert "held_out_error" in (tmp_path / "a" / "report.html").read_text()
    HAC(hindsight.load_episodes(file), **PLANE).train(600, out=tmp_path / "b")
    assert policy_bytes(tmp_path / "a") == policy_bytes(tmp_path / "b")

    assert hindsight.load_agent(tmp_path / "b", **QUIET).history[-1].steps == 500
    moved = file.rename(tmp_path / "moved.npz")
    assert hindsight.load_agent(tmp_path / "a", data=moved, **QUIET).history[-1].steps == 500


def test_practice_goes_on_from_a_log_and_resumes_exactly(tmp_path):
    few = wander(Reacher(), episodes=8)
    for name, stops in {"whole": [2000], "parts": [1700, 2000]}.items():
        agent = HAC(Reacher(), data=few, costly=False, **QUIET)
        for steps in stops:
            summary = agent.train(steps, target_success=None, out=tmp_path / name)
            agent = hindsight.load_agent(tmp_path / name, Reacher(), data=few, **QUIET)
    assert summary.touched_rate > 0.8
    assert policy_bytes(tmp_path / "parts") == policy_bytes(tmp_path / "whole")
    with pytest.raises(InputError, match="data="):
        hindsight.load_agent(tmp_path / "parts", Reacher())


def test_a_trace_teaches_a_built_in_task(maze_run, tmp_path):
    trace = tmp_path / "trace.jsonl"
    assert command("eval", maze_run, "--episodes", 40, "--trace", trace).returncode == 0
    summary = HAC("point-maze", data=trace, **QUIET).train(1, target_success=None)
    assert summary.success_rate > 0.7


def test_start_from_resumes_without_the_earlier_run(maze_run, tmp_path):
    earlier = shutil.copytree(maze_run, tmp_path / "earlier")
    for name, steps in {"whole": 3000, "parts": 1500}.items():
        agent = HAC("point-maze", map="medium", start_from=earlier, **QUIET)
        agent.train(steps, target_success=None, out=tmp_path / name)
    shutil.rmtree(earlier)
    agent = hindsight.load_agent(tmp_path / "parts", **QUIET)
    agent.train(3000, target_success=None, out=tmp_path / "parts")
    assert policy_bytes(tmp_path / "parts") == policy_bytes(tmp_path / "whole")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda log: HAC(log), "give tolerance="),
        (lambda log: HAC(log, projection=[0, 7], tolerance=1), "expected indices from 0 to 3"),
        (lambda log: HAC(log, tolerance=1, data=log), "a log already"),
        (lambda log: HAC(log, tolerance=1, learner="hiro"), "cannot learn from a log"),
        (lambda log: HAC(log, tolerance=1).train(target_success=0.9), "needs an environment"),
        (lambda log: HAC("point-maze", data=log), "have 2 numbers; the task's have 4"),
        (
            lambda log: HAC("mountain-car", data=log),
            "actions have 2 numbers each; the task's have 1",
        ),
        (lambda log: HAC("point-maze", data=[log]), "expected hindsight.Episodes or a path"),
        (lambda _: HAC("point-maze", start_from="nowhere"), "holds no saved run"),
        (lambda _: hindsight.HierQ("four-rooms", start_from="a"), "apply to HAC"),
    ],
)
def test_what_does_not_fit_is_refused(log, make, cause):
    with pytest.raises(InputError, match=cause):
        make(log)


def test_start_from_refuses_another_body(maze_run):
    with pytest.raises(InputError, match="4 state values and 2 actions; this task has 2 and 1"):
        HAC("mountain-car", start_from=maze_run)


def test_a_plain_environment_gives_its_goal_in_info_as_ogbench_does(arrays):
    class Plain(gymnasium.ObservationWrapper):
        observation_space = gymnasium.spaces.Box(-1, 1, (2,), np.float64)

        def observation(self, observation):
            return observation["observation"]

        def reset(self, **arguments):
            return super().reset(**arguments)[0], {"goal": self.unwrapped.target}

    agent = HAC(Episodes(**arrays), **PLANE)
    agent.train(1000)
    assert agent.evaluate(30, env=Plain(Reacher())).success_rate > 0.8
