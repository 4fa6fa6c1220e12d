"""Live updates by long polling: a page names the sheet that it has, and waits for another."""

import asyncio
import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from fastapi import HTTPException, Response
from starlette.concurrency import run_in_threadpool

from ...exercise.classroom import Classroom

WAIT_SECONDS = 20
# The staff's sheets cover every game, so changes are gathered, and longer in a larger class.
STAFF_PAUSE_SECONDS, STAFF_PAUSE_A_GAME = 0.2, 0.002
MAX_WAITING = 100  # polls on one link

Sheet = Callable[[], dict[str, Any]]


def encoded(sheet: Sheet) -> tuple[bytes, str]:
    body = json.dumps(sheet(), separators=(",", ":")).encode()
    return body, hashlib.blake2b(body, digest_size=12).hexdigest()


def answer(body: bytes, tag: str) -> Response:
    # A deadline is given on the server's clock, so the page is told that clock's reading.
    headers = {"x-sheet": tag, "x-clock": f"{time.monotonic():.3f}"}
    return Response(body, headers=headers, media_type="application/json")


class Live:
    """A poll ends only when its own sheet differs, so its timing tells a seat nothing more."""

    def __init__(self, room: Classroom) -> None:
        self._room = room
        self._loop: asyncio.AbstractEventLoop | None = None
        self._events: dict[str | None, asyncio.Event] = {}  # by game; None is for the staff
        self._waiting: Counter[str] = Counter()
        self._closing = False

    def changed(self, game: str | None) -> None:
        """Any thread may call this."""
        if self._loop:
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(self._wake, {game, None})

    def close(self) -> None:
        self._closing = True
        self._wake(set(self._events))

    def _wake(self, topics: set[str | None]) -> None:
        for topic in topics:
            if event := self._events.pop(topic, None):
                event.set()

    async def _drawn(self, game: str | None, sheet: Sheet) -> tuple[bytes, str]:
        """A seat's sheet takes less time than a change of threads, unless its game is locked."""
        if game is None or not (lock := self._room.tables[game].lock).acquire(blocking=False):
            return await run_in_threadpool(encoded, sheet)
        try:
            return encoded(sheet)
        finally:
            lock.release()

    async def poll(
        self, token: str, game: str | None, has: str, sheet: Sheet, check: Callable[[], object]
    ) -> Response:
        """`check` raises if the link has been revoked meanwhile."""
        self._loop = asyncio.get_running_loop()
        if self._waiting[token] >= MAX_WAITING:
            raise HTTPException(429, "This link is open in too many windows. Close some.")
        self._waiting[token] += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(WAIT_SECONDS):
                    while not self._closing:
                        event = self._events.setdefault(game, asyncio.Event())
                        body, tag = await self._drawn(game, sheet)
                        check()
                        if tag != has:
                            return answer(body, tag)
                        await event.wait()
                        if game is None:
                            games = len(self._room.tables)
                            await asyncio.sleep(STAFF_PAUSE_SECONDS + STAFF_PAUSE_A_GAME * games)
            return Response(status_code=204)
        finally:
            self._waiting[token] -= 1
