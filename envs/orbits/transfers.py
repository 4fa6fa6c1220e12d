"""What manoeuvres cost. Lengths are in km, times in seconds and speeds in km/s.

Near a satellite, motion follows the Clohessy-Wiltshire equations in its Hill frame. A state is
(x, y, x', y'), with x away from the Earth and y ahead. They are linear, and fail over thousands
of kilometres, so the way to a satellite follows Kepler's laws.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
MU = 398_600.8  # km³/s², as SGP4 has it
LOWEST_KM = 6378.137 + 150  # the lowest perigee of a phasing orbit
# The linear equations leave out terms in (range / radius)², so a hop misses its mark by up to
# 7.9 × range / radius of the range. Within this share of the radius, that is under 1%.
LINEAR_SHARE = 1 / 800


def linear_km(period: float) -> float:
    """The greatest range for a hop: 8.7 km at a height of 550 km, and 52.7 km at GEO."""
    return LINEAR_SHARE * math.cbrt(MU * (period / math.tau) ** 2)


def drift(motion: float, seconds: float) -> Array:
    """The matrix that carries a state on by some time. `motion` is in radians a second."""
    n, turned = motion, motion * seconds
    s, c = math.sin(turned), math.cos(turned)
    return np.array(
        [
            [4 - 3 * c, 0, s / n, 2 * (1 - c) / n],
            [6 * (s - turned), 1, 2 * (c - 1) / n, (4 * s - 3 * turned) / n],
            [3 * n * s, 0, c, 2 * s],
            [6 * n * (c - 1), 0, -2 * s, 4 * c - 3],
        ]
    )


def circling(motion: float, km: float, phase: ArrayLike) -> Array:
    """The state on the ellipse that circles a satellite for no fuel, `km` behind at phase 0."""
    s, c = np.sin(phase), np.cos(phase)
    return km * np.stack([-s / 2, -c, -motion * c / 2, motion * s], axis=-1)


class Hop(NamedTuple):
    """Two burns, and the coast between them."""

    start: Array  # the state before the first
    first: Array
    seconds: float
    second: Array

    @property
    def delta_v(self) -> float:
        return float(np.linalg.norm(self.first) + np.linalg.norm(self.second))

    @property
    def departure(self) -> Array:
        return self.start + np.concatenate([[0, 0], self.first])


def hop(motion: float, start: Array, end: Array, seconds: float) -> Hop:
    """From one state to another in a given time, of less than an orbit."""
    matrix = drift(motion, seconds)
    velocity = np.linalg.solve(matrix[:2, 2:], end[:2] - matrix[:2, :2] @ start[:2])
    arrival = matrix @ np.concatenate([start[:2], velocity])
    return Hop(start, velocity - start[2:], seconds, end[2:] - arrival[2:])


def between_ellipses(period: float, from_km: float, to_km: float, turn_seconds: float) -> Hop:
    """In half an orbit, or in a turn if that is shorter."""
    motion, seconds = math.tau / period, min(period / 2, turn_seconds)
    end = circling(motion, to_km, motion * seconds)
    return hop(motion, circling(motion, from_km, 0.0), end, seconds)


def speed(radius: float, axis: float) -> float:
    """At a radius, on an orbit with this semi-major axis."""
    return math.sqrt(MU * (2 / radius - 1 / axis))


def phasing_burn(radius: float, ahead: float, orbits: int) -> float:
    """The burn along the track that meets, after some orbits, a point `ahead` radians ahead.

    An equal and opposite burn stops there. It is infinite if the way lies through the air.
    """
    axis = radius * (1 - ahead / (math.tau * orbits)) ** (2 / 3)
    if ahead > 0 and 2 * axis - radius < LOWEST_KM:
        return math.inf
    return speed(radius, axis) - speed(radius, radius)


def phasing(radius: float, ahead: float, orbits: int) -> float:
    """Both burns, by the cheaper of catching up and dropping back."""
    ahead %= math.tau
    return 2 * min(abs(phasing_burn(radius, way, orbits)) for way in (ahead, ahead - math.tau))


def hohmann_burns(start: float, end: float) -> tuple[float, float]:
    """Along the track, half an orbit apart, between circles of two radii."""
    axis = (start + end) / 2
    return speed(start, axis) - speed(start, start), speed(end, end) - speed(end, axis)


def plane_change(radius: float, radians: float) -> float:
    return 2 * speed(radius, radius) * math.sin(radians / 2)


def reshaping(start: float, end: float, eccentricity: float) -> float:
    """Between orbits with two semi-major axes, whose eccentricity vectors differ by so much.

    The same two burns change both, so the larger need sets the cost.
    """
    return max(sum(map(abs, hohmann_burns(start, end))), speed(end, end) * eccentricity / 2)
