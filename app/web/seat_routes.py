"""A player's requests."""

from functools import partial
from typing import Literal

from fastapi import APIRouter, Request, Response

from ...envs.files import Line, Section
from ...envs.rule_book import Chapter, chapters
from ...exercise.classroom.seat_sheet import seat_sheet
from .door import Seated, door_of
from .live import answer, encoded

router = APIRouter(prefix="/api/seat/{token}")


class Act(Section):
    act: Literal[
        "order", "say", "argue", "challenge", "confirm", "withdraw", "refer", "doubt",
        "finish", "hand_over",
    ]  # fmt: skip
    step: Line
    text: str = ""
    open: bool = False
    publish: bool = False
    line: int = 0


@router.get("")
async def watch(request: Request, token: str, seat: Seated, has: str = "") -> Response:
    door = door_of(request)
    sheet, check = partial(seat_sheet, seat), partial(door.holder, token)
    return await door.live.poll(token, seat.table.id, has, sheet, check)


@router.get("/rules")
def rules(seat: Seated) -> list[Chapter]:
    return chapters(seat.history.scenario)


@router.post("")
def act(seat: Seated, asked: Act) -> Response:
    """The answer is the new sheet. By then the act is on disk."""
    match asked.act:
        case "confirm":
            seat.confirm(asked.step, asked.open, asked.publish)
        case "argue":
            seat.argue(asked.step, asked.text, asked.publish)
        case "doubt":
            seat.doubt(asked.step, asked.line)
        case "withdraw" | "refer" | "finish" | "hand_over":
            getattr(seat, asked.act)(asked.step)
        case _:
            getattr(seat, asked.act)(asked.step, asked.text)
    return answer(*encoded(partial(seat_sheet, seat)))
