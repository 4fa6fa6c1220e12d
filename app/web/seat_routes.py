"""A player's requests."""

from functools import partial
from typing import Literal

from fastapi import APIRouter, Request, Response

from ...envs.files import Line, Section
from ...envs.rule_book import Chapter, chapters
from ...exercise.classroom.seat import Seat
from ...exercise.classroom.seat_sheet import seat_sheet
from .door import Seated, door_of
from .live import Encoded, answer, encoded

router = APIRouter(prefix="/api/seat/{token}")

# Each act, and what it takes from the request beside the step.
ARGUMENTS = {
    "order": ("text",),
    "say": ("text", "ecm"),
    "finish": ("ecm",),
    "confirm": ("open", "publish"),
    "argue": ("text", "publish"),
    "challenge": ("text", "ruling"),
    "doubt": ("line",),
}


class Act(Section):
    act: Literal[
        "order", "say", "argue", "challenge", "confirm", "withdraw", "refer", "doubt",
        "finish", "hand_over", "go_on",
    ]  # fmt: skip
    step: Line
    text: str = ""
    open: bool = False
    publish: bool = False
    ecm: bool = False
    line: int = 0
    ruling: int = 0


def sheet_of(seat: Seat) -> Encoded:
    """A team's pages, and each one's next poll, share one drawing."""
    table = seat.table
    key = seat.side, table.ahead, table.services.models.state
    return table.known(key, lambda: encoded(seat_sheet(seat)))


@router.get("")
async def watch(request: Request, token: str, seat: Seated, has: str = "") -> Response:
    door = door_of(request)
    return await door.live.poll_seat(token, has, sheet_of, partial(door.seat, token))


@router.get("/rules")
def rules(seat: Seated) -> list[Chapter]:
    return chapters(seat.history.scenario)


@router.post("")
def act(seat: Seated, asked: Act) -> Response:
    """The answer is the new sheet. By then the act is on disk."""
    arguments = (getattr(asked, name) for name in ARGUMENTS.get(asked.act, ()))
    getattr(seat, asked.act)(asked.step, *arguments)
    return answer(sheet_of(seat))
