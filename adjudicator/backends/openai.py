"""A model behind an OpenAI-compatible server, such as vLLM, llama.cpp or a LiteLLM proxy."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import httpx

from ..settings import ModelSettings
from . import hosts
from .interface import TEMPERATURE, TOP_TOKENS, Announce, Identity, ModelError, Prompt

PORT = 8080


class OpenAIBackend:
    def __init__(self, settings: ModelSettings, announce: Announce) -> None:
        url = hosts.parse_host(settings.host or "127.0.0.1", PORT)
        self._url = url if url.path.strip("/") else url.copy_with(path="/v1")
        self._http = httpx.Client(base_url=self._url, **hosts.client_options(url, settings))
        entry = self._listed(settings.name)
        if entry.get("owned_by") == "library":
            raise ModelError(
                f"{url} is an Ollama server, whose OpenAI interface cuts long prompts and hides "
                "remote models. Use `backend: ollama`."
            )
        hosts.refuse_cloud(entry["id"])
        # This API has no digest of the weights. The listing is the nearest thing.
        listing = json.dumps([entry["id"], entry.get("root"), entry.get("meta")], sort_keys=True)
        self.identity = Identity(
            backend="openai",
            model=entry["id"],
            digest=f"listing:{hashlib.sha256(listing.encode()).hexdigest()}",
            host=str(self._url),
            settings={"temperature": TEMPERATURE, "seed": 0},
        )

    def _listed(self, name: str | None) -> dict[str, Any]:
        listing = hosts.fetch_json(self._url, lambda: self._http.get("models"))
        with hosts.well_formed(self._url):
            entries: dict[str, dict[str, Any]] = {str(e["id"]): e for e in listing["data"]}
        if name is None and len(entries) == 1:
            (name,) = entries
        if name not in entries:
            raise ModelError(f"Name one of the models at {self._url}: {', '.join(entries)}.")
        return entries[name]

    def next_tokens(self, prompts: Sequence[Prompt]) -> list[dict[str, float]]:
        choices = [self._chat(p, 1, logprobs=True, top_logprobs=TOP_TOKENS) for p in prompts]
        with hosts.well_formed(self._url):
            return [
                hosts.token_chances(c["logprobs"]["content"][0]["top_logprobs"]) for c in choices
            ]

    def write(self, prompt: Prompt, max_tokens: int) -> str:
        choice = self._chat(prompt, max_tokens)
        with hosts.well_formed(self._url):
            return str(choice["message"]["content"] or "")

    def _chat(self, prompt: Prompt, max_tokens: int, **extra: Any) -> Any:
        request = {"model": self.identity.model, "messages": prompt.messages, **extra}
        request |= {"max_tokens": max_tokens, **self.identity.settings}
        reply = hosts.fetch_json(
            self._url, lambda: self._http.post("chat/completions", json=request)
        )
        with hosts.well_formed(self._url):
            # A word is at least one token, so a smaller count means that the server cut the prompt.
            words = sum(len(message["content"].split()) for message in prompt.messages)
            if (reply.get("usage") or {}).get("prompt_tokens", words) < words:
                raise ModelError(
                    f"The server at {self._url} cut the prompt. Raise its context size."
                )
            return reply["choices"][0]
