"""What Blue's telescopes and radars can see, as the data of a scenario and its geometry."""

from collections.abc import Sequence
from typing import Any

from ...orbits import windows
from ...orbits.recipe import Recipe
from ...orbits.sky import Satellite
from ...orbits.stations import Station
from ...orbits.windows import Looks, Telescope


def cover(looks: Looks, satellites: Sequence[Satellite], sentinels: int) -> list[dict[str, Any]]:
    """When each object is in eclipse, or behind the Earth from the first `sentinels` of them."""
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


def telescope(recipe: Recipe, looks: Looks, sentinel: Satellite) -> dict[str, Any]:
    limits = Telescope(recipe.aim, recipe.sun_exclusion, recipe.earth_exclusion, recipe.max_phase)
    obstacles = windows.obstacles(limits, sentinel)
    closed = {
        cause: [(round(a), round(b)) for turn in looks.spans(condition) for a, b in turn]
        for cause, condition in obstacles.items()
    }
    return {
        "blind": windows.blind_turns(looks, obstacles, recipe.optical_share),
        "closed": {cause: spans for cause, spans in closed.items() if spans},
    }


def radar(
    recipe: Recipe, looks: Looks, station: Station, sentinels: Sequence[Satellite]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A station's turns for the rules, and its site for the geometry."""
    passes = [
        (turn, k, round(rises), round(sets))
        for k, sentinel in enumerate(sentinels, start=1)
        for turn, spans in enumerate(windows.passes(looks, station, sentinel), start=1)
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


def in_view(
    recipe: Recipe, looks: Looks, stations: Sequence[Station], vehicle: Satellite
) -> dict[str, list[int]]:
    seen = (radar(recipe, looks, station, [vehicle])[0] for station in stations)
    return {each["name"]: list(each["passes"]) for each in seen if each["passes"]}
