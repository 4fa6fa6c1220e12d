"""Before version 4, a record had this game's own words for a target and for a manner."""

from collections.abc import Iterator
from typing import Any

from ...envs.proximity.orders import ECM

_WITH_MOVES = frozenset(
    {"text", "proposal", "ruling", "decision", "move", "review", "directive", "offer", "plant"}
)


def upgraded(entry: dict[str, Any]) -> dict[str, Any]:
    return dict(_renamed(entry)) if entry["type"] in _WITH_MOVES else entry


def _renamed(fields: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        if key == "sentinel":
            yield "target", value
        elif key == "ecm":
            yield "manner", ECM * bool(value)
        elif key in ("order", "needs") and isinstance(value, list):
            yield key, [*value[:2], ECM * bool(value[2])]
        else:
            yield key, dict(_renamed(value)) if isinstance(value, dict) else value
