"""The pages, and what any holder of a link may download once a game is over."""

import asyncio
import html
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse
from starlette.concurrency import run_in_threadpool

from ...envs.core import Side
from ...exercise import read_record
from ...exercise.classroom import HostedGame
from ...exercise.classroom.games.seat import Seat
from ...exercise.classroom.pages.review import may_read_record, review_data
from ...exercise.staging import presentation_of
from .admission import admission_of
from .review_page import review_page, review_policy

STATIC = Path(__file__).parent / "static"
PATIENCE_SECONDS = 2  # for the costs, before the review is shown without them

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
    holder = admission_of(request).admit(request, token, "seat", "umpire", "instructor")
    name = "seat" if isinstance(holder, Seat) else {"umpire": "console"}.get(holder, "class")
    return FileResponse(STATIC / f"{name}.html")


@router.get("/go/{token}/picture/{name}.svg")
def picture(request: Request, token: str, name: str, turn: int | None = None) -> Response:
    """Drawn from the scenario and the request alone, so it tells nothing of the game."""
    holder = admission_of(request).admit(request, token, "seat")
    assert isinstance(holder, Seat)
    if (svg := presentation_of(holder.history.scenario).diagram(name, turn)) is None:
        raise HTTPException(404, "This game has no such picture.")
    return Response(svg, media_type="image/svg+xml")


def _finished(request: Request, token: str, game_id: str) -> HostedGame:
    """Not even the staff's review is early: it would give the umpire the plants."""
    admission = admission_of(request)
    holder = admission.admit(request, token, "seat", "umpire", "instructor")
    game = admission.room.games.get(game_id)
    if isinstance(holder, Seat):
        game = holder.game if game_id in ("mine", holder.game.id) else None
    if game is None:
        raise HTTPException(404, "This link has no such game.")
    if not game.history.finished:
        raise HTTPException(403, "The review and the record open when the game is over.")
    return game


def _reader(request: Request, token: str) -> Side | None:
    holder = admission_of(request).holder(token)
    return holder.side if isinstance(holder, Seat) else None


@router.get("/go/{token}/review/{game_id}")
async def review(request: Request, token: str, game_id: str, save: bool = False) -> Response:
    game = _finished(request, token, game_id)
    room = admission_of(request).room
    measuring = asyncio.wrap_future(room.measurer.of(game)[1])
    done, _ = await asyncio.wait([measuring], timeout=None if save else PATIENCE_SECONDS)
    measured = measuring.result() if done else None
    reader = _reader(request, token)
    staff = not save and reader is None
    pricing = "" if save else room.measurer.pricing.get(game.id, "")
    text = await run_in_threadpool(
        lambda: review_page(
            review_data(game.history, measured, reader), not done, not save, staff, pricing
        )
    )
    headers = {
        "content-security-policy": review_policy(presentation_of(game.history.scenario).folder)
    }
    return HTMLResponse(text, headers=headers | (_saved_as(game, "html") if save else {}))


@router.get("/go/{token}/prices/{game_id}")
async def prices(request: Request, token: str, game_id: str) -> Response:
    """A link, since the review has neither script nor form. Asking twice does the work once."""
    admission = admission_of(request)
    admission.admit(request, token, "umpire", "instructor")
    admission.room.measurer.price(game := _finished(request, token, game_id))
    return RedirectResponse(f"../review/{game.id}", 303)


@router.get("/go/{token}/record/{game_id}")
async def record(request: Request, token: str, game_id: str) -> Response:
    game, reader = _finished(request, token, game_id), _reader(request, token)
    if reader is not None and not may_read_record(game.history, reader):
        raise HTTPException(403, "This record holds a message for another side. Ask the staff.")

    def read() -> bytes:
        with game.lock:
            path, whole = game.exercise.path, reader is None
            last = None if whole else read_record(path).lines[game.history.play_entries - 1]
            return b"".join(path.read_bytes().splitlines(keepends=True)[:last])

    content = await run_in_threadpool(read)
    return Response(content, headers=_saved_as(game, "jsonl"), media_type="application/jsonl")


def _saved_as(game: HostedGame, suffix: str) -> dict[str, str]:
    name = f"game-{game.arrangement.number}.{suffix}"
    return {"content-disposition": f'attachment; filename="{name}"'}
