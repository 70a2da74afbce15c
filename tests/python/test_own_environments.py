"""The command and compare() on environments that only Python can make, and variants of one."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
from distributed import Client
from gymnasium.wrappers import FlattenObservation, TransformObservation

import hindsight
from hindsight import HAC, InputError
from worlds import Reacher, policy_bytes

REACHER = "gym:worlds:Reacher"
SHORT = {"max_steps": 1500, "target_success": None}
SMALL = {"hidden_width": 16, "updates_per_step": 0.05}
FLAGS = ["--target-success=none", *(f"--set={key}={value}" for key, value in SMALL.items())]


def command(*arguments):
    return [Path(sys.executable).with_name("hindsight"), *map(str, arguments)]


def call(*arguments, status=0, cwd=Path(__file__).parent):
    done = subprocess.run(command(*arguments), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout) if "--json" in arguments else done.stderr


def policies(folder):
    return {run.name: policy_bytes(run) for run in folder.glob("*seed-*")}


def test_the_command_trains_resumes_and_evaluates_as_the_package_does(tmp_path):
    run = tmp_path / "command"
    call("train", REACHER, "--max-steps=800", *FLAGS, "--out", run)
    summary = call("resume", run, "--max-steps=1500", "--json")
    agent = HAC(Reacher(), **SMALL)
    assert agent.train(**SHORT, out=tmp_path / "package").steps == summary["steps"]
    assert policy_bytes(run) == policy_bytes(tmp_path / "package")

    evaluation = call("eval", run, "--episodes=20", "--json")
    assert evaluation == vars(agent.evaluate(20))
    assert hindsight.load_agent(run, Reacher()).evaluate(20) == agent.evaluate(20)
    call("report", run)


def test_an_id_takes_the_arguments_of_a_plain_environment(tmp_path):
    given = ["--set=projection=0", "--set=goal=0.45", "--set=tolerance=0.1", "--set=step_limit=50"]
    task = "gym:MountainCarContinuous-v0"
    call("train", task, *given, *FLAGS, "--max-steps=100", "--out", tmp_path / "car")
    stored = json.loads((tmp_path / "car" / "environment.json").read_text())
    assert (stored["goal"], stored["step_limit"]) == ([0.45], 50)
    assert stored["projection"][0]["tolerance"] == pytest.approx(0.1)

    call(
        "train", "gym:FrozenLake-v1", "--set=goal=15", "--max-steps=100", "--out", tmp_path / "ice"
    )
    assert 'learner = "hierq"' in (tmp_path / "ice" / "config.toml").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gym:nowhere:make"], "cannot import nowhere"),
        (["gym:worlds.py/x:make"], "is no module's name"),
        (["gym:worlds:Nothing"], "worlds has no function Nothing"),
        ([REACHER, "--set=tolerance=wide"], "tolerance is wide"),
    ],
)
def test_the_command_names_bad_input(arguments, message, tmp_path):
    said = call("train", *arguments, "--out", tmp_path / "run", status=2)
    assert message in said
    assert "Traceback" not in said
    assert not (tmp_path / "run").exists()


def test_the_command_refuses_a_run_whose_environment_has_changed(tmp_path):
    source = Path(__file__).with_name("worlds.py").read_text()
    (tmp_path / "mine.py").write_text(source + "\nprint('a line of its own')\n")
    call("train", "gym:mine:Reacher", "--max-steps=100", "--out=run", "--json", cwd=tmp_path)
    (tmp_path / "mine.py").write_text(source.replace("0.1 * action", "0.05 * action"))
    assert "trained on another environment" in call("eval", "run", status=2, cwd=tmp_path)


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_processes_executors_and_the_command_give_the_runs_of_train(tmp_path):
    def compare(name, **where):
        arms = {"levels": [1], "baselines": ["hiro"], "seeds": 2}
        rows = hindsight.compare(
            lambda: Reacher(), out=tmp_path / name, **arms, **where, **SHORT, **SMALL
        )
        assert [(row.label, row.seeds) for row in rows] == [("1 level", 2), ("hiro", 2)]
        return policies(tmp_path / name)

    expected = compare("forked", threads=2)
    assert len(set(expected.values())) == 4
    assert compare("forked", threads=2) == compare("here", threads=1) == expected
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert compare("spawned", executor=pool) == expected
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with Client(n_workers=1, threads_per_worker=2, **local) as client:
        assert compare("dask", executor=client.get_executor()) == expected
    arms = ["--levels=1", "--baseline=hiro", "--seeds=2", "--max-steps=1500"]
    call("compare", REACHER, *arms, *FLAGS, "--out", tmp_path / "command")
    assert policies(tmp_path / "command") == expected

    HAC(Reacher(), levels=1, seed=1, **SMALL).train(**SHORT, out=tmp_path / "alone")
    assert policy_bytes(tmp_path / "alone") == expected["levels-1_seed-1"]
    assert hindsight.load_agent(tmp_path / "forked" / "learner-hiro_seed-0", Reacher()).history


def test_a_comparison_refuses_an_instance_and_another_environment(tmp_path):
    given = {"out": tmp_path, "seeds": 1, "max_steps": 100, "threads": 1}
    with pytest.raises(InputError, match="give a function"):
        hindsight.compare(Reacher(), **given)
    hindsight.compare(Reacher, **given)
    with pytest.raises(InputError, match=r"environment\.json differs"):
        hindsight.compare(lambda: Reacher(tolerance=0.3), **given)


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_an_exception_in_a_run_reaches_the_caller_of_compare(tmp_path):
    class Breaking(Reacher):
        def step(self, action):
            if any(tmp_path.glob("*seed-*")):
                raise ZeroDivisionError
            return super().step(action)

    with pytest.raises(ZeroDivisionError):
        hindsight.compare(Breaking, out=tmp_path, seeds=2, threads=2)


def test_ctrl_c_saves_the_runs_of_every_process(tmp_path):
    arguments = command("compare", REACHER, "--seeds=2", *FLAGS, "--out", tmp_path)
    with subprocess.Popen(arguments, cwd=Path(__file__).parent, start_new_session=True) as process:
        while not any(tmp_path.glob("*seed-*/config.toml")):
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == 130
    runs = list(tmp_path.glob("*seed-*"))
    assert all((run / "checkpoint").exists() and not (run / "result.json").exists() for run in runs)


@pytest.fixture(scope="module")
def reacher():
    agent = HAC(Reacher(), levels=1, hold=False)
    assert agent.train(15_000, target_success=0.9).solved
    return agent


def test_a_variant_is_judged_by_its_own_limit_and_tolerance(reacher, tmp_path):
    assert reacher.evaluate(50, env=Reacher()) == reacher.evaluate(50)
    hurried = reacher.evaluate(50, env=Reacher(limit=3))
    assert hurried.timeout_rate == pytest.approx(1 - hurried.success_rate)
    assert hurried.success_rate < 0.5
    assert (
        reacher.evaluate(50, env=Reacher(tolerance=0.5, limit=3)).success_rate
        > hurried.success_rate
    )

    reacher.save(tmp_path)
    assert hindsight.load_policy(tmp_path).evaluate(Reacher(limit=3), 50) == hurried


def test_a_variant_of_a_plain_environment_keeps_the_agents_goal():
    given = {"projection": [0, 1], "goal_at": [4, 5], "tolerance": 0.15}
    agent = HAC(FlattenObservation(Reacher()), **given)
    assert agent.evaluate(10, env=FlattenObservation(Reacher())) == agent.evaluate(10)


def test_a_variant_far_from_zero_keeps_the_policys_origin():
    def far(limit):
        env = Reacher(limit=limit)
        reward = env.compute_reward
        env.compute_reward = lambda achieved, goal, info: reward(achieved - 1e6, goal - 1e6, info)
        return TransformObservation(env, lambda seen: {k: v + 1e6 for k, v in seen.items()}, None)

    agent = HAC(far(40), levels=1, hold=False)
    agent.train(15_000, target_success=0.9)
    assert agent.evaluate(50, env=far(90)).success_rate > 0.8


def test_a_variant_with_other_spaces_is_refused(reacher):
    with pytest.raises(InputError, match="state has 4 numbers; expected 2"):
        reacher.evaluate(env="hindsight/PointMaze-v0")
    with pytest.raises(InputError, match="Discrete"):
        hindsight.HierQ("four-rooms").evaluate(env=Reacher())
