"""Turns a recipe into a scenario: the base's rules, with tables that follow from the orbits."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from ..core import load_scenario
from ..files import InputError, validate
from ..proximity.game import Proximity
from ..proximity.geometry import MAX_CONJUNCTIONS, Conjunction
from ..proximity.scenario import Settings
from . import conjunctions, windows
from .catalogue import Catalogue
from .costs import price
from .elements import Elements
from .recipe import MAX_DAYS, Recipe
from .sky import DAY, Satellite, Sky
from .stations import Station, read_stations
from .windows import Looks

MAX_ECCENTRICITY = 0.05
QUICK_STATES = 4_000_000  # a few seconds of screening


class Built(NamedTuple):
    scenario: Settings
    notes: list[str]  # for whoever built it


def build(recipe: Recipe) -> Built:
    base = load_scenario(recipe.base)
    turns, turn_seconds = recipe.turns or base.turns, 60 * recipe.turn_minutes
    look_minutes = recipe.look_minutes or recipe.turn_minutes
    if turns * turn_seconds > MAX_DAYS * DAY:
        raise InputError(
            f"{turns} turns of {recipe.turn_minutes} minutes are more than the limit of "
            f"{MAX_DAYS} days. Shorten the game."
        )
    stations = read_stations(recipe.stations, recipe.mask)
    catalogue = Catalogue(recipe.elements, recipe.start)
    chosen = [catalogue.pick(wanted) for wanted in (*recipe.sentinels, *recipe.vehicles)]
    sky = Sky(recipe.start or _next_hour(max(e.epoch for e in chosen)), turns * turn_seconds)
    satellites = _fit_to_fly(recipe, chosen, sky)
    sentinels, vehicles = satellites[: len(recipe.sentinels)], satellites[len(recipe.sentinels) :]
    costs = price(recipe, sentinels, vehicles, base.red.fuel)

    looks = Looks(turns, turn_seconds, 60 * look_minutes)
    orbits = _orbits(looks, satellites, len(sentinels))
    telescopes = [_telescope(recipe, looks, sentinel) for sentinel in sentinels]
    radars = [_radar(recipe, looks, station, sentinels) for station in stations]
    events, notes = _screen(recipe, catalogue, sentinels, vehicles)

    data = base.model_dump()
    data |= {"name": recipe.name, "description": recipe.description, "turns": turns}
    data["blue"]["sentinels"] = [
        {"blind_turns": sorted(turn for turns in t["blind"].values() for turn in turns)}
        for t in telescopes
    ]
    data["blue"]["radar"] |= {
        "passes": sorted({turn for table, _ in radars for turn in table["passes"]}),
        "stations": [table for table, _ in radars],
    }
    spare = (name for n in count(7) if (name := f"NOMAD-{n}") not in base.red.vehicles)
    data["red"]["vehicles"] = [*base.red.vehicles, *islice(spare, 8)][: len(vehicles)]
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
            | {"in_view": _in_view(recipe, looks, stations, vehicle)}
            | {"shadow_m_s": [way.total for way in ways]}
            for vehicle, orbit, ways in zip(
                vehicles, orbits[len(sentinels) :], costs.journeys, strict=True
            )
        ],
        "radars": [site for _, site in radars],
        "conjunctions": events,
    }
    scenario = validate(Proximity, data, recipe.name)
    return Built(scenario, [*_remarks(recipe, scenario, sentinels), *notes])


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
                    f"Transfers are priced only for orbits of up to {MAX_ECCENTRICITY}."
                )
    if faults:
        raise InputError("\n".join(faults))
    return satellites


def _orbits(looks: Looks, satellites: Sequence[Satellite], sentinels: int) -> list[dict[str, Any]]:
    times = looks.times.ravel()
    watchers = [satellite.position(times) for satellite in satellites[:sentinels]]
    return [
        {
            "object": satellite.elements.title,
            "eclipsed": looks.mostly(windows.eclipsed(satellite, times)),
            "behind_earth": {
                f"SENTINEL-{k}": turns
                for k, watcher in enumerate(watchers, start=1)
                if (turns := looks.mostly(windows.behind_earth(position, watcher)))
            },
        }
        for satellite in satellites
        for position in [satellite.position(times)]
    ]


def _telescope(recipe: Recipe, looks: Looks, sentinel: Satellite) -> dict[str, Any]:
    obstacles = windows.obstacles(recipe, sentinel)
    closed = {
        cause: [(round(a), round(b)) for turn in looks.spans(condition) for a, b in turn]
        for cause, condition in obstacles.items()
    }
    return {
        "blind": windows.blind_turns(looks, obstacles, recipe.optical_share),
        "closed": {cause: spans for cause, spans in closed.items() if spans},
    }


def _radar(
    recipe: Recipe, looks: Looks, station: Station, sentinels: Sequence[Satellite]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A station's table for the rules, and its site for the geometry."""
    passes = [
        (turn, k, round(rises), round(sets))
        for k, sentinel in enumerate(sentinels, start=1)
        for turn, spans in enumerate(windows.radar_passes(looks, station, sentinel), start=1)
        for rises, sets in spans
        if sets - rises >= recipe.pass_seconds
    ]
    seen: dict[int, list[int]] = {}
    for turn, k in sorted({found[:2] for found in passes}):
        seen.setdefault(turn, []).append(k)
    site = {
        "name": station.name,
        "latitude": station.latitude,
        "longitude": station.longitude,
        "mask_degrees": station.mask_degrees,
        "passes": sorted((found[1:] for found in passes), key=lambda found: found[1]),
    }
    return {"name": station.name, "passes": seen}, site


