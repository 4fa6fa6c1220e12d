"""All that the instructor's page is sent. It may be on a projector, so it shows no hidden move."""

from functools import partial
from typing import Any

from ...envs.core import Scenario, Side
from ..command import asset_names
from ..record.cases import HUMAN
from .grades import occupant
from .links import STAFF
from .oversight import oversight
from .room import Classroom
from .spreadsheet import as_text
from .table import Table


def game_line(table: Table) -> dict[str, Any]:
    return table.known("line", partial(_line, table))


def _line(table: Table) -> dict[str, Any]:
    history, (stage, side) = table.history, table.awaited
    return {
        "id": table.id,
        "number": table.arrangement.number,
        "scenario": history.scenario.name,
        "turn": history.state.position.turn,
        "turns": history.scenario.turns,
        "stage": stage,
        "awaited": None if side is None else side.key,
        "paused": table.arrangement.stopped,
        "who": {side.key: occupant(history, side) for side in Side},
        "result": history.state.returns[Side.RED] if history.finished else None,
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
        "games": [table.known("class", partial(_game, room, table)) for table in tables],
        "held": sum(game_line(table)["stage"] == "umpire" for table in tables),
        "unreadable": room.unreadable,
        "oversight": oversight(table.history for table in tables),
    }


def _game(room: Classroom, table: Table) -> dict[str, Any]:
    history, arrangement, line = table.history, table.arrangement, game_line(table)
    if line["stage"] != "over":  # any other stage would show that a side is using words
        state = history.seen_by(None).state
        mover = line["awaited"] if state.mover is None else state.mover.key
        line = line | {"stage": "move", "awaited": mover, "turn": state.position.turn}
    return line | {
        "deadline": arrangement.deadline,
        "clock": "stopped" if not table.clock_started else "deserted" if table.deserted else "on",
        "drill": arrangement.drill,
        "class_paused": arrangement.class_paused,
        "covered": table.covered,
        "problem": table.problem,
        "assets": _assets(history.scenario),
        "seats": {side.key: _seat(room, table, side) for side in Side},
    }


def _seat(room: Classroom, table: Table, side: Side) -> dict[str, Any]:
    history, command = table.history, table.history.shares.get(side)
    students = [room.register.look_up(table.id, side, s) for s in table.arrangement.seated(side)]
    return {
        "students": [str(student) for student in students],
        "cells": [[as_text(cell) for cell in (s.name, s.id, s.email)] for s in students],
        "agent": None if history.seats[side] == HUMAN else history.seats[side],
        "command": command and command.model_dump(),
        "link": room.link(table, side),
    }


def _assets(scenario: Scenario) -> dict[str, tuple[str, ...]]:
    return {side.key: asset_names(scenario, side) for side in Side}
