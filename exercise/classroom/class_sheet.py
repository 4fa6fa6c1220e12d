"""All that the instructor's page is sent. It may be on a projector, so it shows no hidden move."""

from typing import Any

from ...envs import Scenario, Side
from ..command import asset_names
from ..history import HUMAN
from .grades import occupant
from .links import STAFF
from .oversight import oversight
from .room import Classroom
from .table import Table


def game_line(table: Table) -> dict[str, Any]:
    history, (stage, side) = table.history, table.awaited
    return {
        "id": table.id,
        "number": table.arrangement.number,
        "scenario": history.scenario.name,
        "turn": history.state.position.turn,
        "turns": history.scenario.turns,
        "stage": stage,
        "awaited": None if side is None else side.key,
        "paused": table.arrangement.paused,
        "who": {side.key: occupant(history, side) for side in Side},
        "result": history.state.returns[Side.RED] if history.state.over else None,
    }


def model_line(room: Classroom) -> dict[str, Any]:
    models = room.models
    return {"state": models.state, "detail": models.detail, "queue": len(models.lane)}


def class_sheet(room: Classroom) -> dict[str, Any]:
    tables = list(room.tables.values())
    return {
        "name": room.folder.name,
        "model": model_line(room),
        "links": {role: room.links.staff(role) for role in STAFF},
        "scenarios": {name: s.description for name, s in room.forces.scenarios.items()},
        "assets": {name: _assets(s) for name, s in room.forces.scenarios.items()},
        "agents": room.forces.agents,
        "usual": room.forces.usual,
        "games": [_game(room, table) for table in tables],
        "held": sum(map(_held, tables)),
        "unreadable": room.unreadable,
        "oversight": oversight(table.history for table in tables),
    }


def _game(room: Classroom, table: Table) -> dict[str, Any]:
    with table.lock:
        history, arrangement = table.history, table.arrangement
        line = game_line(table)
        if line["stage"] != "over":  # any other stage would show that a side is using words
            mover = history.state.mover
            line |= {"stage": "move", "awaited": None if mover is None else mover.key}
        return line | {
            "deadline": arrangement.deadline,
            "drill": arrangement.drill,
            "problem": table.problem,
            "assets": _assets(history.scenario),
            "seats": {
                side.key: {
                    "students": arrangement.students[side],
                    "agent": None if history.seats[side] == HUMAN else history.seats[side],
                    "command": (shared := history.chain.commands.get(side)) and shared.model_dump(),
                    "link": room.link(table, side),
                }
                for side in Side
            },
        }


def _assets(scenario: Scenario) -> dict[str, tuple[str, ...]]:
    return {side.key: asset_names(scenario, side) for side in Side}


def _held(table: Table) -> bool:
    with table.lock:
        return table.awaited[0] == "umpire"
