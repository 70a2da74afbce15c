"""The command line end to end: start-up, the cost of saving, Ctrl-C, and comparisons."""

import json
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import support

PROGRAM = str(support.BUILD / "hindsight")
LONG_RUN = "train point-maze --map medium --target-success none --max-steps 1e9"


def timed(command: str, folder: Path) -> tuple[float, bytes]:
    """Wall-clock seconds, and standard output."""
    start = time.perf_counter()
    done = subprocess.run([PROGRAM, *command.split()], cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - start, done.stdout


def seconds_not_learning(command: str, folder: Path) -> float:
    """All but training and evaluation: start-up, checkpoints, the final save and the report."""
    seconds, output = timed(f"{command} --json", folder)
    summary = json.loads(output)
    return float(seconds - summary["train_seconds"] - summary["eval_seconds"])


def seconds_to_stop(command: str, folder: Path) -> float:
    """From SIGINT, three seconds into a run, to the end of the process."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        [PROGRAM, *command.split()], cwd=folder, stdout=quiet, stderr=quiet
    ) as run:
        time.sleep(3)
        start = time.perf_counter()
        run.send_signal(signal.SIGINT)
        if run.wait() != 128 + signal.SIGINT:
            raise subprocess.CalledProcessError(run.returncode, command)
        return time.perf_counter() - start


def main() -> None:
    arguments = support.parser(__doc__).parse_args()
    support.build("hindsight")
    commands = [
        "tasks",
        "train four-rooms --out rooms",
        "eval rooms",
        "report rooms",
        "compare four-rooms --levels 1,2,3 --seeds 50 --out grid-levels",
        "compare point-maze --levels 1,2,3 --seeds 10 --out maze-levels",
    ]
    # Not the system's temporary folder, which is often in memory and would hide the disk's cost.
    with tempfile.TemporaryDirectory(dir=support.BUILD) as name:
        folder = Path(name)
        seconds = {command: timed(command, folder)[0] for command in commands}
        seconds["start-up and saving, in a 10 s run on the medium maze"] = seconds_not_learning(
            f"{LONG_RUN} --max-seconds 10", folder
        )
        seconds["Ctrl-C to exit, on the medium maze"] = seconds_to_stop(LONG_RUN, folder)
    rows = [{"what": what, "seconds": round(value, 3)} for what, value in seconds.items()]
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
