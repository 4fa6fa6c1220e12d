"""Live updates by long polling: a page names the data that it has, and waits for newer."""

import asyncio
import hashlib
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple

from fastapi import HTTPException, Response
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

from ...exercise.classroom import Classroom
from ...exercise.classroom.games.seat import Seat

WAIT_SECONDS = 20
# The staff's pages cover every game, so changes are gathered, and longer in a larger class.
STAFF_PAUSE_SECONDS, STAFF_PAUSE_A_GAME = 0.2, 0.002
MAX_WAITING = 100  # polls on one link


class Encoded(NamedTuple):
    body: bytes
    tag: str


def encoded(data: dict[str, Any]) -> Encoded:
    body = to_json(data)
    return Encoded(body, hashlib.blake2b(body, digest_size=12).hexdigest())


def answer(data: Encoded) -> Response:
    # A deadline is given on the server's clock, so the page is told that clock's reading.
    headers = {"x-sheet": data.tag, "x-clock": f"{time.monotonic():.3f}"}
    return Response(data.body, headers=headers, media_type="application/json")


class Live:
    """A poll ends only when its own data differs, so its timing tells a seat nothing more."""

    def __init__(self, room: Classroom) -> None:
        self._room = room
        self._loop: asyncio.AbstractEventLoop | None = None
        self._events: dict[str | None, asyncio.Event] = {}  # by game; None is for the staff
        self._waiting: Counter[str] = Counter()
        self._closing = False

    def changed(self, game_id: str | None) -> None:
        """Any thread may call this."""
        if self._loop:
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(self._wake, {game_id, None})

    def close(self) -> None:
        self._closing = True
        self._wake(set(self._events))

    def _wake(self, topics: set[str | None]) -> None:
        for topic in topics:
            if event := self._events.pop(topic, None):
                event.set()

    async def poll_seat(
        self, token: str, has: str, data: Callable[[Seat], Encoded], seat: Callable[[], Seat]
    ) -> Response:
        """`seat` finds the link's game anew, and raises if the link has been revoked meanwhile."""

        async def draw() -> Encoded:
            # A seat's data takes less time than a change of threads, unless its game is locked.
            if not (lock := (now := seat()).game.lock).acquire(blocking=False):
                drawn = await run_in_threadpool(data, now)
                seat()
                return drawn
            try:
                return data(now)
            finally:
                lock.release()

        return await self._poll(token, seat().game.id, has, draw)

    async def poll_staff(
        self, token: str, has: str, data: Callable[[], Encoded], check: Callable[[], object]
    ) -> Response:
        """`check` raises if the link has been revoked meanwhile."""

        async def draw() -> Encoded:
            drawn = await run_in_threadpool(data)
            check()
            return drawn

        return await self._poll(token, None, has, draw)

    async def _poll(
        self, token: str, game_id: str | None, has: str, draw: Callable[[], Awaitable[Encoded]]
    ) -> Response:
        self._loop = asyncio.get_running_loop()
        if self._waiting[token] >= MAX_WAITING:
            raise HTTPException(429, "This link is open in too many windows. Close some.")
        self._waiting[token] += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(WAIT_SECONDS):
                    while not self._closing:
                        event = self._events.setdefault(game_id, asyncio.Event())
                        if (drawn := await draw()).tag != has:
                            return answer(drawn)
                        await event.wait()
                        if game_id is None:
                            games = len(self._room.games)
                            await asyncio.sleep(STAFF_PAUSE_SECONDS + STAFF_PAUSE_A_GAME * games)
            return Response(status_code=204)
        finally:
            self._waiting[token] -= 1
