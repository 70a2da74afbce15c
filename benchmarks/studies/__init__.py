"""Every study by its topic, and the tables that draw on several."""

from runner.columns import SECONDS, STEPS
from runner.study import Digest
from studies import (
    continuous,
    environments,
    grids,
    interfaces,
    logs,
    long_tasks,
    networks,
    objects,
    paper,
    worlds,
)

TOPICS = {
    "paper": paper.STUDIES,
    "continuous": continuous.STUDIES,
    "long-tasks": long_tasks.STUDIES,
    "grids": grids.STUDIES,
    "environments": environments.STUDIES,
    "objects": objects.STUDIES,
    "logs": logs.STUDIES,
    "worlds": worlds.STUDIES,
    "networks": networks.STUDIES,
    "interfaces": interfaces.STUDIES,
}

DIGESTS = [
    Digest(
        "headlines",
        ["task"],
        [STEPS, SECONDS],
        {
            "solve/U maze/default": ["U maze"],
            "solve/large maze/default": ["large point maze"],
            "long-mazes/maze-128-128-2/default": ["point maze of 10,858 cells"],
            "long-mazes/floor plan/default": ["floor plan of 50 by 30 m"],
            "long-gymnasium/PointMaze_Large-v3/default": ["`PointMaze_Large-v3`, from Python"],
            "solve/mountain car/default": ["mountain car"],
            "grids/maze-128-128-2/default": ["grid maze of 10,858 cells, to 99%"],
            "sb3/PointMaze_UMaze-v3/Hindsight": ["Gymnasium's `PointMaze_UMaze-v3`, from Python"],
            "sb3/PointMaze_UMaze-v3/SB3": ["the same with Stable-Baselines3's SAC with HER"],
        },
    ),
    Digest(
        "published",
        ["task", "published"],
        [STEPS],
        {
            "levels/pendulum/3 levels": ["pendulum", "80% at 160,000 steps"],
            "levels/ur5-reacher/3 levels": ["UR5", "90% at 140,000"],
            "ant-reacher/ant-reacher/3 levels": ["ant reacher", "90% at 400,000"],
            "ant-four-rooms/ant-four-rooms/3 levels": ["ant four rooms", "80% at 850,000"],
        },
    ),
]
