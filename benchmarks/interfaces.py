"""Every feature through C++, Python and the command line, on small and large inputs."""

import subprocess
import tempfile
import time
from pathlib import Path

import support
from support import grids, package

FEATURES = ["start", "train", "save", "evaluate", "load_agent", "load_policy", "report", "act"]
REPEATS = 3


def cases() -> dict[str, tuple[str, str, int]]:
    """A task, a map that had no part in tuning, and a budget."""
    return {
        "cave, 24 x 24": ("grid", str(grids.generate("cave", 24, 24)), 10**7),
        "rooms, 136 x 136": ("grid", str(grids.generate("rooms", 136, 136)), 10**7),
        "point maze, 6 x 6": ("point-maze", str(grids.generate("narrow_maze", 6, 6)), 20_000),
        "point maze, 32 x 32": ("point-maze", str(grids.generate("rooms", 32, 32)), 300_000),
        "ant reacher": ("ant-reacher", "", 20_000),
    }


def from_command_line(task: str, map_file: str, steps: int, folder: Path) -> dict[str, float]:
    """Whole commands, so each includes starting, and `train` saving too."""
    world = ["--map", map_file] if map_file else []
    budget = ["--max-steps", str(steps), "--seed", str(support.FIRST_SEED)]
    commands: dict[str, list[str | Path]] = {
        "train": ["train", task, *world, *budget, "--out", folder],
        "evaluate": ["eval", folder, "--episodes", "100"],
        "report": ["report", folder],
    }
    seconds = {}
    for feature, command in commands.items():
        start = time.perf_counter()
        subprocess.run([support.BUILD / "hindsight", *command], capture_output=True, check=True)
        seconds[feature] = time.perf_counter() - start
    return seconds


def shown(runs: list[dict[str, float]], feature: str) -> str:
    if feature not in runs[0]:
        return ""
    value = support.median(runs, feature) * (1e6 if feature == "act" else 1e3)
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def main() -> None:
    arguments = support.parser(__doc__).parse_args()
    support.run(support.ROOT / "scripts" / "setup-mujoco")
    support.build("hindsight")
    programs = {
        "C++": [support.program("interfaces")],
        "Python": [package.install(), support.PEERS / "features.py"],
    }
    rows = []
    for name, case in cases().items():
        support.note(name)
        runs: dict[str, list[dict[str, float]]] = {key: [] for key in [*programs, "command"]}
        for _ in range(REPEATS):
            for interface, figures in runs.items():
                # The system's temporary folder is often in memory, and would hide the disk's cost.
                with tempfile.TemporaryDirectory(dir=support.BUILD) as folder:
                    figures.append(
                        support.run_json(*programs[interface], *case, support.FIRST_SEED, folder)
                        if interface in programs
                        else from_command_line(*case, Path(folder))
                    )
        for interface, figures in runs.items():
            cells = {feature: shown(figures, feature) for feature in FEATURES}
            rows.append({"input": name, "from": interface} | cells)
    support.note("Milliseconds; act is in microseconds.")
    support.report(rows, arguments.json)


if __name__ == "__main__":
    main()
