"""HAC on the small built-in tasks: its speed, its steadiness, and what its options buy."""

from pathlib import Path

from runner import columns as c
from runner.methods import command, train
from runner.study import Arm, Method, Options, Run, Study, Task, cross
from studies import maps


def training_on(task: str) -> Method:
    def measure(options: Options, folder: Path) -> Run:
        first, _ = train(task, options | {"target_success": "0.9"}, folder / "first")
        budget = {"target_success": "none", "max_steps": str(5 * first["steps"])}
        longer, _ = train(task, options | budget, folder / "longer")
        later = [point[2] for point in longer["curve"] if point[0] >= first["steps"]]
        return longer | {"solved": first["solved"], "later_validation": min(later)}

    return measure


MAZES = {"U maze": "map=u", "medium maze": "map=medium", "large maze": "map=large"}
SMALL = [
    *(Task(name, command("point-maze"), world) for name, world in MAZES.items()),
    Task("mountain car", command("mountain-car")),
]
UNSEEN = [
    Task("corridor", command("point-maze", maps.each_seed(lambda rng: maps.snake(50, rng)))),
    Task("tree", command("point-maze", maps.each_seed(lambda rng: maps.narrow_maze(12, 8, rng)))),
]
ABLATED = [
    Task("U maze", command("point-maze"), "map=u target_success=0.9 max_steps=30000"),
    Task("medium maze", command("point-maze"), "map=medium target_success=none max_steps=60000"),
]
CHANGES = [
    *("place_cells=0", "relative_subgoals=false", "scaled_inputs=false", "window_share=0"),
    *("other_goal_share=0", "future_goals=false", "relabel_penalties=false", "middle_horizon=15"),
    *("huber_limit=none", "optimism=1", "actor_averaging=0.05", "tau=1", "action_penalty=0"),
    *("sigmoid_q=true", "hidden_depth=3", "eager_steps=0", "test_rate=0"),
    *("levels=1", "levels=1 return_steps=1"),
]

STUDIES = [
    Study(
        "solve",
        "Steps and seconds to 90% with default options.",
        cross(
            [*SMALL, Task("UR5", command("ur5-reacher"))],
            seeds=10,
            options="target_success=0.9 threads=2",
        ),
        [
            c.STEPS,
            c.most("steps", "most steps"),
            c.SECONDS,
            c.SCALED_SECONDS,
            c.EVALUATION,
            c.SUCCESS,
            c.MEMORY,
        ],
    ),
    Study(
        "solve-paper",
        "The paper preset on the U maze, for half a minute.",
        cross(
            SMALL[:1],
            [Arm("preset=paper", "preset=paper")],
            seeds=3,
            options="target_success=0.9 threads=2 max_steps=10000000 max_seconds=30",
        ),
        [c.BUDGET, c.STEPS, c.SECONDS],
    ),
    Study(
        "mazes",
        "Generated mazes of about 50 cells, another for each seed.",
        cross(UNSEEN, seeds=5, options="max_seconds=60 threads=2"),
        [c.span("steps", "steps"), c.SECONDS, c.span("success_rate", "success", ".0%")],
    ),
    Study(
        "stability",
        "Whether success holds over five times the steps that 90% took.",
        cross(
            [Task(name, training_on("point-maze"), world) for name, world in MAZES.items()], seeds=3
        )
        + cross([Task("mountain car", training_on("mountain-car"))], seeds=10),
        [
            c.least("later_validation", "lowest later validation", ".0%"),
            c.span("success_rate", "final success", ".0%"),
            c.MEMORY,
        ],
        timed=False,
    ),
    Study(
        "ablations",
        "What each of HAC's options buys.",
        cross(
            ABLATED,
            [Arm("no change"), *(Arm(change, change) for change in CHANGES)],
            seeds=4,
            options="top=network levels=3",
        ),
        [c.STEPS, c.MEAN_SUCCESS, c.span("success_rate", "range", ".0%")],
        timed=False,
    ),
]
