"""What views show between them, as data for a picture of the orbits."""

import re
from collections.abc import Container
from typing import Any

from ...envs.core import Side
from ...envs.proximity.position import Blue
from ...envs.proximity.rules import swept
from ...envs.proximity.scenario import Settings
from ...envs.proximity.view import ProximityView


def vehicle_marks(scenario: Settings) -> dict[str, str]:
    """A character or two for each vehicle: the number that ends its name, or else a letter."""
    names = scenario.red.vehicles
    marks = [found[0] if (found := re.search(r"(?<!\d)\d\d?$", name)) else "" for name in names]
    distinct = all(marks) and len(set(marks)) == len(marks)
    return {name: marks[at] if distinct else chr(ord("A") + at) for at, name in enumerate(names)}


def plot(*views: ProximityView) -> dict[str, Any]:
    first = views[0]
    scenario, live = first.scenario, not (first.over or first.final_call)
    sentinels: dict[int, dict[str, Any]] = {
        k: {"number": k, "name": scenario.target_name(k), "blind": live and k not in first.in_sight}
        for k in scenario.sentinels
    }
    if live and scenario.blue.radar.stations:
        for k in first.swept:
            sentinels[k]["swept"] = True
    vehicles, budgets, marks = [], [], vehicle_marks(scenario)
    for view in views:
        own = view.own
        if isinstance(own, Blue):
            budgets.append(("blue", "ISR", own.isr, scenario.blue.isr))
            budgets.append(("blue", "Burns", own.burns, scenario.blue.burns))
            for k, track in view.tracks.items():
                sentinels[k]["track"] = track._asdict()
        else:
            budgets.append(("red", "Fuel", own.fuel, scenario.red.fuel))
            if own.target:
                sentinels[own.target]["target"] = True
            vehicles += [
                {"name": name, "range": place.range.name.lower(), "sentinel": place.sentinel}
                | {"mark": marks[name]}
                for name, place in zip(scenario.red.vehicles, own.places, strict=True)
            ]
    return {
        "red": scenario.label(Side.RED),
        "pass": live and first.turn in first.coming_passes,
        "sentinels": list(sentinels.values()),
        "vehicles": vehicles,
        "budgets": [dict(zip(("side", "name", "left", "start"), b, strict=True)) for b in budgets],
    }


def schedule(scenario: Settings, now: int | None) -> dict[str, Any]:
    """Each turn's radar passes and lines of sight and, with stations, what a sweep covers."""
    turns = range(1, scenario.turns + 1)
    stations = scenario.blue.radar.stations
    passes: list[tuple[str, Container[int]]] = [
        (each.name if "radar" in each.name.lower() else f"{each.name} radar", each.passes)
        for each in stations
    ]
    rows: list[tuple[str, list[bool], list[bool]]] = [
        (name, [turn in when for turn in turns], [])
        for name, when in passes or [("Radar pass", scenario.blue.radar.passes)]
    ]
    rows += [
        (
            scenario.target_name(k) + ("" if stations else " can look"),
            [turn not in sentinel.blind_turns for turn in turns],
            [k in swept(scenario, turn) for turn in turns] if stations else [],
        )
        for k, sentinel in zip(scenario.sentinels, scenario.blue.sentinels, strict=True)
    ]
    return {"now": now, "rows": rows}
