"""Worlds that are held out from tuning: no default is chosen by how it does on them."""

from typing import Any

import numpy as np
from goal_envs import Array, World, play
from gymnasium.spaces import Box, MultiDiscrete
from numpy.linalg import norm

__all__ = ["Drawbridge", "Ferry", "Plotter", "Skater", "Tongs", "Warehouse", "play"]


def toward(way: Array, stride: float) -> Array:
    """The action in [-1, 1] that covers most of `way`, where a full one covers `stride`."""
    return way / max(stride, float(np.abs(way).max()))


class Tongs(World):
    """Carry a cup across a bench, in centimetres, and leave it there. The first action closes
    the tongs, and the others move them in y and in x."""

    step_limit, radius, must_stay = 70, 3.0, True
    action_space = Box(-1, 1, (3,))
    corners = np.array([[100.0, 20.0], [150.0, 55.0]])
    stride, jaws = 2.5, 4.0

    def scatter(self) -> None:
        low, high = self.corners
        self.position, self.target, self.hand = self.np_random.uniform(low + 3, high - 3, (3, 2))
        self.opening, self.hand_speed = 1.0, np.zeros(2)

    def sense(self) -> Array:
        return np.hstack([self.position, self.opening, self.hand_speed, self.hand])

    def advance(self, action: Any) -> None:
        self.opening = float(np.clip(self.opening - action[0], 0, 1))
        hand = np.clip(self.hand + self.stride * action[:0:-1], *self.corners)
        self.hand_speed = hand - self.hand
        if self.opening < 0.4 and norm(self.hand - self.position) < self.jaws:
            self.position = self.position + self.hand_speed
        self.hand = hand

    def expert(self) -> Any:
        holding = norm(self.hand - self.position) < self.jaws
        way = self.target - self.position if holding else self.position - self.hand
        return np.hstack([1 if holding else -1, toward(way, self.stride)[::-1]])


class Ferry(World):
    """Meet a ship that crosses a strait and turns at its shores, in kilometres."""

    step_limit, radius = 120, 0.06
    action_space = Box(-20, 20, (2,))  # in kilometres an hour
    size = np.array([3.0, 1.5])
    hours = 0.002

    def scatter(self) -> None:
        self.position, self.target = self.np_random.uniform(0, self.size, (2, 2))
        self.velocity, self.drift = np.zeros(2), self.np_random.uniform(-7, 7, 2)

    def sense(self) -> Array:
        return np.hstack([self.velocity, self.position])

    def advance(self, action: Any) -> None:
        self.velocity = (self.velocity + action) / 2
        self.position = np.clip(self.position + self.hours * self.velocity, 0, self.size)
        ahead = self.target + self.hours * self.drift
        self.drift = np.where((ahead < 0) | (ahead > self.size), -self.drift, self.drift)
        self.target = self.target + self.hours * self.drift

    def expert(self) -> Any:
        return 20 * toward(self.target - self.position, 20 * self.hours)


class Plotter(World):
    """Three stepper motors, in millimetres. The first two have a fast and a slow speed."""

    step_limit, radius = 60, 7.0
    action_space = MultiDiscrete([5, 5, 3])
    moves = (np.array([-12, -4, 0, 4, 12]), np.array([-12, -4, 0, 4, 12]), np.array([-3, 0, 3]))
    size = np.array([300.0, 210.0, 45.0])

    def scatter(self) -> None:
        self.position, self.target = self.np_random.uniform(0, self.size, (2, 3))

    def advance(self, action: Any) -> None:
        move = [speeds[choice] for speeds, choice in zip(self.moves, action, strict=True)]
        self.position = np.clip(self.position + move, 0, self.size)

    def expert(self) -> Any:
        pairs = zip(self.moves, self.target - self.position, strict=True)
        return np.array([np.abs(speeds - way).argmin() for speeds, way in pairs])


class Drawbridge(World):
    """A moat runs across a yard, in feet. A plate on the near side lowers the bridge."""

    step_limit, radius = 250, 1.5
    action_space = Box(-1, 1, (2,))
    size, plate, bridge = np.array([40.0, 30.0]), np.array([35.0, 4.0]), np.array([10.0, 17.0])

    def scatter(self) -> None:
        self.position = self.np_random.uniform([1, 1], [28, 14])
        self.target = self.np_random.uniform([1, 20], [39, 29])
        self.lowered = False

    def sense(self) -> Array:
        return np.hstack([1 if self.lowered else -1, self.position])

    def advance(self, action: Any) -> None:
        after = np.clip(self.position + 0.9 * action, 0, self.size)
        aside, across = np.abs(after - self.bridge)
        if across > 1.5 or (self.lowered and aside < 4):
            self.position = after
        self.lowered |= bool(norm(self.position - self.plate) < 3.5)

    def expert(self) -> Any:
        aside, across = self.position - self.bridge
        beyond = self.bridge + np.array([0, 3 if abs(aside) < 1 else -3])
        waypoint = self.plate if not self.lowered else self.target if across > 2 else beyond
        return toward(waypoint - self.position, 0.9)


class Warehouse(World):
    """A cart drives round a rack, in decimetres. Its place stands among 320 readings that do not
    matter: some flicker, and some drift slowly."""

    step_limit, radius = 150, 5.0
    action_space = Box(-1, 1, (2,))
    size = np.array([160.0, 120.0])

    def scatter(self) -> None:
        self.position, self.target = self._in_an_aisle(), self._in_an_aisle()
        self.drifting = self.np_random.normal(20, 3, 120)

    def _in_an_aisle(self) -> Array:
        bottom = self.np_random.choice([5, 75])
        return self.np_random.uniform([5, bottom], [155, bottom + 40])

    def sense(self) -> Array:
        return np.hstack([self.np_random.uniform(0, 5, 200), self.position, self.drifting])

    def advance(self, action: Any) -> None:
        self.drifting = self.drifting + self.np_random.normal(0, 0.1, self.drifting.shape)
        after = np.clip(self.position + 3.5 * action, 0, self.size)
        if after[0] < 45 or abs(after[1] - 60) > 6:
            self.position = after

    def expert(self) -> Any:
        side = np.sign(self.target[1] - 60)
        if side * (self.position[1] - 60) > 10:
            return toward(self.target - self.position, 3.5)
        return np.array([-1, 0] if self.position[0] > 40 else [0, side])


class Skater(World):
    """Glide across a pond, in metres. The hole in its middle ends the episode."""

    step_limit, radius = 160, 1.2
    action_space = Box(-3, 3, (2,))  # in metres a second squared
    shore, hole, seconds = 15.0, 5.0, 0.2

    def scatter(self) -> None:
        places = self.np_random.uniform(8, 13, 2) * np.exp(2j * np.pi * self.np_random.random(2))
        self.position, self.target = np.column_stack([places.real, places.imag])
        self.velocity = np.zeros(2)

    def sense(self) -> Array:
        return np.hstack([self.position, self.velocity])

    def advance(self, action: Any) -> None:
        self.velocity = 0.95 * self.velocity + self.seconds * action
        glided = self.position + self.seconds * self.velocity
        self.position = np.clip(glided, -self.shore, self.shore)

    def wrecked(self) -> bool:
        return bool(norm(self.position) < self.hole)

    def expert(self) -> Any:
        here, there = complex(*self.position), complex(*self.target)
        turn = np.clip(np.angle(there / here), -0.4, 0.4)
        way = abs(there) * np.exp(1j * (np.angle(here) + turn)) - here
        return 2 * (np.array([way.real, way.imag]) - self.velocity)
