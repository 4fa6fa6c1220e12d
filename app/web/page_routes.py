"""The pages, and what any holder of a link may download once a game is over."""

import asyncio
import html
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse
from starlette.concurrency import run_in_threadpool

from ...envs.core import Side
from ...envs.proximity.orbits import pictures
from ...envs.proximity.sight import geometry_of
from ...exercise import read_record
from ...exercise.classroom import Table
from ...exercise.classroom.debrief import debrief, may_read_record
from ...exercise.classroom.seat import Seat
from .door import door_of
from .review_page import review_page, review_policy

STATIC = Path(__file__).parent / "static"
PATIENCE_SECONDS = 2  # for the figures, before the review is shown without them

router = APIRouter()


@router.get("/")
async def front(request: Request) -> Response:
    return front_page(request)


def front_page(request: Request, refusal: str = "", status: int = 200) -> Response:
    """It answers at any depth, so its files are named by the way back up."""
    page = (STATIC / "front.html").read_text(encoding="utf-8")
    page = page.replace('"static/', '"' + "../" * (request.url.path.count("/") - 1) + "static/")
    notice = f'<p class="note bad" role="alert">{html.escape(refusal)}</p>' if refusal else ""
    return HTMLResponse(page.replace("<!-- notice -->", notice), status)


@router.get("/go/{token}")
async def page(request: Request, token: str) -> Response:
    holder = door_of(request).admit(request, token, "seat", "umpire", "instructor")
    name = "seat" if isinstance(holder, Seat) else {"umpire": "console"}.get(holder, "class")
    return FileResponse(STATIC / f"{name}.html")


@router.get("/go/{token}/picture/{name}.svg")
def picture(request: Request, token: str, name: str, turn: int | None = None) -> Response:
    """Drawn from the scenario and the request alone, so it tells nothing of the game."""
    holder = door_of(request).admit(request, token, "seat")
    assert isinstance(holder, Seat)
    scenario = holder.history.scenario
    if name not in pictures.PICTURES or not geometry_of(scenario):
        raise HTTPException(404, "This game has no such picture.")
    return Response(pictures.draw(scenario, name, turn), media_type="image/svg+xml")


def _finished(request: Request, token: str, game: str) -> Table:
    """Not even the staff's review is early: it would give the umpire the drill's plants."""
    door = door_of(request)
    holder = door.admit(request, token, "seat", "umpire", "instructor")
    table = door.room.tables.get(game)
    if isinstance(holder, Seat):
        table = holder.table if game in ("mine", holder.table.id) else None
    if table is None:
        raise HTTPException(404, "This link has no such game.")
    if not table.history.finished:
        raise HTTPException(403, "The review and the record open when the game is over.")
    return table


def _reader(request: Request, token: str) -> Side | None:
    holder = door_of(request).holder(token)
    return holder.side if isinstance(holder, Seat) else None


@router.get("/go/{token}/review/{game}")
async def review(request: Request, token: str, game: str, save: bool = False) -> Response:
    table = _finished(request, token, game)
    room = door_of(request).room
    figures = asyncio.wrap_future(room.figures.of(table)[1])
    done, _ = await asyncio.wait([figures], timeout=None if save else PATIENCE_SECONDS)
    measured = figures.result() if done else None
    reader = _reader(request, token)
    staff = not save and reader is None
    pricing = "" if save else room.figures.pricing.get(table.id, "")
    text = await run_in_threadpool(
        lambda: review_page(
            debrief(table.history, measured, reader), not done, not save, staff, pricing
        )
    )
    headers = {"content-security-policy": review_policy()}
    return HTMLResponse(text, headers=headers | (_saved_as(table, "html") if save else {}))


@router.get("/go/{token}/prices/{game}")
async def prices(request: Request, token: str, game: str) -> Response:
    """A link, since the review has neither script nor form. Asking twice does the work once."""
    door = door_of(request)
    door.admit(request, token, "umpire", "instructor")
    door.room.figures.price(table := _finished(request, token, game))
    return RedirectResponse(f"../review/{table.id}", 303)


@router.get("/go/{token}/record/{game}")
async def record(request: Request, token: str, game: str) -> Response:
    table, reader = _finished(request, token, game), _reader(request, token)
    if reader is not None and not may_read_record(table.history, reader):
        raise HTTPException(403, "This record holds a message for the other side. Ask the staff.")

    def read() -> bytes:
        with table.lock:
            path, whole = table.exercise.path, reader is None
            last = None if whole else read_record(path).lines[table.history.play_entries - 1]
            return b"".join(path.read_bytes().splitlines(keepends=True)[:last])

    content = await run_in_threadpool(read)
    return Response(content, headers=_saved_as(table, "jsonl"), media_type="application/jsonl")


def _saved_as(table: Table, suffix: str) -> dict[str, str]:
    name = f"game-{table.arrangement.number}.{suffix}"
    return {"content-disposition": f'attachment; filename="{name}"'}
