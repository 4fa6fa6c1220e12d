"""The instructor's requests."""

import asyncio
import math
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from ...envs.core import Side
from ...envs.files import Chance, Line, Section
from ...exercise import HUMAN
from ...exercise.classroom import Plan
from ...exercise.classroom.class_sheet import class_sheet
from ...exercise.classroom.grades import grades_csv
from ...exercise.classroom.links import Staff
from ...exercise.classroom.register import Team
from ...exercise.classroom.roster import Pairing, preview
from ...exercise.classroom.roster_layout import Layout
from ...exercise.record.notes import Names, Seconds
from .door import InstructorsRoom, door_of
from .live import Encoded, encoded

router = APIRouter(prefix="/api/class/{token}")


class Roster(Section):
    text: str
    pairing: Pairing = "pairs"
    layout: Layout = Layout()


class Settings(Section):
    """Only the keys that are given change."""

    game: Line | None = None  # None: every game that is not over
    paused: bool = False
    clock: bool = False  # whether deadlines run
    deadline: Seconds | None = None
    drill: Chance = 0.0


class Reseating(Section):
    agent: Line | None = None  # None: the seat goes back to whoever has its link
    students: Team | None = None
    respelled: bool = False  # they are the same students, in the same order
    assets: Names | None = None  # None: the students keep their share, and any partner
    partner: Line | None = None


@router.get("")
async def watch(request: Request, token: str, room: InstructorsRoom, has: str = "") -> Response:
    door = door_of(request)

    def sheet() -> Encoded:
        return encoded(class_sheet(room) | {"addresses": [a._asdict() for a in door.addresses]})

    return await door.live.poll_staff(token, has, sheet, partial(door.holder, token))


@router.post("/roster")
def roster(room: InstructorsRoom, asked: Roster) -> dict[str, Any]:
    return preview(asked.text, asked.pairing, asked.layout)


@router.post("/games")
def create(room: InstructorsRoom, plan: Plan) -> dict[str, Any]:
    return {
        "games": [
            {"id": table.id} | {side.key: room.link(table, side) for side in Side}
            for table in room.create(plan)
        ]
    }


@router.post("/settings", status_code=204)
def arrange(room: InstructorsRoom, asked: Settings) -> None:
    """A game that was paused on its own stays so when the class resumes."""
    changes = asked.model_dump(exclude_unset=True, exclude={"game", "clock"})
    if "paused" in changes and not asked.game:
        changes["class_paused"] = changes.pop("paused")
    elif "paused" in changes and not asked.paused:
        changes["class_paused"] = False
    live = [table for table in room.tables.values() if not table.history.finished]
    for table in [room.table(asked.game)] if asked.game else live:
        table.arrange(**changes)
        if "clock" in asked.model_fields_set:
            table.run_clock(asked.clock)


@router.post("/games/{game}/{act}", status_code=204)
def manage(
    room: InstructorsRoom, game: str, act: Literal["restart", "remove", "play-turn", "play-out"]
) -> None:
    table = room.table(game)
    if act == "restart":
        room.restart(table)
    elif act == "remove":
        room.remove(table)
    else:
        table.let_agents_play(1 if act == "play-turn" else math.inf)


@router.post("/games/{game}/{side}/seat", status_code=204)
def reseat(
    room: InstructorsRoom, game: str, side: Literal["blue", "red"], asked: Reseating
) -> None:
    table, seat = room.table(game), Side[side.upper()]
    history, spec = table.history, asked.agent or HUMAN
    command, had = history.shares.get(seat), history.chain.commands.get(seat)
    if asked.agent:
        command = None
    elif asked.assets is not None or asked.partner:
        command = room.forces.command(history.scenario, seat, asked.assets or (), asked.partner)
    if (spec, command) != (history.seats[seat], had):
        table.reseat(seat, spec, command)
    if asked.students is not None:
        room.seat_students(table, seat, asked.students, asked.respelled)


@router.post("/games/{game}/{side}/revoke", status_code=204)
def revoke_seat(room: InstructorsRoom, game: str, side: Literal["blue", "red"]) -> None:
    room.revoke(room.table(game), Side[side.upper()])


@router.post("/links/{role}/revoke")
def revoke_staff(room: InstructorsRoom, role: Staff) -> dict[str, str]:
    room.links.revoke(role)
    room.changed(None)
    return {"link": room.links.staff(role)}


@router.get("/results.csv")
async def results(room: InstructorsRoom) -> Response:
    games = [room.figures.of(table) for table in room.tables.values()]
    measured = [(history, await asyncio.wrap_future(future)) for history, future in games]
    headers = {"content-disposition": 'attachment; filename="results.csv"'}
    return Response(grades_csv(measured, room.register), headers=headers, media_type="text/csv")
