"""The umpire's requests."""

from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from ...adjudicator import Decision
from ...adjudicator.reading.reader import reader_of
from ...envs.core import InputError
from ...envs.files import Line, Section
from ...exercise.classroom.background.gains import ruled_state
from ...exercise.classroom.games import decisions, messages
from ...exercise.classroom.pages.console import console_data
from ...exercise.record.notes import Audience, Message, MessageKind, Name, Scrutiny
from .admission import UmpiresRoom, admission_of
from .live import encoded

router = APIRouter(prefix="/api/console/{token}")


class Verdict(Section):
    ticket: Line
    decision: dict[str, Any]
    order: Line | None = None  # as the menu spells it
    scrutiny: Scrutiny
    others: tuple[tuple[Line, Line], ...] = ()  # like drafts, each as its game and ticket


class Trial(Section):
    effect: Line
    target: int | None = None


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
    admission = admission_of(request)
    check = partial(admission.holder, token)
    return await admission.live.poll_staff(
        token, has, lambda: encoded(console_data(room, focus)), check
    )


@router.post("/games/{game_id}/decision")
def decide(room: UmpiresRoom, game_id: str, verdict: Verdict) -> dict[str, list[str]]:
    game, fields = room.game(game_id), {"once": True} | verdict.decision
    with game.lock:
        game.check_ticket(verdict.ticket)
        state = ruled_state(game.history)
        if verdict.order and state.mover is not None:
            fields["order"] = reader_of(game.history.scenario).typed_order(
                game.history.engine.view(state, state.mover), verdict.order
            )
    if not (decision := Decision.model_validate(fields)).by_umpire:
        raise InputError("An umpire accepts, changes or overrides.")
    others = [(room.games[other], its) for other, its in verdict.others if other in room.games]
    return {"told": decisions.decide(game, verdict.ticket, decision, verdict.scrutiny, others)}


@router.post("/games/{game_id}/gain", status_code=204)
def gain(room: UmpiresRoom, game_id: str, asked: Trial) -> None:
    room.gains.work_out(room.game(game_id), asked.effect, asked.target)


@router.post("/games/{game_id}/draft", status_code=204)
def draft(room: UmpiresRoom, game_id: str, asked: Drafting) -> None:
    room.drafts.begin(room.game(game_id), asked.kind, asked.to, asked.idea)


@router.post("/games/{game_id}/message", status_code=204)
def send(room: UmpiresRoom, game_id: str, message: Message) -> None:
    messages.send(room.game(game_id), message)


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
