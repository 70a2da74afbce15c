"""compare() gives the command line's runs, on any executor."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from distributed import Client, LocalCluster

import hindsight


def policies(folder):
    files = folder.rglob("policy.safetensors")
    return {file.relative_to(folder): file.read_bytes() for file in files}


def test_threads_processes_and_the_command_line_agree(tmp_path):
    given = {"levels": [1, 2], "vary": {"epsilon": [0.1, 0.5]}, "seeds": 2, "max_steps": 3000}
    rows = hindsight.compare("four-rooms", out=tmp_path / "threads", **given)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        others = hindsight.compare("four-rooms", out=tmp_path / "processes", executor=pool, **given)
    arguments = [
        "four-rooms",
        "--levels=1,2",
        "--vary=epsilon=0.1,0.5",
        "--seeds=2",
        "--max-steps=3000",
    ]
    command = [sys.executable, "-m", "hindsight", "compare", *arguments]
    subprocess.run([*command, "--out", tmp_path / "command"], check=True)

    expected = policies(tmp_path / "command")
    assert len(expected) == 8
    assert policies(tmp_path / "threads") == policies(tmp_path / "processes") == expected
    assert [(r.options, r.steps.median) for r in rows] == [
        (r.options, r.steps.median) for r in others
    ]
    assert rows[0].options == {"levels": "1", "epsilon": "0.1"}
    assert all(row.solved + len(row.failed_seeds) == row.seeds == 2 for row in rows)
    assert (tmp_path / "threads" / "summary.csv").exists()


def test_finished_runs_are_not_sent_again(tmp_path):
    class Counting(ThreadPoolExecutor):
        jobs = 0

        def submit(self, *arguments):
            self.jobs += 1
            return super().submit(*arguments)

    with Counting() as executor:
        for seeds in (2, 3):
            hindsight.compare("four-rooms", seeds=seeds, out=tmp_path, executor=executor)
    assert executor.jobs == 3


def test_diverged_seeds_are_named(tmp_path):
    hindsight.compare("four-rooms", seeds=2, max_steps=10, out=tmp_path)
    [file] = tmp_path.glob("*seed-1/result.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"diverged": True}))
    [row] = hindsight.compare("four-rooms", seeds=2, max_steps=10, out=tmp_path)
    assert (row.failed_seeds, row.diverged_seeds) == ([0, 1], [1])


def test_a_bad_arm_is_refused_before_any_run(tmp_path):
    with pytest.raises(hindsight.InputError, match="levels is 99"):
        hindsight.compare("four-rooms", levels=[1, 99], out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_dask_cluster_survives_a_lost_worker(tmp_path):
    given = {"levels": [1, 2], "seeds": 2, "max_steps": 8000, "target_success": None}
    given |= {"save_seconds": 0.05, "top": "network"}
    hindsight.compare("point-maze", out=tmp_path / "local", **given)

    folder = tmp_path / "dask"
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor(1) as background,
    ):
        with pytest.raises(hindsight.InputError, match="get_executor"):
            hindsight.compare("point-maze", out=folder, executor=client)
        workers = client.run(os.getpid)
        done = background.submit(
            hindsight.compare, "point-maze", out=folder, executor=client.get_executor(), **given
        )
        while not any(folder.rglob("checkpoint")):
            assert not done.done()
            time.sleep(0.01)
        victim = next(address for address, tasks in client.processing().items() if tasks)
        os.kill(workers[victim], signal.SIGKILL)
        rows = done.result(timeout=120)
        assert victim not in client.nthreads()

    assert [row.seeds for row in rows] == [2, 2]
    assert policies(folder) == policies(tmp_path / "local")
