"""The web application: its routes, and how each kind of refusal is worded."""

import html
import mimetypes
from collections.abc import Sequence

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from ...envs import IllegalMoveError, InputError
from ...exercise.classroom import Classroom, StaleError
from . import class_routes, console_routes, page_routes, seat_routes
from .door import Door
from .guards import Guard, refusal
from .page_routes import STATIC

# The Windows registry often calls these plain text, which a browser then refuses to run.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


def site(room: Classroom, addresses: Sequence[str] = ()) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.door = Door(room, addresses)
    for routes in (seat_routes, console_routes, class_routes, page_routes):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (HTTPException, RequestValidationError, StaleError, InputError, IllegalMoveError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    status, message = 409 if isinstance(error, StaleError) else 422, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][1:])) or "The request"
        message = f"{where:.100}: {first['msg'].removeprefix('Value error, '):.300}"
    if request.url.path.startswith("/api/"):
        return refusal(status, message)
    page = (STATIC / "front.html").read_text(encoding="utf-8")
    notice = f'<p class="note bad" role="alert">{html.escape(message)}</p>'
    return HTMLResponse(page.replace("<!-- notice -->", notice), status)
