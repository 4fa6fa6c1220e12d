"""Red's orders, priced in delta-v and then in fuel."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..files import InputError
from ..proximity.geometry import DeltaV
from . import transfers
from .recipe import Recipe
from .sky import Array, Satellite, angle, dot, unit


class Journey(NamedTuple):
    """From a vehicle's own orbit to shadowing a SENTINEL, in m/s."""

    plane: float
    height: float
    phasing: float
    entry: float  # onto the ellipse

    @property
    def total(self) -> float:
        return round(sum(self), 1)


class Costs(NamedTuple):
    delta_v: DeltaV
    journeys: list[list[Journey]]  # by vehicle, then by SENTINEL

    def fuel(self, order: str) -> int:
        return _units(getattr(self.delta_v, order), self.delta_v.fuel_unit)


def price(
    recipe: Recipe, sentinels: Sequence[Satellite], vehicles: Sequence[Satellite], fuel: int
) -> Costs:
    """The rules have one cost for each order, so each is the dearest case."""
    turn = 60 * recipe.turn_minutes
    starts = np.arange(0, sentinels[0].sky.seconds, turn, dtype=float)
    journeys = [
        [max((journey(recipe, v, s, t) for t in starts), key=sum) for s in sentinels]
        for v in vehicles
    ]

    def hop(from_km: float, to_km: float) -> float:
        hops = (transfers.between_ellipses(s.period, from_km, to_km, turn) for s in sentinels)
        return round(1000 * max(hop.delta_v for hop in hops), 2)

    delta_v = DeltaV(
        fuel_unit=recipe.fuel_unit,
        shadow=max(way.total for ways in journeys for way in ways),
        close=hop(recipe.shadow_km, recipe.close_km),
        withdraw=hop(recipe.close_km, recipe.shadow_km),
    )
    size, close = recipe.fuel_unit, _units(delta_v.close, recipe.fuel_unit)
    beyond = [
        f"{vehicle.elements.where} could never get close to {sentinel.elements.title}. Joining it "
        f"takes {way.total:,.0f} m/s: {way.plane:,.0f} for the plane, {way.height:,.0f} for the "
        f"height and {way.phasing:,.0f} for phasing."
        for vehicle, ways in zip(vehicles, journeys, strict=True)
        for sentinel, way in zip(sentinels, ways, strict=True)
        if _units(way.total, size) + close > fuel
    ]
    if beyond:
        advice = (
            f"Red has {fuel} fuel units of {size:g} m/s, and needs {close} of them to go close. "
            "Choose objects in one plane, or allow longer for phasing with --turn-minutes or "
            "--phasing-orbits."
        )
        if fuel > 1:
            enough = math.ceil(max(delta_v.shadow / (fuel - 1), delta_v.close))
            advice += f" Otherwise --fuel-unit must be {enough} or more."
        raise InputError("\n".join([*beyond[:10], advice]))
    return Costs(delta_v, journeys)


def journey(recipe: Recipe, vehicle: Satellite, sentinel: Satellite, second: float) -> Journey:
    """Each part is priced as a manoeuvre of its own."""
    own, theirs = _mean_orbit(vehicle, second), _mean_orbit(sentinel, second)
    across = dot(np.cross(own.position, theirs.position), theirs.normal)
    ahead = math.atan2(across, dot(own.position, theirs.position))
    tilt = math.radians(angle(own.normal, theirs.normal))
    reshape = float(np.linalg.norm(own.eccentricity - theirs.eccentricity))
    orbits = recipe.orbits_to_phase(sentinel.period)
    return Journey(
        1000 * transfers.plane_change(max(own.axis, theirs.axis), tilt),
        1000 * transfers.reshaping(own.axis, theirs.axis, reshape),
        1000 * transfers.phasing(theirs.axis, ahead, orbits),
        1000 * math.pi / sentinel.period * recipe.shadow_km,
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


def _units(delta_v: float, size: float) -> int:
    return max(1, math.ceil(delta_v / size))
