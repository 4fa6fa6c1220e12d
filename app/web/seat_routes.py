"""A player's requests."""

import asyncio
from functools import partial
from typing import Literal

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from starlette.concurrency import run_in_threadpool
from starlette.routing import Route

from ...envs.core.rule_book import chapters
from ...envs.files import Line, Section
from ...exercise.classroom.games.seat import Seat
from ...exercise.classroom.pages.seat import seat_data
from ...exercise.record.conference import Verdict
from .admission import admission_of
from .live import Encoded, answer, encoded

# Each act, and what it takes from the request beside the step.
ARGUMENTS = {
    "order": ("text",),
    "say": ("text", "manner"),
    "finish": ("manner",),
    "confirm": ("open", "publish"),
    "argue": ("text", "publish"),
    "challenge": ("text", "ruling"),
    "override": ("text",),
    "ask": ("text", "to"),
    "flag": ("sender", "to"),
    "report": ("lines", "verdict", "course"),
    "message": ("text", "to"),
}


class Act(Section):
    act: Literal[
        "order", "say", "argue", "challenge", "confirm", "withdraw", "refer", "finish",
        "hand_over", "go_on", "message", "override", "ask", "flag", "report",
    ]  # fmt: skip
    step: Line
    text: str = ""
    open: bool = False
    publish: bool = False
    manner: str = ""
    ruling: int = 0
    to: Line = ""
    sender: Line = ""
    lines: tuple[tuple[Literal["computed", "doctrine", "assumption"], str], ...] = ()
    verdict: Verdict = "go"
    course: str = ""


def data_of(seat: Seat) -> Encoded:
    """A team's pages, and each one's next poll, share one drawing."""
    game = seat.game
    key = seat.side, seat.role, game.ahead, game.services.models.state
    return game.known(key, lambda: encoded(seat_data(seat)))


def _seat(request: Request) -> Seat:
    seat = admission_of(request).admit(request, request.path_params["token"], "seat")
    assert isinstance(seat, Seat)
    return seat


async def watch(request: Request) -> Response:
    if not (game := _seat(request).game).opened:
        await run_in_threadpool(game.open)
    admission, token = admission_of(request), request.path_params["token"]
    has = request.query_params.get("has", "")
    return await admission.live.poll_seat(token, has, data_of, partial(admission.seat, token))


async def post(request: Request) -> Response:
    """The answer is the page's new data. By then the act is on disk."""
    seat, asked = _seat(request), Act.model_validate_json(await request.body())
    return answer(await asyncio.get_running_loop().run_in_executor(None, act, seat, asked))


async def rules(request: Request) -> Response:
    return JSONResponse(await run_in_threadpool(chapters, _seat(request).history.scenario))


def act(seat: Seat, asked: Act) -> Encoded:
    arguments = (getattr(asked, name) for name in ARGUMENTS.get(asked.act, ()))
    getattr(seat, asked.act)(asked.step, *arguments)
    return data_of(seat)


# These are nearly all of a class's requests, and FastAPI's dependencies cost as much as a move.
routes = [
    Route("/api/seat/{token}", watch),
    Route("/api/seat/{token}", post, methods=["POST"]),
    Route("/api/seat/{token}/rules", rules),
]
