"""Where text may go, and the manners of every request to a model server."""

import os
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from math import exp
from typing import Any

import httpx
import truststore

from ..settings import ModelSettings
from .interface import ModelError

BUSY_WAITS_SECONDS = (0.5, 2.0)
CONNECT_SECONDS = 3


class RefusedError(ModelError):
    def __init__(self, message: str, reason: str, status: int) -> None:
        super().__init__(message)
        self.reason, self.status = reason, status  # the first in the server's words


def parse_host(host: str, default_port: int) -> httpx.URL:
    try:
        url = httpx.URL(host if "://" in host else f"http://{host}")
    except httpx.InvalidURL as error:
        raise ModelError(f"The host {host!r} is not an address: {error}") from None
    if url.scheme not in ("http", "https") or not url.host:
        raise ModelError(f"The host {host!r} is not an http or https address.")
    if url.userinfo:
        raise ModelError("The host goes in the record, so put its key in `api_key_env` instead.")
    if url.host in ("0.0.0.0", "::"):  # where a server listens, written as where to reach it
        url = url.copy_with(host="127.0.0.1")
    return url if url.port or "://" in host else url.copy_with(port=default_port)


def is_loopback(url: httpx.URL) -> bool:
    try:
        return ip_address(url.host).is_loopback
    except ValueError:
        return url.host == "localhost"


def refuse_cloud(name: str) -> None:
    if name.strip().lower().endswith((":cloud", "-cloud")):
        raise ModelError(f"{name} runs in Ollama's cloud, so game text would leave this machine.")


def client_options(url: httpx.URL, settings: ModelSettings) -> dict[str, Any]:
    """A redirect, or a proxy for loopback, would send text to a host that nobody named."""
    headers = {}
    if settings.api_key_env:
        if not (key := os.environ.get(settings.api_key_env)):
            raise ModelError(f"api_key_env names {settings.api_key_env}, which is not set.")
        headers["authorization"] = f"Bearer {key}"
    return {
        "headers": headers,
        "verify": _certificates() if url.scheme == "https" else True,
        "follow_redirects": False,
        "trust_env": not is_loopback(url),
        "timeout": httpx.Timeout(settings.timeout_seconds, connect=CONNECT_SECONDS),
    }


def _certificates() -> ssl.SSLContext:
    """The operating system's, which include any of a campus's own."""
    if "SSL_CERT_FILE" in os.environ or "SSL_CERT_DIR" in os.environ:
        return ssl.create_default_context()
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def fetch_json(url: httpx.URL, send: Callable[[], httpx.Response]) -> Any:
    """The JSON body of a request. A full queue is tried again; all else is a ModelError."""
    for wait in (*BUSY_WAITS_SECONDS, None):
        try:
            response = send()
        except httpx.ReadTimeout:
            raise ModelError(f"The model at {url} did not answer in time.") from None
        except httpx.HTTPError as error:
            raise ModelError(f"The model server at {url} does not answer ({error}).") from None
        if response.status_code not in (429, 503) or wait is None:
            break
        time.sleep(wait)
    if not response.is_success:
        status = f"{response.status_code} {response.reason_phrase}"
        message = f"The model server at {url} answered {status}: {response.text[:300]}"
        raise RefusedError(message, response.text[:4000], response.status_code)
    with well_formed(url):
        return response.json()


@contextmanager
def well_formed(url: httpx.URL) -> Iterator[None]:
    """Turns the failure to pick a reply apart into a ModelError."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise ModelError(
            f"The reply from {url} was not as expected ({error!r:.100}). "
            "Check that the back end is the right one for this server."
        ) from None


def token_chances(logprobs: list[dict[str, Any]] | None) -> dict[str, float]:
    """Of a reply's first token. Empty if the server gave none."""
    chances: dict[str, float] = {}
    for entry in (logprobs and logprobs[0].get("top_logprobs")) or ():
        token = str(entry["token"])
        chances[token] = chances.get(token, 0.0) + exp(entry["logprob"])
    return chances
