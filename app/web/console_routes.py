"""The umpire's requests."""

from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from ...adjudicator import Decision
from ...adjudicator.proximity.menu import menu_order
from ...envs.core import InputError
from ...envs.files import Line, Section
from ...exercise.classroom import decisions, messages
from ...exercise.classroom.console_sheet import console_sheet
from ...exercise.classroom.desk import ruled_state
from ...exercise.record.notes import Audience, Message, MessageKind, Name, Scrutiny
from .door import UmpiresRoom, door_of
from .live import encoded

router = APIRouter(prefix="/api/console/{token}")


class Verdict(Section):
    ticket: Line
    decision: dict[str, Any]
    order: Line | None = None  # as the menu spells it
    scrutiny: Scrutiny
    others: tuple[tuple[Line, Line], ...] = ()  # like drafts, each as its game and ticket


class Pricing(Section):
    effect: Line
    sentinel: int | None = None


class Drafting(Section):
    kind: MessageKind
    to: Audience
    idea: Line = ""


class Standing(Section):
    status: Literal["approved", "retired", "restored"]
    umpire: Name


@router.get("")
async def watch(
    request: Request, token: str, room: UmpiresRoom, has: str = "", focus: str | None = None
) -> Response:
    door = door_of(request)
    check = partial(door.holder, token)
    return await door.live.poll_staff(
        token, has, lambda: encoded(console_sheet(room, focus)), check
    )


@router.post("/games/{game}/decision")
def decide(room: UmpiresRoom, game: str, verdict: Verdict) -> dict[str, list[str]]:
    table, fields = room.table(game), {"once": True} | verdict.decision
    with table.lock:
        table.check_ticket(verdict.ticket)
        state = ruled_state(table.history)
        if verdict.order and state.mover is not None:
            fields["order"] = menu_order(
                table.history.engine.view(state, state.mover), verdict.order
            )
    if not (decision := Decision.model_validate(fields)).by_umpire:
        raise InputError("An umpire accepts, changes or overrides.")
    others = [(room.tables[other], its) for other, its in verdict.others if other in room.tables]
    return {"told": decisions.decide(table, verdict.ticket, decision, verdict.scrutiny, others)}


@router.post("/games/{game}/price", status_code=204)
def price(room: UmpiresRoom, game: str, asked: Pricing) -> None:
    room.desk.price(room.table(game), asked.effect, asked.sentinel)


@router.post("/games/{game}/draft", status_code=204)
def draft(room: UmpiresRoom, game: str, asked: Drafting) -> None:
    room.drafts.begin(room.table(game), asked.kind, asked.to, asked.idea)


@router.post("/games/{game}/message", status_code=204)
def send(room: UmpiresRoom, game: str, message: Message) -> None:
    messages.send(room.table(game), message)


@router.post("/precedents/{number}", status_code=204)
def settle_precedent(room: UmpiresRoom, number: int, asked: Standing) -> None:
    changes = {"status": asked.status} | (
        {"approver": asked.umpire} if asked.status == "approved" else {}
    )
    if asked.status == "restored":  # to what it was
        approved = any(p.id == number and p.approver for p in room.precedents.all())
        changes = {"status": "approved" if approved else "proposed"}
    room.precedents.edit(number, **changes)
    room.changed(None)
