"""When ground stations and telescopes can see. The sensors look in the last part of each turn."""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from .sky import Array, Satellite, above_limb, angle, clearance, unit
from .stations import Station
from .transfers import circling

STEP_SECONDS = 10  # a shorter window may be missed
HALVINGS = 8  # which place each edge to 0.02 s

Truth = NDArray[np.bool_]
Condition = Callable[[Array], Truth]
Span = tuple[float, float]
Obstacle = Literal["eclipse", "earth", "sun", "lighting"]


class Telescope(NamedTuple):
    """One that rides on a satellite, and watches a point on the ellipse around it."""

    aim: Literal["behind", "circling"]
    sun_exclusion: float  # degrees, as are the rest
    earth_exclusion: float
    max_phase: float


class Looks:
    """The times at which the sensors look, a row for each turn."""

    def __init__(self, turns: int, turn_seconds: float, look_seconds: float) -> None:
        within = np.linspace(-look_seconds, 0, math.ceil(look_seconds / STEP_SECONDS) + 1)
        self.times = turn_seconds * np.arange(1, turns + 1)[:, None] + within

    def shares(self, holds: Truth) -> Array:
        """The part of each turn's look for which something holds, given it at every time."""
        return holds.reshape(self.times.shape).mean(axis=1)

    def mostly(self, holds: Truth) -> list[int]:
        return [int(row) + 1 for row in np.flatnonzero(self.shares(holds) >= 0.5)]

    def spans(self, condition: Condition) -> list[list[Span]]:
        """For each turn, from when to when a condition holds."""
        holds = condition(self.times.ravel()).reshape(self.times.shape)
        rows, columns = np.nonzero(holds[:, 1:] != holds[:, :-1])
        before, after = self.times[rows, columns], self.times[rows, columns + 1]
        for _ in range(HALVINGS if len(rows) else 0):
            middle = (before + after) / 2
            same = condition(middle) == holds[rows, columns]
            before, after = np.where(same, middle, before), np.where(same, after, middle)
        changes, spans = (before + after) / 2, []
        for row, times in enumerate(self.times):
            first, last = times[:1][holds[row, :1]], times[-1:][holds[row, -1:]]
            edges = np.concatenate([first, changes[rows == row], last]).tolist()
            spans.append(list(zip(edges[::2], edges[1::2], strict=True)))
        return spans


def passes(looks: Looks, station: Station, satellite: Satellite) -> list[list[Span]]:
    """Above the mask, at any range. No mask is below the horizon, where the Earth would be."""

    def up(seconds: Array) -> Truth:
        elevation = satellite.sky.elevation(station, satellite.position(seconds), seconds)
        return elevation >= station.mask_degrees

    return looks.spans(up)


def eclipsed(satellite: Satellite, seconds: Array) -> Truth:
    """Whether the Earth covers the Sun's centre."""
    return above_limb(satellite.position(seconds), satellite.sky.sun(seconds)) < 0


def behind_earth(positions: Array, others: Array) -> Truth:
    return clearance(positions, others) < 0


def obstacles(telescope: Telescope, satellite: Satellite) -> dict[Obstacle, Condition]:
    """What can keep a satellite's telescope from seeing the point that it aims at.

    The point is taken to be lit as the satellite is. Within `transfers.linear_km` the two are at
    most 0.07 degrees of orbit apart, so at GEO they enter the Earth's shadow within 18 s.
    """

    def holds(cause: Obstacle, seconds: Array) -> Truth:
        if cause == "eclipse":
            return eclipsed(satellite, seconds)
        position, velocity = satellite.state(seconds)
        up = unit(position)
        ahead = np.cross(unit(np.cross(position, velocity)), up)
        follows = telescope.aim == "circling"
        phase = satellite.from_node(seconds) if follows else np.zeros_like(seconds)
        offset = circling(math.tau / satellite.period, 1, phase)
        sight = offset[:, :1] * up + offset[:, 1:2] * ahead
        if cause == "earth":
            return above_limb(position, sight) < telescope.earth_exclusion
        from_sun = angle(sight, satellite.sky.sun(seconds))
        if cause == "sun":
            return from_sun < telescope.sun_exclusion
        return (180 - from_sun > telescope.max_phase) & (from_sun >= telescope.sun_exclusion)

    return {cause: partial(holds, cause) for cause in get_args(Obstacle)}


def blind_turns(
    looks: Looks, conditions: dict[Obstacle, Condition], needed_share: float
) -> dict[Obstacle, list[int]]:
    """The turns with too little open window, each under the cause that lasts longest."""
    closed = {cause: condition(looks.times.ravel()) for cause, condition in conditions.items()}
    open_share = looks.shares(~np.logical_or.reduce(list(closed.values())))
    shares = {cause: looks.shares(holds) for cause, holds in closed.items()}
    blind: dict[Obstacle, list[int]] = {cause: [] for cause in closed}
    for row in np.flatnonzero(open_share < needed_share):
        blind[max(shares, key=lambda c: shares[c][row])].append(int(row) + 1)
    return {cause: turns for cause, turns in blind.items() if turns}