def _in_view(
    recipe: Recipe, looks: Looks, stations: Sequence[Station], vehicle: Satellite
) -> dict[str, list[int]]:
    tables = (_radar(recipe, looks, station, [vehicle])[0] for station in stations)
    return {table["name"]: list(table["passes"]) for table in tables if table["passes"]}


def _screen(
    recipe: Recipe,
    catalogue: Catalogue,
    sentinels: Sequence[Satellite],
    vehicles: Sequence[Satellite],
) -> tuple[list[Conjunction], list[str]]:
    """Conjunctions with Red's vehicles and the rest of the catalogue, and what was left out."""
    sky, km, notes = sentinels[0].sky, recipe.conjunction_km, []
    if not km:
        return [], []
    chosen = {satellite.elements.number for satellite in (*sentinels, *vehicles)}
    rest = (Satellite(e, sky) for n, e in sorted(catalogue.objects.items()) if n not in chosen)
    near = [other for other in rest if conjunctions.within_reach(sentinels, other, km)]
    others = [other for other in near if abs(other.age) <= recipe.max_age_days * DAY]
    if stale := len(near) - len(others):
        notes.append(f"Not screened for conjunctions, for their old elements: {stale:,} objects.")
    states = len(others) * sky.seconds / conjunctions.STEP_SECONDS
    if states > QUICK_STATES and not recipe.screen_all:
        notes.append(
            f"Only Red's vehicles were screened for conjunctions. --screen-all adds the "
            f"{len(others):,} other objects at this height, and takes longer."
        )
        others = []
    found = conjunctions.conjunctions(sentinels, [*vehicles, *others], km)
    if len(found) > MAX_CONJUNCTIONS:
        notes.append(f"Of {len(found):,} conjunctions, the closest {MAX_CONJUNCTIONS} were kept.")
        closest = sorted(found, key=lambda event: event.miss_km)[:MAX_CONJUNCTIONS]
        found = [event for event in found if event in closest]
    return found, notes


def _remarks(recipe: Recipe, scenario: Settings, sentinels: Sequence[Satellite]) -> list[str]:
    """What is physically right, but may make a poor game."""
    remarks = [
        f"{station.name} never has a pass. Try another start, longer turns or a lower mask."
        for station in scenario.blue.radar.stations
        if not station.passes
    ]
    blind = [len(sentinel.blind_turns) for sentinel in scenario.blue.sentinels]
    remarks += [
        f"SENTINEL-{k} is blind on every turn. Try another start, or a lower --optical-share."
        for k, turns in enumerate(blind, start=1)
        if turns == scenario.turns
    ]
    if not any(blind):
        remarks.append("No SENTINEL is ever blind. A shorter --look-minutes makes windows matter.")
    phasing = max(s.period * recipe.orbits_to_phase(s.period) for s in sentinels) / 60
    if phasing > recipe.turn_minutes:
        remarks.append(f"Phasing is priced over {phasing:,.0f} minutes, which is more than a turn.")
    return remarks
