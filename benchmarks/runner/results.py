"""The committed results: a file for each study, with a line of JSON for each case."""

import json
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path

from runner import machine
from runner.study import Entry, Run, Study

FOLDER = machine.ROOT / "benchmarks" / "results"
PLOTS = machine.ROOT / "docs" / "images" / "results"


class Results:
    def __init__(self, topics: dict[str, list[Study]], folder: Path = FOLDER) -> None:
        self.studies = {study.name: study for group in topics.values() for study in group}
        self._paths = {
            study.name: folder / topic / f"{study.name}.jsonl"
            for topic, group in topics.items()
            for study in group
        }

    def load(self, study: Study) -> list[Entry]:
        """The entries of the cases that the study declares, in its order."""
        path = self._paths[study.name]
        lines = path.read_text().splitlines() if path.exists() else []
        return _declared(study, [json.loads(line) for line in lines])

    def record(self, study: Study, entry: Entry) -> None:
        """Replaces one case. Its learning curves are too long to keep."""
        runs = [{key: run[key] for key in run if key != "curve"} for run in entry["runs"]]
        entries = _declared(study, [*self.load(study), entry | {"runs": runs}])
        path = self._paths[study.name]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(kept) + "\n" for kept in entries))


def _declared(study: Study, entries: Sequence[Entry]) -> list[Entry]:
    latest = {(entry["task"], entry["arm"]): entry for entry in entries}
    return [latest[key] for case in study.cases if (key := (case.task, case.arm)) in latest]


def _mean_curve(runs: Sequence[Run], end: int) -> list[tuple[int, float]]:
    """Each run counts with its latest validation, and with its final test once it has ended."""

    def success(run: Run, step: int) -> float:
        if step >= run.get("steps", 0):
            return float(run.get("success_rate", 0))
        return float(next((point[2] for point in reversed(run["curve"]) if point[0] <= step), 0))

    moments = {0, end, *(point[0] for run in runs for point in run.get("curve", []))}
    return [(at, statistics.mean(success(run, at) for run in runs)) for at in sorted(moments)]


def plot(study: Study, entries: Sequence[Entry]) -> None:
    """A panel for each task, and in it a curve for each arm."""
    panels: dict[str, dict[str, object]] = {}
    for entry in entries:
        beside = [
            run for other in entries if other["task"] == entry["task"] for run in other["runs"]
        ]
        seeds = len(entry["runs"])
        label = f"{entry['arm']} ({seeds} seed{'s' * (seeds > 1)})"
        end = max(run.get("steps", 0) for run in beside)
        panels.setdefault(entry["task"], {})[label] = _mean_curve(entry["runs"], end)
    command = [machine.peer_python("matplotlib"), machine.PROGRAMS / "plot.py"]
    path, note = PLOTS / f"{study.name}.svg", f"commit {entries[0]['commit']}"
    subprocess.run([*command, path, note], input=json.dumps(panels), text=True, check=True)
