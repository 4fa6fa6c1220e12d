"""Red's orders, costed in delta-v and then in fuel."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...files import InputError
from ...orbits import transfers
from ...orbits.journeys import Journey, journey
from ...orbits.recipe import Recipe
from ...orbits.sky import Satellite
from ..geometry import DeltaV
from ..scenario import RedForce


class Costs(NamedTuple):
    delta_v: DeltaV
    journeys: list[list[Journey]]  # by vehicle, then by SENTINEL

    def fuel(self, order: str) -> int:
        return _units(getattr(self.delta_v, order), self.delta_v.fuel_unit)


def manoeuvre_costs(
    recipe: Recipe, sentinels: Sequence[Satellite], vehicles: Sequence[Satellite], red: RedForce
) -> Costs:
    """The rules have one cost for each order, so each is the dearest case."""
    _check_range(recipe, sentinels)
    turn, fuel = 60 * recipe.turn_minutes, red.fuel
    starts = np.arange(0, sentinels[0].sky.seconds, turn, dtype=float)

    def dearest(vehicle: Satellite, sentinel: Satellite) -> Journey:
        orbits = recipe.orbits_to_phase(sentinel.period)
        ways = (journey(vehicle, sentinel, t, orbits, recipe.shadow_km) for t in starts)
        return max(ways, key=sum)

    def hop(from_km: float, to_km: float) -> float:
        hops = (transfers.between_ellipses(s.period, from_km, to_km, turn) for s in sentinels)
        return round(1000 * max(hop.delta_v for hop in hops), 2)

    journeys = [[dearest(vehicle, sentinel) for sentinel in sentinels] for vehicle in vehicles]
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
            f"{red.name or 'Red'} has {fuel} fuel units of {size:g} m/s, and needs {close} of them "
            "to go close. Choose objects in one plane, or allow longer for phasing with "
            "--turn-minutes or --phasing-orbits."
        )
        if fuel > 1:
            enough = math.ceil(max(delta_v.shadow / (fuel - 1), delta_v.close))
            advice += f" Otherwise --fuel-unit must be {enough} or more."
        raise InputError("\n".join([*beyond[:10], advice]))
    return Costs(delta_v, journeys)


def _check_range(recipe: Recipe, sentinels: Sequence[Satellite]) -> None:
    lowest = min(sentinels, key=lambda sentinel: sentinel.period)
    limit = math.floor(10 * transfers.linear_km(lowest.period)) / 10
    if recipe.shadow_km > limit:
        raise InputError(
            f"{lowest.elements.where} is too low to be shadowed from {recipe.shadow_km:g} km: a "
            f"transfer from there would miss by over 1%. Give --shadow-km {limit:g} or less, or "
            "choose higher orbits."
        )


def _units(delta_v: float, size: float) -> int:
    return max(1, math.ceil(delta_v / size))
