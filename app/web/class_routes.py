"""The instructor's requests."""

import asyncio
import math
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from ...envs.files import Chance, Line, Section
from ...exercise import HUMAN
from ...exercise.classroom import Plan
from ...exercise.classroom.links import Staff
from ...exercise.classroom.pages.instructor import instructor_data
from ...exercise.classroom.students.grades import grades_csv
from ...exercise.classroom.students.register import Team
from ...exercise.classroom.students.roster import Pairing, preview
from ...exercise.classroom.students.roster_layout import Layout
from ...exercise.record.notes import Names, Seconds
from .admission import InstructorsRoom, admission_of
from .live import Encoded, encoded

router = APIRouter(prefix="/api/class/{token}")


class Roster(Section):
    text: str
    pairing: Pairing = "pairs"
    layout: Layout = Layout()
    scenario: Line | None = None  # whose names the sides may go by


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
    officers: dict[Line, Team] | None = None  # by role


@router.get("")
async def watch(request: Request, token: str, room: InstructorsRoom, has: str = "") -> Response:
    admission = admission_of(request)

    def data() -> Encoded:
        return encoded(
            instructor_data(room) | {"addresses": [a._asdict() for a in admission.addresses]}
        )

    return await admission.live.poll_staff(token, has, data, partial(admission.holder, token))


@router.post("/roster")
def roster(room: InstructorsRoom, asked: Roster) -> dict[str, Any]:
    if asked.scenario is None:
        return preview(asked.text, asked.pairing, asked.layout)
    scenario = room.forces.scenario(asked.scenario)
    labels = [scenario.force(side).name or side.key for side in scenario.sides]
    return preview(asked.text, asked.pairing, asked.layout, labels)


@router.post("/games")
def create(room: InstructorsRoom, plan: Plan) -> dict[str, Any]:
    return {
        "games": [
            {"id": game.id} | {side.key: room.link(game, side) for side in game.history.sides}
            for game in room.create(plan)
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
    live = [game for game in room.games.values() if not game.history.finished]
    for game in [room.game(asked.game)] if asked.game else live:
        game.arrange(**changes)
        if "clock" in asked.model_fields_set:
            game.run_clock(asked.clock)


@router.post("/games/{game_id}/{act}", status_code=204)
def manage(
    room: InstructorsRoom, game_id: str, act: Literal["restart", "remove", "play-turn", "play-out"]
) -> None:
    game = room.game(game_id)
    if act == "restart":
        room.restart(game)
    elif act == "remove":
        room.remove(game)
    else:
        game.let_agents_play(1 if act == "play-turn" else math.inf)


@router.post("/games/{game_id}/{side}/seat", status_code=204)
def reseat(room: InstructorsRoom, game_id: str, side: str, asked: Reseating) -> None:
    game = room.game(game_id)
    seat = game.history.scenario.side(side)
    history, spec = game.history, asked.agent or HUMAN
    command, had = history.shares.get(seat), history.chain.commands.get(seat)
    if asked.agent:
        command = None
    elif asked.assets is not None or asked.partner:
        command = room.forces.command(history.scenario, seat, asked.assets or (), asked.partner)
    if asked.officers is not None:  # first, so that an agent in command waits for them
        room.seat_officers(game, seat, asked.officers)
    if (spec, command) != (history.seats[seat], had):
        game.reseat(seat, spec, command)
    if asked.students is not None:
        room.seat_students(game, seat, asked.students, asked.respelled)


@router.post("/games/{game_id}/{side}/revoke", status_code=204)
def revoke_seat(room: InstructorsRoom, game_id: str, side: str) -> None:
    game = room.game(game_id)
    room.revoke(game, game.history.scenario.side(side))


@router.post("/links/{role}/revoke")
def revoke_staff(room: InstructorsRoom, role: Staff) -> dict[str, str]:
    room.links.revoke(role)
    room.changed(None)
    return {"link": room.links.staff(role)}


@router.get("/results.csv")
async def results(room: InstructorsRoom) -> Response:
    games = [room.measurer.of(game) for game in room.games.values()]
    measured = [(history, await asyncio.wrap_future(future)) for history, future in games]
    headers = {"content-disposition": 'attachment; filename="results.csv"'}
    return Response(grades_csv(measured, room.register), headers=headers, media_type="text/csv")


@router.get("/standings.csv")
def standings(room: InstructorsRoom) -> Response:
    from ...experiments.standings import standings_csv

    histories = [game.history for game in room.games.values()]
    headers = {"content-disposition": 'attachment; filename="standings.csv"'}
    return Response(standings_csv(histories), headers=headers, media_type="text/csv")
