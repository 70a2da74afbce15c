"""The maps of the studies. Most are generated, of the kinds that people bring."""

import os
import random
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from runner import machine
from runner.methods import Map
from runner.study import FIRST_SEED, UnavailableError

Cells = set[tuple[int, int]]
Kind = Callable[[int, int, random.Random], list[str]]


def draw(free: Cells, width: int, height: int) -> list[str]:
    return ["".join("." if (x, y) in free else "#" for x in range(width)) for y in range(height)]


def block(left: int, top: int, width: int, height: int) -> Cells:
    return {(x, y) for x in range(left, left + width) for y in range(top, top + height)}


def spanning_tree(columns: int, rows: int, rng: random.Random) -> list[tuple[int, int, bool]]:
    """Depth first, so paths wind. A link is (x, y, True) to the right or (x, y, False) down."""
    links = []
    unvisited = block(0, 0, columns, rows) - {(0, 0)}
    stack = [(0, 0)]
    while stack:
        x, y = stack[-1]
        around = [c for c in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] if c in unvisited]
        if not around:
            stack.pop()
            continue
        to_x, to_y = rng.choice(around)
        unvisited.remove((to_x, to_y))
        stack.append((to_x, to_y))
        links.append((min(x, to_x), min(y, to_y), y == to_y))
    return links


def maze(width: int, height: int, rng: random.Random, corridor: int = 2) -> list[str]:
    pitch = corridor + 1
    free: Cells = set()
    for x, y, rightward in spanning_tree(width // pitch, height // pitch, rng):
        size = (pitch + corridor, corridor) if rightward else (corridor, pitch + corridor)
        free |= block(x * pitch, y * pitch, *size)
    return draw(free, width, height)


def narrow_maze(width: int, height: int, rng: random.Random) -> list[str]:
    return maze(width, height, rng, corridor=1)


def rooms(width: int, height: int, rng: random.Random, room: int = 7) -> list[str]:
    """Square rooms, all joined, with a door in about three walls out of four."""
    pitch = room + 1
    columns, rows = width // pitch, height // pitch
    doors = set(spanning_tree(columns, rows, rng))
    free: Cells = set()
    for x, y in sorted(block(0, 0, columns, rows)):
        left, top, along = x * pitch, y * pitch, rng.randrange(room)
        free |= block(left, top, room, room)
        if (x, y, True) in doors or (x + 1 < columns and rng.random() < 0.5):
            free.add((left + room, top + along))
        if (x, y, False) in doors or (y + 1 < rows and rng.random() < 0.5):
            free.add((left + along, top + room))
    return draw(free, width, height)


def cave(width: int, height: int, rng: random.Random) -> list[str]:
    """Noise smoothed by a majority rule. Some pockets are cut off."""
    cells = sorted(block(0, 0, width, height))
    free = {cell for cell in cells if rng.random() < 0.56}
    for _ in range(4):
        free = {(x, y) for x, y in cells if len(block(x - 1, y - 1, 3, 3) & free) >= 5}
    return draw(free, width, height)


def field(width: int, height: int, _: random.Random) -> list[str]:
    return draw(block(0, 0, width, height), width, height)


def scatter(width: int, height: int, rng: random.Random) -> list[str]:
    """A field in which a quarter of the cells are walls."""
    cells = sorted(block(0, 0, width, height))
    return draw({cell for cell in cells if rng.random() < 0.75}, width, height)


def snake(cells: int, rng: random.Random) -> list[str]:
    """One winding corridor with no branch, which makes the longest paths that `cells` allow."""
    side = 13
    while True:
        path = [(rng.randrange(side), rng.randrange(side))]
        while len(path) < cells:
            x, y = path[-1]
            # A corridor that touched itself would make a short cut.
            ahead = [
                (to_x, to_y)
                for to_x, to_y in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
                if 0 <= to_x < side
                and 0 <= to_y < side
                and block(to_x - 1, to_y - 1, 3, 3).isdisjoint(path[:-2])
                and (to_x, to_y) not in path
            ]
            if not ahead:
                break
            path.append(rng.choice(ahead))
        if len(path) == cells:
            left, top = min(x for x, _ in path), min(y for _, y in path)
            free = {(x - left, y - top) for x, y in path}
            return draw(free, max(x for x, _ in free) + 1, max(y for _, y in free) + 1)


def lake(width: int, height: int, rng: random.Random) -> list[str]:
    """One cell in ten is a hole."""
    return ["".join(rng.choices(".H", [9, 1], k=width)) for _ in range(height)]


def each_seed(generate: Callable[[random.Random], Sequence[str]]) -> Map:
    """Another map for each seed."""

    def write(folder: Path, seed: int) -> Path:
        path = folder / "map.txt"
        path.write_text("\n".join(generate(random.Random(seed))) + "\n")
        return path

    return write


def generated(kind: Kind, width: int, height: int) -> Map:
    """The same map for every seed."""
    return each_seed(lambda _: kind(width, height, random.Random(FIRST_SEED)))


def free_cells(kind: Kind, width: int, height: int) -> int:
    return "".join(kind(width, height, random.Random(FIRST_SEED))).count(".")


def moving_ai(name: str) -> Map:
    """A map of Sturtevant 2012, which the project does not carry."""
    maps = Path(os.environ.get("HINDSIGHT_MAPS", machine.ROOT.parent / "shared" / "maps"))

    def find(_folder: Path, _seed: int) -> Path:
        path = maps.resolve() / f"{name}.map"
        if not path.exists():
            raise UnavailableError(f"there is no {path}; HINDSIGHT_MAPS names the folder")
        return path

    return find


def floor_plan(folder: Path, _seed: int) -> Path:
    machine.run(sys.executable, machine.ROOT / "examples" / "floor-plan" / "office.py", folder)
    return folder / "office.yaml"
