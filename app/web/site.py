"""The web application: its routes, and how each kind of refusal is worded."""

import mimetypes
from collections.abc import Sequence

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from ...envs.core import IllegalMoveError, InputError
from ...exercise.classroom import Classroom, StaleError
from . import class_routes, console_routes, page_routes, seat_routes
from .addresses import Address
from .admission import Admission, admission_of
from .guards import Guard, refusal
from .page_routes import STATIC, front_page
from .refusals import plain_refusal

# The Windows registry often calls these plain text, which a browser then refuses to run.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


def site(room: Classroom, addresses: Sequence[Address] = (), public_url: str = "") -> FastAPI:
    app = FastAPI(routes=[*seat_routes.routes], openapi_url=None, redirect_slashes=False)
    app.state.admission = Admission(room, addresses)
    for routes in (console_routes, class_routes, page_routes):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    invalid = (RequestValidationError, ValidationError)
    for kind in (HTTPException, *invalid, StaleError, InputError, IllegalMoveError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, public_url=public_url)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    status, message = 409 if isinstance(error, StaleError) else 422, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError | ValidationError):
        message = plain_refusal(error.errors()[0], _planned_sides(request, error))
    if request.url.path.startswith("/api/"):
        return refusal(status, message)
    return front_page(request, message, status)


def _planned_sides(request: Request, error: Exception) -> list[str]:
    """The labels in the scenario that an invalid request names."""
    body = getattr(error, "body", None)
    name = str(body.get("scenario")) if isinstance(body, dict) else ""
    scenario = admission_of(request).room.forces.scenarios.get(name)
    return [scenario.label(side) for side in scenario.sides] if scenario else []
