"""A model served by Ollama."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from ..settings import OLLAMA_MODEL, ModelSettings
from . import hosts
from .interface import TEMPERATURE, TOP_TOKENS, Announce, Identity, ModelError, Prompt
from .served import Reply, ServedBackend

BYTES_A_TOKEN = 3  # English takes about 4
PORT = 11434
KEEP_ALIVE = "2h"  # by default an idle model unloads in five minutes, and its cached prefix too


def ollama_url(settings: ModelSettings) -> httpx.URL:
    """The named host; else OLLAMA_HOST if that is this machine; else Ollama's default."""
    if settings.host:
        return hosts.parse_host(settings.host, PORT)
    default = hosts.parse_host("127.0.0.1", PORT)
    variable = os.environ.get("OLLAMA_HOST", "").strip()
    try:
        url = hosts.parse_host("127.0.0.1" * variable.startswith(":") + variable, PORT)
    except ModelError:
        return default
    return url if hosts.is_loopback(url) else default


@contextmanager
def _without_variables(*endings: str) -> Iterator[None]:
    hidden = {k: os.environ.pop(k) for k in list(os.environ) if k.upper().endswith(endings)}
    try:
        yield
    finally:
        os.environ.update(hidden)


class OllamaServer:
    """The `ollama` package's connection, used raw.

    Its typed calls can neither send `truncate` and `shift` nor show `remote_host`.
    """

    def __init__(self, settings: ModelSettings) -> None:
        self.url = ollama_url(settings)
        # The import builds a client from these variables, and fails on values it dislikes.
        with _without_variables("_PROXY", "OLLAMA_HOST"):
            import ollama
        # The client would send this key to any host.
        with _without_variables("OLLAMA_API_KEY"):
            options = hosts.client_options(self.url, settings)
            self._http: httpx.Client = ollama.Client(str(self.url), **options)._client

    def models(self) -> dict[str, dict[str, Any]]:
        listing = hosts.fetch_json(self.url, lambda: self._http.get("/api/tags", timeout=5))
        with hosts.well_formed(self.url):
            return {entry["name"].lower(): entry for entry in listing["models"] or []}

    def digest(self, name: str) -> str:
        """The digest of a model that runs on this server itself."""
        hosts.refuse_cloud(name)
        models = self.models()
        entry = models.get(name.lower()) or models.get(f"{name.lower()}:latest")
        if entry is None:
            raise ModelError(f"Ollama at {self.url} has no {name}. Run: ollama pull {name}")
        if remote := entry.get("remote_host") or entry.get("remote_model"):
            raise ModelError(f"Ollama forwards {name} to {remote}, so game text would leave it.")
        with hosts.well_formed(self.url):
            return str(entry["digest"])

    def chat(self, request: dict[str, Any]) -> Any:
        return hosts.fetch_json(self.url, lambda: self._http.post("/api/chat", json=request))


class OllamaBackend(ServedBackend):
    plain_advice = "Ollama gives them from release 0.12.11, so upgrade it."

    def __init__(self, settings: ModelSettings, announce: Announce) -> None:
        super().__init__(announce)
        name = settings.name or OLLAMA_MODEL
        self._server = OllamaServer(settings)
        self._options = {"temperature": TEMPERATURE, "seed": 0, "num_ctx": settings.context_tokens}
        self.identity = Identity(
            backend="ollama",
            model=name,
            digest=self._server.digest(name),
            host=str(self._server.url),
            settings=self._options,
        )

    def _check_unchanged(self) -> None:
        """A tag can be pointed at another model, even a remote one, while a game runs."""
        if self._server.digest(self.identity.model) != self.identity.digest:
            raise ModelError(f"{self.identity.model} has changed since this game first used it.")

    def _chat(self, prompt: Prompt, max_tokens: int, chances: bool) -> Reply:
        # So old an Ollama may also ignore `truncate`, and cut the prompt without a word.
        most = sum(len(m["content"].encode()) // BYTES_A_TOKEN + 8 for m in prompt.messages)
        if self._plain and most > self._options["num_ctx"]:
            raise ModelError(
                "The prompt may not fit the context, and this Ollama would cut it. Shorten the "
                "move, raise `context_tokens`, or upgrade Ollama."
            )
        reply = self._server.chat(
            {
                "model": self.identity.model,
                "messages": prompt.messages,
                "options": self._options | {"num_predict": max_tokens},
                "stream": False,
                "think": False,
                # Without these two, Ollama cuts a long prompt and answers as if it had not.
                "truncate": False,
                "shift": False,
                "keep_alive": KEEP_ALIVE,
                **({"logprobs": True, "top_logprobs": TOP_TOKENS} if chances else {}),
            }
        )
        with hosts.well_formed(self._server.url):
            return Reply(
                text=str(reply["message"]["content"]),
                chances=hosts.token_chances(reply.get("logprobs")),
                reasoned=bool(reply["message"].get("thinking")),
                cut=reply.get("done_reason") == "length",
            )
