"""The review's charts: where Red was, beside where Blue looked and what it should have believed."""

from collections.abc import Sequence
from typing import Any

from ...envs.core import Side
from ...envs.describe import turn_label
from ...envs.proximity.position import LURKING, Place, Range
from ...envs.proximity.scenario import settings_of
from ..record.history import History
from ..review.costs import Decision
from .plot import vehicle_marks
from .searches import scenes


def belief_chart(history: History, decisions: Sequence[Decision | None]) -> dict[str, Any]:
    """Where Red's first vehicle was at each of Blue's turns, and where Blue should have thought."""
    scenario = settings_of(history)
    vehicle, shown = scenario.red.vehicles[0], scenario.names.shown
    ranges = (Range.SHADOWING, Range.CLOSE)
    places = [LURKING, *(Place(r, k) for k in scenario.sentinels for r in ranges)]
    columns = [
        (
            played.before.position,
            decision.explanation.beliefs.get(f"{vehicle} is") if decision else None,
        )
        for played, decision in zip(history.moves, decisions, strict=True)
        if played.side is Side.BLUE and played.before.position.slot == 0
    ]
    return {
        "vehicle": vehicle,
        "columns": [turn_label(scenario, position.turn) for position, _ in columns],
        "rows": [
            {
                "place": shown(str(place)),
                "cells": [
                    {
                        "belief": belief.get(shown(str(place)), 0.0) if belief else None,
                        "true": position.red.places[0] == place,
                    }
                    for position, belief in columns
                ],
            }
            for place in places
        ],
    }


def search_chart(history: History) -> dict[str, Any]:
    """Each SENTINEL's company, turn by turn, beside Blue's searches. Vehicles go by a mark."""
    scenario = settings_of(history)
    names, rows = scenario.red.vehicles, scenes(history)
    marks = vehicle_marks(scenario)
    return {
        "turns": list(rows[1]),
        "key": ", ".join(f"{marks[name]} is {name}" for name in names),
        "rows": [
            {
                "name": scenario.target_name(k),
                "target": k == history.state.position.red.target,
                "cells": [
                    {
                        "near": [(marks[name], at.name.lower()) for name, at in scene.near.items()],
                        "look": "contact" if scene.contact else "clear" if scene.searched else "",
                    }
                    for scene in row.values()
                ],
            }
            for k, row in rows.items()
        ],
    }
