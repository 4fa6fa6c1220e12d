"""What views show between them, as data for a picture of the orbits."""

from typing import Any

from ...envs import View
from ...envs.describe import story
from ...envs.position import Blue


def plot(*views: View) -> dict[str, Any]:
    first = views[0]
    scenario, live = first.scenario, not (first.over or first.final_call)
    sentinels: dict[int, dict[str, Any]] = {
        k: {"number": k, "blind": live and k not in first.in_sight} for k in scenario.sentinels
    }
    vehicles, budgets = [], []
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
                for name, place in zip(scenario.red.vehicles, own.places, strict=True)
            ]
    return {
        "pass": live and first.turn in first.coming_passes,
        "sentinels": list(sentinels.values()),
        "vehicles": vehicles,
        "budgets": [dict(zip(("side", "name", "left", "start"), b, strict=True)) for b in budgets],
    }


def schedule(view: View) -> dict[str, Any]:
    """Each turn's radar pass and lines of sight."""
    scenario, turns = view.scenario, range(1, view.scenario.turns + 1)
    rows = [("Radar pass", [turn in scenario.blue.radar.passes for turn in turns])]
    rows += [
        (f"SENTINEL-{k} can look", [turn not in sentinel.blind_turns for turn in turns])
        for k, sentinel in zip(scenario.sentinels, scenario.blue.sentinels, strict=True)
    ]
    return {"now": None if view.over else view.turn, "rows": rows}


def log(view: View) -> list[tuple[str, list[str]]]:
    return [
        ("Final call" if turn > view.scenario.turns else f"Turn {turn}", lines)
        for turn, lines in story(view)
    ]
