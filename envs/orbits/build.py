"""Turns a recipe into a scenario: the base's rules, with windows and costs from the orbits."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from ..core import load_scenario
from ..files import InputError, Section, validate
from ..proximity.game import Proximity
from ..proximity.orbits import sensors
from ..proximity.orbits.costs import manoeuvre_costs
from ..proximity.orbits.report import remarks
from ..proximity.orbits.screening import screen
from ..proximity.scenario import BlueForce, RedForce, Sentinel
from .element_files import ElementFiles
from .elements import Elements
from .recipe import MAX_DAYS, Recipe
from .sky import DAY, Satellite, Sky
from .stations import read_stations
from .windows import Looks

MAX_ECCENTRICITY = 0.05


class Built(NamedTuple):
    scenario: Proximity
    notes: list[str]  # for whoever built it


def build(recipe: Recipe) -> Built:
    base = load_proximity(recipe.base)
    blue, red = _forces(recipe, base)
    turns, turn_seconds = recipe.turns or base.turns, 60 * recipe.turn_minutes
    look_minutes = recipe.look_minutes or recipe.turn_minutes
    if turns * turn_seconds > MAX_DAYS * DAY:
        raise InputError(
            f"{turns} turns of {recipe.turn_minutes} minutes are more than the limit of "
            f"{MAX_DAYS} days. Shorten the game."
        )
    stations = read_stations(recipe.stations, recipe.mask)
    files = ElementFiles(recipe.elements, recipe.start)
    chosen = [files.pick(wanted) for wanted in (*recipe.sentinels, *recipe.vehicles)]
    sky = Sky(recipe.start or _next_hour(max(e.epoch for e in chosen)), turns * turn_seconds)
    satellites = _fit_to_fly(recipe, chosen, sky)
    sentinels, vehicles = satellites[: len(recipe.sentinels)], satellites[len(recipe.sentinels) :]
    costs = manoeuvre_costs(recipe, sentinels, vehicles, red)

    looks = Looks(turns, turn_seconds, 60 * look_minutes)
    orbits = sensors.cover(looks, satellites, len(sentinels))
    telescopes = [sensors.telescope(recipe, looks, sentinel) for sentinel in sentinels]
    radars = [sensors.radar(recipe, looks, station, sentinels) for station in stations]
    events, notes = screen(recipe, files, sentinels, vehicles)

    data = base.model_dump() | {"blue": blue.model_dump(), "red": red.model_dump()}
    data |= {"name": recipe.name, "description": recipe.description, "turns": turns}
    for sentinel, telescope in zip(data["blue"]["sentinels"], telescopes, strict=True):
        sentinel["blind_turns"] = sorted(chain(*telescope["blind"].values()))
    data["blue"]["radar"] |= {
        "passes": sorted({turn for station, _ in radars for turn in station["passes"]}),
        "stations": [station for station, _ in radars],
    }
    for order in ("shadow", "close", "withdraw"):
        data["red"][order]["cost"] = costs.fuel(order)
    data["geometry"] = {
        "start": f"{sky.start:%Y-%m-%dT%H:%M:%SZ}",
        "turns": turns,
        "turn_minutes": recipe.turn_minutes,
        "look_minutes": look_minutes,
        "period_minutes": round(min(sentinel.period for sentinel in sentinels) / 60, 2),
        "shadow_km": recipe.shadow_km,
        "close_km": recipe.close_km,
        "delta_v_m_s": costs.delta_v,
        "sentinels": [a | b for a, b in zip(orbits, telescopes, strict=False)],
        "vehicles": [
            orbit
            | {"in_view": sensors.in_view(recipe, looks, stations, vehicle)}
            | {"shadow_m_s": [way.total for way in ways]}
            for vehicle, orbit, ways in zip(
                vehicles, orbits[len(sentinels) :], costs.journeys, strict=True
            )
        ],
        "radars": [site for _, site in radars],
        "conjunctions": events,
    }
    scenario = validate(Proximity, data, recipe.name).reworded_from(base)
    return Built(scenario, [*remarks(recipe, scenario, sentinels), *notes])


def load_proximity(source: str) -> Proximity:
    if not isinstance(scenario := load_scenario(source), Proximity):
        raise InputError(
            f"{source}: this is a scenario of the game {scenario.game}. Only the proximity game's "
            "are built from orbits and drawn. Give one of those, such as campaign."
        )
    return scenario


def _forces(recipe: Recipe, base: Proximity) -> tuple[BlueForce, RedForce]:
    """The base's, with a satellite or a vehicle for each object, under the recipe's names."""

    def given(parts: Sequence[Section], place: int = 0) -> dict[str, Any]:
        return parts[place].model_dump(exclude_unset=True) if place < len(parts) else {}

    sentinels = tuple(
        Sentinel(**given(base.blue.sentinels, k) | given(recipe.blue.sentinels, k))
        for k in range(len(recipe.sentinels))
    )
    named = (*recipe.red.vehicles, *base.red.vehicles[len(recipe.red.vehicles) :])
    spare = (name for n in count(7) if (name := f"NOMAD-{n}") not in named)
    vehicles = tuple(islice(chain(named, spare), len(recipe.vehicles)))
    return (
        base.blue.model_copy(update=given([recipe.blue]) | {"sentinels": sentinels}),
        base.red.model_copy(update=given([recipe.red]) | {"vehicles": vehicles}),
    )


def _next_hour(time: datetime) -> datetime:
    return time.replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)


def _fit_to_fly(recipe: Recipe, chosen: Sequence[Elements], sky: Sky) -> list[Satellite]:
    satellites, faults = [Satellite(elements, sky) for elements in chosen], []
    for place, satellite in enumerate(satellites):
        elements, days = satellite.elements, satellite.age / DAY
        if elements in chosen[:place]:
            faults.append(f"{elements.where} is chosen twice. Give each part its own object.")
        elif abs(days) > recipe.max_age_days:
            faults.append(
                f"{elements.where} has elements of {elements.epoch:%Y-%m-%d}, {abs(days):,.1f} "
                f"days {'before' if days > 0 else 'after'} the start, and the limit is "
                f"{recipe.max_age_days:g}. Move --start, get other elements, or raise "
                "--max-age-days."
            )
        else:
            # From the epoch on, since SGP4 can bring a decayed object back up.
            try:
                satellite.state(np.arange(min(0, -satellite.age), sky.seconds, 300.0))
            except InputError as error:
                faults.append(str(error))
                continue
            if satellite.model.ecco > MAX_ECCENTRICITY:
                faults.append(
                    f"{elements.where} has an eccentricity of {satellite.model.ecco:.3f}. "
                    f"Transfers are costed only for orbits of up to {MAX_ECCENTRICITY}."
                )
    if faults:
        raise InputError("\n".join(faults))
    return satellites
