"""Tasks whose goal is the place of an object, which actions do not move directly."""

from runner import columns as c
from runner.methods import command, gym, robotics, sb3
from runner.study import Arm, Study, Task, cross

TARGET = "target_success=0.9"


def fetch(name: str, max_steps: int) -> Task:
    return Task(name, robotics(name), f"max_steps={max_steps}")


def panda(name: str, max_steps: int) -> Task:
    return Task(name, gym(f"panda_gym:{name}", needs=["panda-gym"]), f"max_steps={max_steps}")


FETCH_PUSH = fetch("FetchPush-v4", 45_000)
FETCH_PICK = fetch("FetchPickAndPlace-v4", 150_000)
TASKS = [
    FETCH_PUSH,
    FETCH_PICK,
    panda("PandaPush-v3", 75_000),
    panda("PandaPickAndPlace-v3", 250_000),
    fetch("FetchReach-v4", 20_000),
    Task("push", command("push"), "max_steps=100000"),
]
SLIDE = fetch("FetchSlide-v4", 150_000)
ONE_LEVEL = Arm("levels=1", "levels=1 max_steps=45000", seeds=1)
TQC = Task(
    FETCH_PUSH.name,
    sb3(f"gymnasium_robotics:{FETCH_PUSH.name}", "TQC"),
    "max_steps=1000000 max_seconds=1800 threads=1",
)
CHANGES = [
    *("move_effector=false", "hindsight_goals=false", "cross_entropy=false", "goal_margin=0"),
    *("running_normalization=false", "action_penalty=0.01", "actor_averaging=1"),
]

STUDIES = [
    Study(
        "objects",
        "Pushing, picking and sliding, to 90% at an episode's last step.",
        cross([TQC], [Arm("TQC")], seeds=1)
        + cross(TASKS, [Arm("default"), ONE_LEVEL], seeds=5, options=f"{TARGET} threads=1")
        + cross([SLIDE], seeds=1, options="target_success=0.8 threads=1"),
        [
            c.STEPS,
            c.EACH_SEEDS_STEPS,
            c.CPU_SECONDS,
            c.SUCCESS,
            c.median("touched_rate", "touched", ".0%"),
            c.median("started_solved", "started solved"),
            c.MEMORY,
        ],
        timed=False,
    ),
    Study(
        "object-times",
        "Wall-clock time on FetchPush, where a second thread updates while the first steps.",
        cross(
            [FETCH_PUSH],
            [Arm(f"threads={count}", f"threads={count}") for count in (1, 2)],
            seeds=2,
            options=TARGET,
        ),
        [c.STEPS, c.SECONDS, c.EVALUATION, c.MINUTES],
    ),
    Study(
        "object-ablations",
        "What each default of a stack for objects buys.",
        cross(
            [fetch(FETCH_PUSH.name, 10_000)],
            [Arm("default"), *(Arm(change, change) for change in CHANGES)],
            seeds=2,
            options="target_success=none validation_interval=10000 threads=1",
        ),
        [c.BUDGET, c.MEAN_SUCCESS, c.span("success_rate", "range", ".0%")],
        timed=False,
    ),
]
