"""Runs one study, or lists them all."""

import argparse
import json
import shlex
import subprocess
import sys
from dataclasses import replace
from fnmatch import fnmatchcase

from runner import machine, tables
from runner.measure import measure
from runner.results import Results, plot
from runner.study import Case, Study, parse_options
from studies import DIGESTS, TOPICS


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    add = parser.add_argument
    add("name", nargs="?", help="the study")
    add("--json", action="store_true", help="print JSON in place of a table")
    add("--only", action="append", metavar="TASK[/ARM]", help="these cases; * matches any text")
    add("--seeds", type=count, metavar="N", help="this many for each case")
    add("--set", action="append", default=[], type=parse_options, metavar="KEY=VALUE")
    add("--jobs", type=count, default=1, metavar="N", help="runs at once, if none is timed")
    add("--resume", action="store_true", help="reuse the runs that were made with this code")
    add("--record", action="store_true", help="write benchmarks/results and the manual's tables")
    add("--plot", action="store_true", help="redraw the manual's plot of the study")
    add("--pages", action="store_true", help="only write the manual's tables")
    add("--check", action="store_true", help="only fail if one of those is out of date")
    return parser


def list_studies() -> None:
    print("usage: scripts/bench NAME [--json]; --help has the other options")
    for topic, studies in TOPICS.items():
        print(f"\n{topic}")
        for study in studies:
            print(f"  {study.name:<18}{study.about}")


def write_pages(results: Results, check: bool = False) -> None:
    for page in [machine.ROOT / "README.md", *machine.ROOT.glob("docs/**/*.md")]:
        text = page.read_text(encoding="utf-8")
        if (filled := tables.fill(text, results, DIGESTS)) == text:
            continue
        if check:
            sys.exit(f"a table in {page} is out of date: run scripts/bench --pages")
        page.write_text(filled, encoding="utf-8")


def choose_cases(study: Study, arguments: argparse.Namespace) -> list[Case]:
    patterns = [only if "/" in only else f"{only}/*" for only in arguments.only or ["*"]]
    names = [f"{case.task}/{case.arm}" for case in study.cases]
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in names):
            raise ValueError(f"'{pattern}' matches none of:\n  " + "\n  ".join(names))
    changes = {key: value for options in arguments.set for key, value in options.items()}
    return [
        replace(case, options=case.options | changes, seeds=arguments.seeds or case.seeds)
        for case, name in zip(study.cases, names, strict=True)
        if any(fnmatchcase(name, pattern) for pattern in patterns)
    ]


def check_request(results: Results, arguments: argparse.Namespace) -> Study:
    if (study := results.studies.get(arguments.name)) is None:
        raise ValueError(f"'{arguments.name}' is none of {', '.join(results.studies)}")
    if study.timed and arguments.jobs > 1:
        raise ValueError(f"{study.name} measures time, so it makes one run at a time")
    if arguments.plot and not study.plotted:
        raise ValueError(f"{study.name} has no plot")
    if arguments.record and arguments.set:
        raise ValueError("only a study as it is declared can be recorded: leave out --set")
    return study


def run_study(
    study: Study, cases: list[Case], results: Results, arguments: argparse.Namespace
) -> None:
    machine.prepare()
    entries = []
    for entry in measure(study, cases, arguments.jobs, arguments.resume):
        entries.append(entry)
        if arguments.record:
            results.record(study, entry)
            write_pages(results)
    if not entries:
        sys.exit("no case could be run")
    rows = [tables.row(study, entry) for entry in entries]
    print(json.dumps(rows, indent=2) if arguments.json else tables.of_study(study, entries))
    if arguments.plot:
        plot(study, entries)


def main() -> None:
    parser = make_parser()
    arguments = parser.parse_args()
    results = Results(TOPICS)
    if arguments.pages or arguments.check:
        return write_pages(results, arguments.check)
    if arguments.name is None:
        return list_studies()
    try:
        study = check_request(results, arguments)
        cases = choose_cases(study, arguments)
    except ValueError as error:
        parser.error(str(error))
    try:
        run_study(study, cases, results, arguments)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.stderr or ''}This failed: {shlex.join(map(str, error.cmd))}")
    except KeyboardInterrupt:
        machine.note("Stopped. --resume goes on from here.")
        sys.exit(130)


if __name__ == "__main__":
    main()
