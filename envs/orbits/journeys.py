"""The delta-v from one satellite's orbit to circling another."""

import math
from typing import NamedTuple

import numpy as np

from . import transfers
from .sky import Array, Satellite, angle, dot, unit


class Journey(NamedTuple):
    """Its parts, in m/s. Each is costed as a manoeuvre of its own."""

    plane: float
    height: float
    phasing: float
    entry: float  # onto the ellipse

    @property
    def total(self) -> float:
        return round(sum(self), 1)


def journey(vehicle: Satellite, goal: Satellite, second: float, orbits: int, km: float) -> Journey:
    """Leaving at a time, phasing for some orbits, and ending on the ellipse `km` from the goal."""
    own, theirs = _mean_orbit(vehicle, second), _mean_orbit(goal, second)
    across = dot(np.cross(own.position, theirs.position), theirs.normal)
    ahead = math.atan2(across, dot(own.position, theirs.position))
    tilt = math.radians(angle(own.normal, theirs.normal))
    reshape = float(np.linalg.norm(own.eccentricity - theirs.eccentricity))
    return Journey(
        1000 * transfers.plane_change(max(own.axis, theirs.axis), tilt),
        1000 * transfers.reshaping(own.axis, theirs.axis, reshape),
        1000 * transfers.phasing(theirs.axis, ahead, orbits),
        1000 * math.pi / goal.period * km,
    )


class _MeanOrbit(NamedTuple):
    position: Array
    axis: float
    normal: Array
    eccentricity: Array


def _mean_orbit(satellite: Satellite, second: float) -> _MeanOrbit:
    """SGP4's mean elements. The osculating ones swing by more than a transfer's worth."""
    position = satellite.position(np.array([second]))[0]
    model = satellite.model  # it holds the mean elements of the last time asked for
    node = np.array([math.cos(model.Om), math.sin(model.Om), 0])
    normal = unit(math.sin(model.im) * np.cross(node, [0, 0, 1]) + [0, 0, math.cos(model.im)])
    perigee = math.cos(model.om) * node + math.sin(model.om) * np.cross(normal, node)
    return _MeanOrbit(position, model.am * model.radiusearthkm, normal, model.em * perigee)
