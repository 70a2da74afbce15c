"""HierQ on large maps, on slippery ones, and with its options changed."""

import re
from pathlib import Path

from runner import columns as c
from runner.methods import Map, evaluate, train, with_map
from runner.study import Arm, Method, Options, Run, Study, Task, cross
from studies import maps

# The steps are given only without holes, since falls cut episodes short.
OPTIMUM = re.compile(r"best possible success rate is ([\d.]+)%(?:, in ([\d.]+) steps)?")


def grid(world: Map | None, episodes: int = 1000) -> Method:
    """Trains on four rooms or a map, and tests on its scenario file or else on random pairs."""

    def measure(options: Options, folder: Path) -> Run:
        options, out = with_map(options, world, folder), folder / "run"
        run, log = train("grid" if world else "four-rooms", options, out)
        scenario = Path(options.get("map", "none")).with_suffix(".scen")
        pairs = ["--scen", scenario] if world and scenario.exists() else ["--episodes", episodes]
        test = evaluate(out, options, *pairs)
        run |= {key: test[key] for key in ("success_rate", "path_ratio")}
        run["policy_megabytes"] = (out / "policy.safetensors").stat().st_size / 1e6
        if "slip" in options:
            [(percent, steps)] = OPTIMUM.findall(log)
            run["best_success"] = float(percent) / 100
            if steps:
                run["steps_over_best"] = test["mean_steps"] / float(steps)
        return run

    return measure


def arms(*changes: str) -> list[Arm]:
    return [Arm(change, change) for change in changes]


MOVING_AI = ["empty-16-16", "maze-32-32-2", "room-32-32-4", "room-64-64-8", "maze-128-128-2"]
# Sizes that give each kind about 15,000 free cells.
GENERATED = {
    maps.scatter: (160, 125),
    maps.narrow_maze: (200, 150),
    maps.field: (150, 100),
    maps.maze: (162, 141),
    maps.cave: (160, 140),
    maps.rooms: (152, 128),
}
LARGE = [
    *(Task(name, grid(maps.moving_ai(name))) for name in MOVING_AI),
    *(
        Task(f"{kind.__name__}-{width}-{height}", grid(maps.generated(kind, width, height)))
        for kind, (width, height) in GENERATED.items()
    ),
]
SLIPPERY = {
    "four-rooms": None,
    "cliff": maps.each_seed(lambda _: [*["." * 14] * 3, "S" + "H" * 12 + "G"]),
    "ledge": maps.each_seed(lambda _: ["S........G", ".HHHHHHHH.", *["." * 10] * 3]),
    "lake": maps.generated(maps.lake, 20, 14),
}
CHANGES = arms(
    *("levels=3", "levels=2", "levels=1", "replay=false", "price_by_steps=false"),
    *("seek_novelty=false", "subgoals_kept=0", "test_rate=0"),
    *(
        f"preset=paper levels={n}{target}"
        for target in ("", " target_success=0.95")
        for n in (3, 2, 1)
    ),
)
WORST_SUCCESS = c.least("success_rate", "worst success", ".3f")

STUDIES = [
    Study(
        "grids",
        "Maps of up to 15,000 cells, with default options.",
        cross(LARGE, seeds=3, options="threads=1"),
        [
            *(c.STEPS, c.SECONDS, c.SCALED_SECONDS, WORST_SUCCESS),
            c.most("path_ratio", "worst path ratio", ".2f"),
            c.MEMORY,
            c.median("policy_megabytes", "policy, MB", ".2f"),
        ],
    ),
    Study(
        "grid-slip",
        "Slips and holes, beside the best that value iteration finds.",
        cross(
            [Task(name, grid(world, episodes=10_000)) for name, world in SLIPPERY.items()],
            arms("levels=1", "levels=3", "levels=3 test_rate=0"),
            seeds=10,
            options="slip=0.2",
        ),
        [
            *(c.STEPS, WORST_SUCCESS, c.median("best_success", "best possible", ".3f")),
            c.most("steps_over_best", "worst mean steps ÷ best", ".2f"),
        ],
        timed=False,
    ),
    Study(
        "grid-ablations",
        "What levels and each departure from the paper add.",
        cross(
            [Task("12 rooms", grid(maps.generated(maps.rooms, 32, 24)))],
            CHANGES,
            seeds=10,
            options="max_steps=400000 threads=1",
        ),
        [c.STEPS, c.SECONDS, c.median("path_ratio", "path ratio", ".2f")],
    ),
]
