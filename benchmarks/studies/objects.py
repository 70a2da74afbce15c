"""Tasks whose goal is the place of an object, which actions do not move directly."""

from runner import columns as c
from runner.methods import command, gym, robotics, sb3
from runner.study import Arm, Study, Task, cross
from studies.worlds import BESIDE_ONE_LEVEL, WORLDS_FILE, world

TARGET = "target_success=0.9"


def fetch(name: str, max_steps: int) -> Task:
    return Task(name, robotics(name), f"max_steps={max_steps}")


def panda(name: str, max_steps: int) -> Task:
    return Task(name, gym(f"panda_gym:{name}", needs=["panda-gym"]), f"max_steps={max_steps}")


FETCH_PUSH = fetch("FetchPush-v4", 100_000)
PUSH = Task("push", command("push"), "max_steps=200000")
TASKS = [
    FETCH_PUSH,
    fetch("FetchPickAndPlace-v4", 200_000),
    panda("PandaPush-v3", 100_000),
    panda("PandaPickAndPlace-v3", 250_000),
    fetch("FetchSlide-v4", 300_000),
    fetch("FetchReach-v4", 20_000),
    world(WORLDS_FILE, "Puck"),
    PUSH,
]
TQC = Task(
    FETCH_PUSH.name,
    sb3(f"gymnasium_robotics:{FETCH_PUSH.name}", "TQC"),
    "max_steps=1000000 max_seconds=1800 threads=1",
)
ABLATIONS = [Arm("default")]

STUDIES = [
    Study(
        "objects",
        "Pushing, picking and sliding, to 90% at an episode's last step.",
        cross([TQC], [Arm("TQC")], seeds=1)
        + cross(TASKS, BESIDE_ONE_LEVEL, seeds=5, options=TARGET),
        [
            c.STEPS,
            c.EACH_SEEDS_STEPS,
            c.MINUTES,
            c.SUCCESS,
            c.median("touched_rate", "touched", ".0%"),
            c.median("started_solved", "started solved"),
            c.MEMORY,
        ],
    ),
    Study(
        "object-ablations",
        "What each default of a stack for objects buys.",
        cross([FETCH_PUSH, PUSH], ABLATIONS, seeds=3, options=f"{TARGET} threads=1"),
        [c.STEPS, c.EACH_SEEDS_STEPS, c.SUCCESS],
        timed=False,
    ),
]
