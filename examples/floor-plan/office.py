"""Draws an office of 50 x 30 m at 5 cm, and saves it as a ROS map: office.yaml and office.pgm.

Usage: python3 office.py [FOLDER]
"""

import sys
from pathlib import Path

WIDTH, HEIGHT, RESOLUTION = 50, 30, 0.05
FREE, UNKNOWN, OCCUPIED = 254, 205, 0
WALL, DOOR = 0.2, 0.9
COLUMNS, ROWS = round(WIDTH / RESOLUTION), round(HEIGHT / RESOLUTION)

YAML = f"""\
image: office.pgm
resolution: {RESOLUTION}
origin: [-10.0, -5.0, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""

pixels = bytearray([UNKNOWN]) * (COLUMNS * ROWS)


def fill(shade: int, left: float, bottom: float, right: float, top: float) -> None:
    """Paints a rectangle, given in metres from the lower left corner."""
    first, end = round(left / RESOLUTION), round(right / RESOLUTION)
    for row in range(ROWS - round(top / RESOLUTION), ROWS - round(bottom / RESOLUTION)):
        pixels[row * COLUMNS + first : row * COLUMNS + end] = [shade] * (end - first)


def room(inside: int, left: float, bottom: float, right: float, top: float) -> None:
    """Its walls are centred on the given lines, so that neighbours share them."""
    half = WALL / 2
    fill(OCCUPIED, left - half, bottom - half, right + half, top + half)
    fill(inside, left + half, bottom + half, right - half, top - half)


def office(left: float, right: float, door_side: float, far_side: float) -> None:
    """A room with a door to the corridor, and a desk."""
    bottom, top = sorted((door_side, far_side))
    room(FREE, left, bottom, right, top)
    fill(FREE, left + 0.6, door_side - WALL / 2, left + 0.6 + DOOR, door_side + WALL / 2)
    middle = (bottom + top) / 2
    fill(OCCUPIED, right - 2.6, middle - 0.4, right - 1, middle + 0.4)


# A ring of corridors, with offices along the outer walls and around an unmapped courtyard.
room(FREE, 1, 1, 49, 29)
for x in range(1, 49, 6):
    office(x, x + 6, door_side=7, far_side=1)
    office(x, x + 6, door_side=23, far_side=29)
for x in (4, 11, 32, 39):
    office(x, x + 7, door_side=9.5, far_side=15)
    office(x, x + 7, door_side=20.5, far_side=15)
room(UNKNOWN, 18, 9.5, 29.5, 20.5)

folder = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
folder.mkdir(parents=True, exist_ok=True)
(folder / "office.pgm").write_bytes(f"P5\n{COLUMNS} {ROWS}\n255\n".encode() + pixels)
(folder / "office.yaml").write_text(YAML)
