"""A model behind an OpenAI-compatible server, such as vLLM, llama.cpp or a LiteLLM proxy."""

import hashlib
import json
import re
from typing import Any

import httpx

from ..settings import ModelSettings
from . import hosts
from .interface import TEMPERATURE, TOP_TOKENS, Announce, Identity, ModelError, Prompt
from .served import WORD_TOKENS, Reply, ServedBackend

PORT = 8080
SETTINGS = {"temperature": TEMPERATURE, "seed": 0}
LIMITS = ("max_tokens", "max_completion_tokens")  # two names for one thing
THINKING = "chat_template_kwargs"
FEWEST_TOP_TOKENS = 5  # some hosts allow no more
_OBJECTION = re.compile(
    r"(?i)unsupported|(not|n't) support|unrecogni[sz]ed|unknown|unexpected|deprecated|"
    r"not (allowed|permitted|enabled|available)|extra_forbidden|"
    r"(logprobs|temperature).{0,40}(must|should|greater|only)"
)
_TOO_FEW_TOKENS = re.compile(r"(?i)max_\w*tokens.{0,80}(minimum|at least|greater than or|>=)")

Options = dict[str, Any]


class OpenAIBackend(ServedBackend):
    def __init__(self, settings: ModelSettings, announce: Announce) -> None:
        super().__init__(announce)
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
        digest, former = _digests(entry)
        self.identity = Identity(
            backend="openai",
            model=entry["id"],
            digest=digest,
            former_digests=former,
            host=str(self._url),
            settings=SETTINGS,
        )
        self._options: Options = {"max_tokens": None, "logprobs": True, "top_logprobs": TOP_TOKENS}
        self._options |= SETTINGS
        self._discouraged, self._fewest_tokens = False, 1

    def _listed(self, name: str | None) -> dict[str, Any]:
        listing = hosts.fetch_json(self._url, lambda: self._http.get("models"))
        with hosts.well_formed(self._url):
            entries: dict[str, dict[str, Any]] = {str(e["id"]): e for e in listing["data"]}
        if name is None and len(entries) == 1:
            (name,) = entries
        if name not in entries:
            raise ModelError(f"Name one of the models at {self._url}: {', '.join(entries)}.")
        return entries[name]

    def _discourage_thinking(self) -> bool:
        untried, self._discouraged = not self._discouraged, True
        if untried:
            self._options |= {THINKING: {"enable_thinking": False}}
        return untried

    def _chat(self, prompt: Prompt, max_tokens: int, chances: bool) -> Reply:
        """A server that refuses an option by name is asked again without it."""
        options = self._options
        while True:
            sent = {k: v for k, v in options.items() if chances or "logprobs" not in k}
            sent |= {key: max(max_tokens, self._fewest_tokens) for key in LIMITS if key in sent}
            try:
                reply = self._post(prompt, sent)
                break
            except hosts.RefusedError as error:
                if "output limit was reached" in error.reason:  # OpenAI's, in mid-thought
                    reply = Reply("", cut=True)
                    break
                if _TOO_FEW_TOKENS.search(error.reason) and self._fewest_tokens < WORD_TOKENS:
                    self._fewest_tokens = WORD_TOKENS
                elif fewer := _conceded(options, sent, error.reason):
                    options = fewer
                elif THINKING in options and error.status in (400, 422):  # few hosts know it
                    options = {key: value for key, value in options.items() if key != THINKING}
                else:
                    raise
        if "temperature" not in options:
            self._say("refuses a temperature of 0, so its answers may not repeat.")
        # Only what led to an answer is kept.
        self._options, settings = options, {k: options[k] for k in SETTINGS if k in options}
        self.identity = self.identity.model_copy(update={"settings": settings})
        return reply

    def _post(self, prompt: Prompt, options: Options) -> Reply:
        request = {"model": self.identity.model, "messages": prompt.messages, **options}
        reply = hosts.fetch_json(
            self._url, lambda: self._http.post("chat/completions", json=request)
        )
        with hosts.well_formed(self._url):
            # A word is at least one token, so a smaller count means that the server cut the prompt.
            words = sum(len(message["content"].split()) for message in prompt.messages)
            if ((reply.get("usage") or {}).get("prompt_tokens") or words) < words:
                raise ModelError(
                    f"The server at {self._url} cut the prompt. Raise its context size."
                )
            choice = reply["choices"][0]
            message = choice["message"]
            parts = message.get("content") or ""
            parts = parts if isinstance(parts, list) else [{"type": "text", "text": parts}]
            thoughts = [message.get("reasoning_content"), message.get("reasoning")]
            return Reply(
                text="".join(str(part["text"]) for part in parts if part["type"] == "text"),
                chances=hosts.token_chances((choice.get("logprobs") or {}).get("content")),
                reasoned=any(thoughts) or any(part["type"] == "thinking" for part in parts),
                cut=choice.get("finish_reason") == "length",
            )


def _conceded(options: Options, sent: Options, reason: str) -> Options | None:
    """The options with one that the server objects to replaced or dropped, if there is one."""
    order = ("max_tokens", "top_logprobs", "logprobs", THINKING, "seed", "temperature")
    named = (key for key in order if key in sent and re.search(rf"(?i)\b{key}\b", reason))
    if (key := next(named, None)) is None or not _OBJECTION.search(reason):
        return None
    if key == "top_logprobs" and options[key] > FEWEST_TOP_TOKENS:
        return options | {key: FEWEST_TOP_TOKENS}
    dropped = ("logprobs", "top_logprobs") if "logprobs" in key else (key,)
    rest = {name: value for name, value in options.items() if name not in dropped}
    return rest | ({"max_completion_tokens": None} if key == "max_tokens" else {})


def _digests(entry: dict[str, Any]) -> tuple[str, frozenset[str]]:
    """This API has no digest of the weights. The listing is the nearest thing.

    llama.cpp lists its context size, a multiple of 256, which is no part of the model. Releases up
    to 0.2 hashed it too, so their records hold one of the second result.
    """

    def digest(meta: object) -> str:
        listing = json.dumps([entry["id"], entry.get("root"), meta], sort_keys=True)
        return f"listing:{hashlib.sha256(listing.encode()).hexdigest()}"

    meta = entry.get("meta")
    if not (isinstance(meta, dict) and "n_ctx" in meta):
        return digest(meta), frozenset()
    sizes = (meta["n_ctx"], *range(256, 2**20 + 1, 256))
    former = frozenset(digest(meta | {"n_ctx": size}) for size in sizes)
    return digest({key: value for key, value in meta.items() if key != "n_ctx"}), former
