"""Trains through the command line, as users do."""

import csv
import hashlib
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import support

Run = dict[str, Any]


def train(arguments: str, seed: int, *more: object) -> Run:
    """The summary, with peak `megabytes`, the validations' `curve` and a hash of the `policy`."""
    support.build("hindsight")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name) / "run"
        command = [support.BUILD / "hindsight", "train", *arguments.split(), *more]
        command += ["--seed", seed, "--out", folder, "--json"]
        parts = [str(part) for part in command]
        with subprocess.Popen(parts, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            assert process.stdout is not None
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), parts)
        with (folder / "progress.csv").open() as log:
            curve = [(int(row["steps"]), float(row["success_rate"])) for row in csv.DictReader(log)]
        policy = hashlib.sha256((folder / "policy.safetensors").read_bytes()).hexdigest()
    run: Run = json.loads(output)
    return run | {"megabytes": usage.ru_maxrss / 1000, "curve": curve, "policy": policy}


def runs(arguments: str, seeds: int) -> list[Run]:
    support.note(f"Training {arguments}")
    return [train(arguments, seed) for seed in support.seeds(seeds)]
