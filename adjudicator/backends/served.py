"""What the back ends that ask a server share: getting a vote, whatever the server can give."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from .interface import Announce, Identity, ModelError, Prompt, whole_word

WORD_TOKENS = 16  # for a one-word answer, with any dressing
THINKING_TOKENS = 2048
LEAST_ON_WORDS = 0.01
_THINKING = re.compile(r"(?i)\s*(<think|\[think\]|<\|channel\|>|◁think)")
# Where the chat template opens the thinking, the reply has no mark, but a telling first word.
_MUSING = re.compile(r"\s*(Okay|Alright|Hmm+)\b")
_THOUGHT = re.compile(r"(?i)</think(?:ing)?>|\[/think\]|◁/think▷|final<\|message\|>")


class Reply(NamedTuple):
    text: str
    chances: dict[str, float] | None = None  # of its first token
    reasoned: bool = False  # the server set some thinking apart from the text
    cut: bool = False  # it ran into the limit

    @property
    def answer(self) -> str:
        """The text without any thinking."""
        *thoughts, rest = _THOUGHT.split(self.text)
        return rest.lstrip() if thoughts else "" if _THINKING.match(rest) else rest

    @property
    def begins_with_thought(self) -> bool:
        first = max(self.chances or {"": 1.0}, key=(self.chances or {"": 1.0}).__getitem__)
        marked = _THINKING.match(first) or _THINKING.match(self.text)
        # A server may hide the mark that opens the thinking, and then the text is empty.
        unmarked = self.cut and (_MUSING.match(self.text) or not (self.text or first.strip()))
        return bool(self.reasoned or marked or unmarked)

    @property
    def begins_with_answer(self) -> bool:
        """Whether the first token's chances are a vote, and not all on thinking or on `**`."""
        worded = sum(p for token, p in (self.chances or {}).items() if re.search(r"\w", token))
        return worded >= LEAST_ON_WORDS and not self.begins_with_thought


class ServedBackend(ABC):
    """Log probabilities where the server has them. Otherwise the plain answer is the whole vote."""

    identity: Identity
    plain_advice = ""

    def __init__(self, announce: Announce) -> None:
        self._announce, self._said = announce, set[str]()
        self._plain = self._gave_chances = self._thinks = False

    @abstractmethod
    def _chat(self, prompt: Prompt, max_tokens: int, chances: bool) -> Reply: ...

    def _check_unchanged(self) -> None:  # noqa: B027 (not every server can tell)
        """Raise ModelError if the name now stands for another model."""

    def _discourage_thinking(self) -> bool:
        """Returns whether later requests will differ, so that asking again is worth while."""
        return False

    def next_tokens(self, prompts: Sequence[Prompt]) -> list[dict[str, float]]:
        self._check_unchanged()
        return [self._vote(prompt) for prompt in prompts]

    def write(self, prompt: Prompt, max_tokens: int) -> str:
        self._check_unchanged()
        return self._answer(prompt, max_tokens)

    def _vote(self, prompt: Prompt) -> dict[str, float]:
        if not self._plain:
            reply = self._reply(prompt, 1, chances=True)
            self._gave_chances |= bool(reply.chances)
            if reply.chances and reply.begins_with_answer:
                return reply.chances
            # An empty answer has no probabilities either, and says nothing of the server.
            if not self._gave_chances and (reply.text or reply.cut):
                self._plain = True
                if not reply.begins_with_thought:
                    self._say(
                        "gives no probabilities, so its plain answer is its vote.", advice=True
                    )
        answer = re.sub(r"(?i)^\W*(the )?answer( is)?\W+", "", self._answer(prompt, WORD_TOKENS))
        return {whole_word(word[0]): 1.0} if (word := re.search(r"\w+", answer)) else {}

    def _answer(self, prompt: Prompt, max_tokens: int) -> str:
        if not self._thinks:
            reply = self._reply(prompt, max_tokens)
            if not (reply.begins_with_thought and reply.cut):
                return reply.answer
            self._thinks = True
            self._say("thinks before it answers, which is slower. Its plain answer is its vote.")
        reply = self._chat(prompt, THINKING_TOKENS + max_tokens, chances=False)
        if reply.cut and not reply.answer.strip():
            raise ModelError(
                f"{self.identity.model} was still thinking after {THINKING_TOKENS:,} tokens, or "
                "at the end of its context. Turn its thinking off or down, or use another model."
            )
        return reply.answer

    def _reply(self, prompt: Prompt, max_tokens: int, chances: bool = False) -> Reply:
        reply = self._chat(prompt, max_tokens, chances)
        if reply.begins_with_thought and self._discourage_thinking():
            return self._chat(prompt, max_tokens, chances)
        return reply

    def _say(self, text: str, advice: bool = False) -> None:
        if text not in self._said:
            self._said.add(text)
            self._announce(f"{self.identity.model} {text} {self.plain_advice * advice}".strip())
