"""Goal environments of the kinds that users write, with no option but a budget."""

import os
from pathlib import Path

from runner import columns as c
from runner import machine
from runner.methods import gym, package, requiring, robotics, sb3
from runner.study import Arm, Study, Task, cross

# The project does not carry this file.
WORLDS_FILE = Path(
    os.environ.get("HINDSIGHT_WORLDS", machine.ROOT.parent / "shared" / "worlds" / "worlds.py")
).resolve()
WORLDS = [
    *("Metres", "Millimetres", "Surveyed", "Wide", "Doorway", "KeyDoor", "Cliff", "Traffic"),
    *("DiffDrive", "DiffDriveCrash", "Pose", "Drone", "Hover", "Quadrotor", "Arm", "Puck"),
    *("Chase", "BitFlip"),
]
NEW_WORLDS = ["Tongs", "Ferry", "Plotter", "Drawbridge", "Warehouse", "Skater"]
PEERS = dict.fromkeys(["Metres", "Cliff", "Drone", "Arm", "Chase"], "SAC") | {"BitFlip": "DQN"}

GOAL_ENVS = machine.PROGRAMS / "goal_envs.py"
FLAT_CHANGES = ["cross_entropy=false", "bearing=false", "hide_noise=false", "actor_averaging=1"]

BESIDE_ONE_LEVEL = [Arm("default"), Arm("levels=1", "levels=1", seeds=3)]
STEPS_TAKEN = c.median("steps", "steps taken")
SCORES = [c.SUCCESS, c.least("success_rate", "least", ".0%")]
COLUMNS = [*SCORES, STEPS_TAKEN, c.CPU_SECONDS, c.MEMORY, c.STACK]


def world(file: Path, name: str, max_steps: int = 100_000) -> Task:
    method = requiring(file, "HINDSIGHT_WORLDS", package("world", file=str(file), name=name))
    return Task(name, method, f"max_steps={max_steps} threads=1")


def peer(name: str) -> Task:
    method = requiring(WORLDS_FILE, "HINDSIGHT_WORLDS", sb3(f"{WORLDS_FILE}:{name}", PEERS[name]))
    return Task(name, method, "max_steps=100000 max_seconds=150")


ROTATE = "HandManipulateBlockRotateZ-v1"
WIDE_GOALS = [
    Task("parking-v0", gym("highway_env:parking-v0", needs=["highway-env"]), "max_steps=40000"),
    Task("HandReach-v3", robotics("HandReach-v3"), "max_steps=100000"),
    Task(ROTATE, robotics(ROTATE), "max_steps=20000"),
    Task("40 bits", gym(f"{GOAL_ENVS}:Bits", bits=40)),
]

STUDIES = [
    Study(
        "worlds",
        "Eighteen small worlds, beside one level.",
        cross([world(WORLDS_FILE, name) for name in WORLDS], BESIDE_ONE_LEVEL, seeds=5),
        COLUMNS,
        timed=False,
    ),
    Study(
        "new-worlds",
        "Six more, on which no default was tuned.",
        cross(
            [world(machine.PROGRAMS / "new_worlds.py", name) for name in NEW_WORLDS],
            BESIDE_ONE_LEVEL,
            seeds=5,
        ),
        COLUMNS,
        timed=False,
    ),
    Study(
        "flat-ablations",
        "What each default of one level buys.",
        cross(
            [world(WORLDS_FILE, name, 15_000) for name in ("Doorway", "Pose", "Wide")],
            [Arm("default"), *(Arm(change, change) for change in FLAT_CHANGES)],
            seeds=2,
            options="levels=1 target_success=none validation_interval=15000",
        ),
        [c.MEAN_SUCCESS, c.span("success_rate", "range", ".0%")],
        timed=False,
    ),
    Study(
        "rival",
        "A long maze whose observation has a clock, so that one level is planned first.",
        cross(
            [Task("large maze with a clock", gym(f"{GOAL_ENVS}:clocked_maze"), "max_steps=150000")],
            [Arm("default"), Arm("rival=false", "rival=false")],
            seeds=2,
            options="target_success=0.9 threads=1",
        ),
        [c.EACH_SEEDS_STEPS, c.SUCCESS, c.STACK],
        timed=False,
    ),
    Study(
        "sb3-worlds",
        "Six worlds to 90%, beside Stable-Baselines3 with HER.",
        [
            case
            for name in PEERS
            for case in cross([peer(name)], [Arm("SB3")], seeds=1, options="threads=1")
            + cross(
                [world(WORLDS_FILE, name)],
                [Arm("Hindsight", "target_success=0.9 threads=1")],
                seeds=5,
            )
        ],
        [STEPS_TAKEN, c.median("train_seconds", "seconds taken", ".3g"), c.SUCCESS],
    ),
    Study(
        "wide-goals",
        "Goals of many numbers, or with a test of their own.",
        cross(WIDE_GOALS, seeds=5, options="max_steps=300000 target_success=0.9 threads=1"),
        [c.BUDGET, c.STEPS, c.EACH_SEEDS_STEPS, *SCORES, c.CPU_SECONDS, c.MEMORY, c.STACK],
        timed=False,
    ),
]
