"""What the adjudicator needs from a language model."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from pydantic import Field

from ...envs.files import Section

TEMPERATURE = 0
TOP_TOKENS = 20  # the most that Ollama and OpenAI's API will return
THIS_PROCESS = "this process"

Announce = Callable[[str], None]


class ModelError(RuntimeError):
    """The model is missing, down, slow or talking nonsense. No move is spent on it."""


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


class Prompt(NamedTuple):
    """A conversation. Many questions share a prefix, which back ends cache."""

    prefix: tuple[Message, ...]
    tail: tuple[Message, ...]

    @property
    def messages(self) -> list[dict[str, str]]:
        return [message._asdict() for message in (*self.prefix, *self.tail)]


class Identity(Section):
    """Which model answered, where the text went, and with what settings."""

    backend: str
    model: str
    digest: str
    host: str
    settings: dict[str, Any]
    # What earlier releases may have recorded for this same model.
    former_digests: frozenset[str] = Field(default=frozenset(), exclude=True, repr=False)

    def had(self, digest: str) -> bool:
        return digest == self.digest or digest in self.former_digests

    def __str__(self) -> str:
        where = "in" if self.host == THIS_PROCESS else "at"
        return f"{self.model} ({self.backend}, {where} {self.host})"


def whole_word(word: str) -> str:
    """A plain answer as a token. The full stop says that it is not the start of a longer word."""
    return f"{word}."


class Backend(Protocol):
    """A language model at temperature 0. Any failure is a ModelError; no prompt is ever cut."""

    identity: Identity

    def next_tokens(self, prompts: Sequence[Prompt]) -> list[dict[str, float]]:
        """For each prompt, the likeliest first tokens of the answer, with their probabilities."""

    def write(self, prompt: Prompt, max_tokens: int) -> str:
        """The answer in words."""
