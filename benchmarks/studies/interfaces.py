"""What it costs to use Hindsight from C++, from Python and from the command line."""

import json
import signal
import subprocess
import time
from pathlib import Path

from runner import columns as c
from runner import machine
from runner.methods import Map, command, package, with_map
from runner.study import Arm, Method, Options, Run, Study, Task, cross
from studies import maps

FEATURES = ["start", "train", "save", "evaluate", "load_agent", "load_policy", "report"]
LONG_RUN = "train point-maze --map medium --target-success none --max-steps 1e9"


def timed(folder: Path, *arguments: str) -> tuple[float, str]:
    """The wall-clock seconds of a whole command, and its output."""
    start = time.perf_counter()
    done = subprocess.run(
        [machine.program("hindsight"), *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        check=True,
    )
    return time.perf_counter() - start, done.stdout


def features(task: str, world: Map | None = None) -> Method:
    def measure(options: Options, folder: Path) -> Run:
        options = with_map(options, world, folder)
        interface, out = options.pop("interface"), folder / "run"
        if interface == "command":
            settings = [f"--set={key}={value}" for key, value in options.items()]
            seconds = {
                "train": timed(folder, "train", task, *settings, "--out", "run")[0],
                "evaluate": timed(folder, "eval", "run", "--episodes", "100")[0],
                "report": timed(folder, "report", "run")[0],
            }
        else:
            out.mkdir()
            python = [machine.PYTHON, machine.PROGRAMS / "interfaces.py"]
            program = python if interface == "Python" else [machine.program("bench_interfaces")]
            arguments = [options.get("map", ""), options["max_steps"], options["seed"], out]
            seconds = machine.read_json(*program, task, *arguments)
        return {name: value * (1e6 if name == "act" else 1e3) for name, value in seconds.items()}

    return measure


def whole_command(*commands: str) -> Task:
    """Times the last command; those before it make the run that it reads."""

    def measure(_: Options, folder: Path) -> Run:
        return {"seconds": [timed(folder, *line.split())[0] for line in commands][-1]}

    return Task(commands[-1], measure)


def not_learning(_: Options, folder: Path) -> Run:
    seconds, output = timed(folder, *LONG_RUN.split(), "--max-seconds", "10", "--json")
    summary = json.loads(output)
    return {"seconds": seconds - summary["train_seconds"] - summary["eval_seconds"]}


def stopping(_: Options, folder: Path) -> Run:
    arguments = [str(machine.program("hindsight")), *LONG_RUN.split()]
    with subprocess.Popen(
        arguments, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        time.sleep(3)
        start = time.perf_counter()
        process.send_signal(signal.SIGINT)
        if process.wait() != 128 + signal.SIGINT:
            raise subprocess.CalledProcessError(process.returncode, arguments)
        return {"seconds": time.perf_counter() - start}


def adapter(options: Options, folder: Path) -> Run:
    to_target = options | {"target_success": "0.9"}
    python, own = (
        method(to_target, folder) for method in (package("built_in"), command("point-maze"))
    )
    ratio = python["train_seconds"] / own["train_seconds"]
    return package("overhead")(options, folder) | {"time_ratio": ratio}


INPUTS = [
    Task(
        "cave, 24 by 24", features("grid", maps.generated(maps.cave, 24, 24)), "max_steps=10000000"
    ),
    Task(
        "rooms, 136 by 136",
        features("grid", maps.generated(maps.rooms, 136, 136)),
        "max_steps=10000000",
    ),
    Task("point maze, 6 by 6", features("point-maze", maps.generated(maps.narrow_maze, 6, 6))),
    Task(
        "point maze, 32 by 32",
        features("point-maze", maps.generated(maps.rooms, 32, 32)),
        "max_steps=300000",
    ),
    Task("ant reacher", features("ant-reacher")),
]
ROOMS = "train four-rooms --out rooms"
COMMANDS = [
    whole_command("tasks"),
    whole_command(ROOMS),
    whole_command(ROOMS, "eval rooms"),
    whole_command(ROOMS, "report rooms"),
    whole_command("compare four-rooms --levels 1,2,3 --seeds 50 --out levels"),
    whole_command("compare point-maze --levels 1,2,3 --seeds 10 --out levels"),
    Task("start-up and saving, in a 10 s run on the medium maze", not_learning),
    Task("Ctrl-C to exit, on the medium maze", stopping),
]

STUDIES = [
    Study(
        "interfaces",
        "Each feature from C++, Python and the command line.",
        cross(
            INPUTS,
            [Arm(name, f"interface={name}") for name in ("C++", "Python", "command")],
            seeds=3,
            options="max_steps=20000",
        ),
        [
            *(c.median(name, name.replace("_", " "), ".3g") for name in FEATURES),
            c.median("act", "act, µs", ".2g"),
        ],
    ),
    Study(
        "adapter",
        "What Python adds to a step, and to training on a built-in task.",
        cross([Task("from Python", adapter)], seeds=5),
        [
            c.median("step_microseconds", "a step, with the policy's action, µs", ".2g"),
            c.median("time_ratio", "time to 90% on the U maze ÷ the command's", ".2f"),
        ],
    ),
    Study(
        "runs",
        "Whole commands, the cost of saving, and Ctrl-C.",
        cross(COMMANDS, seeds=1),
        [c.median("seconds", "seconds", ".2g")],
    ),
]
