"""The umpire's requests."""

from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from ...adjudicator import Decision
from ...envs import InputError
from ...envs.files import Line, Section, validate
from ...exercise.classroom.console_sheet import console_sheet
from ...exercise.classroom.desk import check_message, ruled_state
from ...exercise.menu import menu_order
from ...exercise.notes import Audience, Message, MessageKind, Name, Scrutiny
from .door import UmpiresRoom, door_of

router = APIRouter(prefix="/api/console/{token}")


class Verdict(Section):
    ticket: int
    decision: dict[str, Any]
    order: Line | None = None  # as the menu spells it
    scrutiny: Scrutiny


class Pricing(Section):
    effect: Line
    sentinel: int | None = None


class Drafting(Section):
    kind: MessageKind
    to: Audience
    idea: Line = ""


class Standing(Section):
    status: Literal["approved", "retired"]
    umpire: Name


@router.get("")
async def watch(
    request: Request, token: str, room: UmpiresRoom, has: str = "", focus: str | None = None
) -> Response:
    door = door_of(request)
    sheet, check = partial(console_sheet, room, focus), partial(door.holder, token)
    return await door.live.poll(token, None, has, sheet, check)


@router.post("/games/{game}/decision", status_code=204)
def decide(room: UmpiresRoom, game: str, verdict: Verdict) -> None:
    table, fields = room.table(game), verdict.decision
    with table.lock:
        state = ruled_state(table.history)
        if verdict.order and verdict.ticket == table.ticket and state.mover is not None:
            order = menu_order(table.history.engine.view(state, state.mover), verdict.order)
            fields = fields | {"order": order}
        decision = validate(Decision, fields, "The decision")
        if not decision.by_umpire:
            raise InputError("An umpire accepts, changes or overrides.")
        table.decide(verdict.ticket, decision, verdict.scrutiny)


@router.post("/games/{game}/price", status_code=204)
def price(room: UmpiresRoom, game: str, asked: Pricing) -> None:
    room.desk.price(room.table(game), asked.effect, asked.sentinel)


@router.post("/games/{game}/draft", status_code=204)
def draft(room: UmpiresRoom, game: str, asked: Drafting) -> None:
    room.desk.draft(room.table(game), asked.kind, asked.to, asked.idea)


@router.post("/games/{game}/message", status_code=204)
def send(room: UmpiresRoom, game: str, message: Message) -> None:
    with room.table(game).changing() as exercise:
        history = exercise.history
        check_message(history, message.kind, message.to)
        if (history.state.position.turn, message) not in history.notes.messages[-1:]:
            exercise.annotate(message)


@router.post("/precedents/{number}", status_code=204)
def settle_precedent(room: UmpiresRoom, number: int, asked: Standing) -> None:
    approver = {"approver": asked.umpire} if asked.status == "approved" else {}
    room.precedents.edit(number, status=asked.status, **approver)
    room.changed(None)
