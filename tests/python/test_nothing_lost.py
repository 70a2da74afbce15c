"""Training survives a second run, exceptions, signals, forks and Python's exit."""

import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import hindsight
from hindsight import HAC, HierQ, InputError
from worlds import Hooked, Reacher, policy_bytes

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


def run_script(text, folder):
    script = f"import os, signal, sys, threading, time, hindsight\n{text}"
    return subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True, timeout=60
    )


def test_a_second_run_moves_the_first_aside(tmp_path):
    HAC(Reacher, seed=0).save(tmp_path)
    first = policy_bytes(tmp_path)
    with pytest.warns(UserWarning, match="now in .*earlier-1"):
        HAC("mountain-car", seed=1).save(tmp_path)
    with pytest.warns(UserWarning, match="now in .*earlier-2"):
        HierQ("four-rooms", seed=2).train(10, out=tmp_path)
    assert policy_bytes(tmp_path / "earlier-1") == first
    assert hindsight.load_agent(tmp_path / "earlier-1", Reacher).options["seed"] == 0
    assert hindsight.load_agent(tmp_path / "earlier-2").options["seed"] == 1
    assert hindsight.load_agent(tmp_path).options["seed"] == 2


def test_an_environments_exception_saves_the_run_first(tmp_path):
    env = Hooked(Reacher(), lambda result: 1 / 0)
    agent = HAC(env, save_seconds=1000)
    env.at = env.unwrapped.total_steps + 300
    with pytest.raises(ZeroDivisionError):
        agent.train(5000, out=tmp_path)
    assert hindsight.load_agent(tmp_path, Reacher).train(max_seconds=1e-9).steps >= 300


def test_sigterm_saves_the_run_and_then_ends_the_program(tmp_path):
    script = """
class Kill(hindsight.Callback):
    def on_validation(self, agent, progress):
        os.kill(os.getpid(), signal.SIGTERM)
agent = hindsight.HierQ("four-rooms", save_seconds=1000)
agent.train(10**9, target_success=None, callbacks=[Kill()], out="run")
"""
    assert run_script(script, tmp_path).returncode == -signal.SIGTERM
    assert len(hindsight.load_agent(tmp_path / "run").history) == 1


@pytest.mark.parametrize("task", ["'mountain-car'", "'hindsight/MountainCar-v0'"])
def test_leaving_python_stops_and_saves_a_daemon_threads_training(task, tmp_path):
    script = f"""
agent = hindsight.HAC({task}, save_seconds=1000, verbose=False)
def work():
    while True:
        agent.train(10**9, target_success=None, out="run")
threading.Thread(target=work, daemon=True).start()
while not os.path.exists("run"):
    time.sleep(0.01)
"""
    done = run_script(script, tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "run" / "checkpoint").exists()


def test_a_forked_child_trains_like_its_parent(tmp_path):
    script = """
def trained(agent, out):
    agent.train(1000, target_success=None, out=out)
inherited = hindsight.HAC("mountain-car", threads=2)
inherited.train(600, target_success=None)
if os.fork() == 0:
    trained(inherited, "inherited")
    trained(hindsight.HAC("mountain-car", threads=2), "new")
    sys.exit(0)
trained(inherited, "parent")
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert run_script(script, tmp_path).returncode == 0
    assert len({policy_bytes(tmp_path / name) for name in ("inherited", "new", "parent")}) == 1


class Slow(Reacher):
    delay = 0

    def step(self, action):
        time.sleep(self.delay)
        return super().step(action)


@pytest.mark.parametrize("limit", [40, 2000])
def test_max_seconds_covers_evaluation_and_long_episodes(limit, tmp_path):
    env = Slow(tolerance=1e-4, limit=limit)
    agent = HAC(env, step_limit=limit)
    env.delay, before = 0.005, env.total_steps
    summary = agent.train(max_seconds=0.5, out=tmp_path)
    assert env.total_steps - before <= 0.75 / env.delay + 2
    assert (summary.success_rate, summary.interrupted) == (None, False)

    env.delay = 0
    again = hindsight.load_agent(tmp_path, env).train(summary.steps + 1, max_seconds=0.5)
    assert again.episodes == summary.episodes + 1


@pytest.mark.parametrize("verbose", [True, False])
def test_slow_probing_is_shown(verbose, monkeypatch, capsys):
    monkeypatch.setattr(hindsight.learners, "_SECONDS_BETWEEN_NOTICES", 0.02)
    env = Slow()
    env.delay = 1e-4
    HAC(env, verbose=verbose)
    assert ("probing the environment" in capsys.readouterr().err) == verbose


@pytest.mark.parametrize("with_metadata", [True, False])
def test_a_policy_that_safetensors_saved_again_loads(with_metadata, tmp_path):
    agent = HierQ("four-rooms")
    agent.train(out=tmp_path)
    file = tmp_path / "policy.safetensors"
    tensors, metadata = load_file(file), safe_open(file, "np").metadata()
    save_file(tensors, file, metadata if with_metadata else None)
    assert hindsight.load_policy(file).act(0, 50) == agent.policy().act(0, 50)

    tensors["horizon"] += 1
    save_file(tensors, file, metadata if with_metadata else None)
    with pytest.raises(InputError, match="checksum does not match"):
        hindsight.load_policy(file)


def test_so_does_one_of_format_1_with_its_metadata(tmp_path):
    file = shutil.copy(FORMAT_1 / "hac" / "policy.safetensors", tmp_path)
    save_file(load_file(file), file, safe_open(file, "np").metadata())
    assert hindsight.load_policy(file).levels == 2

    save_file(load_file(file), file)
    with pytest.raises(InputError, match="saved again without it; pass the original's metadata"):
        hindsight.load_policy(file)
