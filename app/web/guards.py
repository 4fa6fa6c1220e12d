"""What is refused before any game is touched, and the headers on every answer."""

import time
from collections import OrderedDict
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 64 * 1024
MAX_INSTRUCTORS_BODY = 1024 * 1024  # a roster

LOCKED = "default-src 'none'; base-uri 'none'; form-action 'none'"
HEADERS = {
    "content-security-policy": f"{LOCKED}; frame-ancestors 'none'; script-src 'self'; "
    "style-src 'self'; img-src 'self' data:; connect-src 'self'",
    "referrer-policy": "no-referrer",  # a page's address is its key
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}
_RAW_HEADERS = {name.encode(): value.encode() for name, value in HEADERS.items()}


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status, {"retry-after": "1"} if status == 429 else None)


class Guard:
    """`public_url` is where a proxy offers the class. It may pass its path on, or take it off."""

    def __init__(self, app: ASGIApp, public_url: str = "") -> None:
        public = urlsplit(public_url)
        self._app, self._host, self._prefix = app, public.netloc, public.path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*(_RAW_HEADERS | dict(message["headers"])).items()]
            await send(message)

        if self._prefix and scope.get("path", "").startswith(f"{self._prefix}/"):
            scope = dict(scope, path=scope["path"].removeprefix(self._prefix))
        posted = scope["type"] == "http" and scope["method"] not in ("GET", "HEAD")
        refused = _refused(scope["path"], Headers(scope=scope), self._host) if posted else None
        await (refused or self._app)(scope, receive, with_headers)


def _refused(path: str, headers: Headers, public_host: str) -> JSONResponse | None:
    origin, site = headers.get("origin"), headers.get("sec-fetch-site")
    if site:  # browsers send this only to loopback and HTTPS, where a proxy may rename the host
        foreign = site != "same-origin"
    else:
        hosts = filter(None, (headers.get("host"), public_host))
        foreign = origin is not None and origin.partition("://")[2] not in hosts
    if foreign:
        return refusal(403, "Another site may not post to this class.")
    if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        return refusal(415, "Send JSON, as application/json.")
    length = headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in headers:
        return refusal(411, "Give the request's length.")
    limit = MAX_INSTRUCTORS_BODY if path.startswith("/api/class/") else MAX_BODY
    if int(length) > limit:
        return refusal(413, f"That is too long: the limit is {limit // 1024:,} kB.")
    return None


class Allowance:
    """A bucket of requests for each caller, which refills at a steady rate."""

    CALLERS = 10_000

    def __init__(
        self, burst: int, per_second: float, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._burst, self._rate, self._now = burst, per_second, now
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def take(self, caller: str) -> bool:
        now = self._now()
        left, then = self._buckets.pop(caller, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._rate)
        self._buckets[caller] = left - (left >= 1), now
        if len(self._buckets) > self.CALLERS:
            self._buckets.popitem(last=False)
        return left >= 1
