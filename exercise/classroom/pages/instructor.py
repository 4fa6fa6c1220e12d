"""All that the instructor's page is sent. It may be on a projector, so it shows no hidden move."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from ....envs.core import Scenario, Side
from ...record.cases import HUMAN
from ...record.notes import Student
from ...staff.framework import titled, usual_framework
from ...staging import chain_of, presentation_of, staging_of
from ..games.hosted import HostedGame
from ..links import STAFF
from ..oversight import oversight
from ..room import Classroom
from ..spreadsheet import as_text
from ..students.grades import occupant
from .wording import scores, side_labels


def game_line(game: HostedGame) -> dict[str, Any]:
    return game.known("line", partial(_line, game))


def _line(game: HostedGame) -> dict[str, Any]:
    history, (stage, side) = game.history, game.awaited
    return {
        "id": game.id,
        "number": game.arrangement.number,
        "scenario": history.scenario.name,
        "turn": history.state.position.turn,
        "turns": history.scenario.turns,
        "labels": side_labels(history.scenario),
        "stage": stage,
        "awaited": None if side is None else side.key,
        "paused": game.arrangement.stopped,
        "who": {side.key: occupant(history, side) for side in history.sides},
        "result": scores(history.scenario, history.state) if history.finished else None,
    }


def model_line(room: Classroom) -> dict[str, Any]:
    models = room.models
    return {"state": models.state, "detail": models.detail, "queue": len(models.queue)}


def instructor_data(room: Classroom) -> dict[str, Any]:
    games = list(room.games.values())
    return {
        "name": room.folder.name,
        "model": model_line(room),
        "links": {role: room.links.staff(role) for role in STAFF},
        "scenarios": {name: _offered(s) for name, s in room.forces.scenarios.items()},
        "agents": room.forces.agents,
        "staffs": {
            name: {"about": each.description, "roles": {role: titled(role) for role in each.roles}}
            for name, each in room.forces.frameworks.items()
        },
        "usual": room.forces.usual,
        "games": [game.known("class", partial(_game, room, game)) for game in games],
        "held": sum(game_line(game)["stage"] == "umpire" for game in games),
        "unreadable": room.unreadable,
        "oversight": oversight(
            game.history
            for game in games
            if len(game.history.sides) == 2 or game.history.scenario.in_words
        ),
    }


def _game(room: Classroom, game: HostedGame) -> dict[str, Any]:
    history, arrangement, line = game.history, game.arrangement, game_line(game)
    if line["stage"] != "over":  # any other stage would show that a side is using words
        state = history.seen_by(None).state
        mover = line["awaited"] if state.mover is None else state.mover.key
        line = line | {"stage": "move", "awaited": mover, "turn": state.position.turn}
    return line | {
        "deadline": arrangement.deadline,
        "clock": "stopped" if not game.clock_started else "deserted" if game.deserted else "on",
        "drill": arrangement.drill,
        "class_paused": arrangement.class_paused,
        "covered": game.covered,
        "problem": game.problem,
        "assets": _assets(history.scenario),
        "seats": {side.key: _seat(room, game, side) for side in history.sides},
    }


def _seat(room: Classroom, game: HostedGame, side: Side) -> dict[str, Any]:
    history, command = game.history, game.history.shares.get(side)
    roles = history.staffing.framework.staff_of(history.scenario, side) if history.staffing else {}

    def people(seated: Iterable[Student], role: str = "") -> dict[str, Any]:
        students = [room.register.look_up(game.id, side, student) for student in seated]
        return {
            "students": [str(student) for student in students],
            "cells": [[as_text(cell) for cell in (s.name, s.id, s.email)] for s in students],
            "link": room.link(game, side, role),
        }

    return people(game.arrangement.seated(side)) | {
        "agent": None if history.seats[side] == HUMAN else history.seats[side],
        "command": command and command.model_dump(),
        "roles": [
            {"name": role, "title": titled(role)}
            | people((o.student for o in history.officers(side, role)), role)
            for role in roles
        ],
    }


def _assets(scenario: Scenario) -> dict[str, tuple[str, ...]]:
    return {side.key: chain_of(scenario).assets(side) for side in scenario.sides}


def _offered(scenario: Scenario) -> dict[str, Any]:
    return {
        "about": scenario.description,
        "labels": side_labels(scenario),
        "assets": _assets(scenario),
        "stakes": presentation_of(scenario).stakes(),
        "advised": bool(staging_of(scenario).advised),
        "staff": usual_framework(scenario),
        "in_words": scenario.in_words,
    }
