"""Asking closed questions: the model's next-token probabilities, times the examples' vote."""

import time
from collections.abc import Callable, Mapping, Sequence
from math import isfinite
from typing import Any, NamedTuple

from ..envs.files import Section
from .backends import Backend, Message, ModelError, Prompt
from .prompts import Prompts, prefix_id
from .text import clean

# Less than this share of probability on the allowed answers is nonsense.
MIN_ON_TOPIC = 0.01
# Added to each of the model's answers: back ends report only the likeliest tokens.
FLOOR = 0.002
# A vote is settled if no answer of the model could give the other labels this much together.
SETTLED_BELOW = 0.1


class NonsenseError(ModelError):
    """The model answered, but not the question."""


class Call(Section):
    """One exchange with a model. The full prompt is the prefix with this id, then `messages`."""

    model: str
    question: str
    prefix: str
    messages: tuple[Message, ...]
    max_tokens: int | None  # None for a closed question
    answer: dict[str, float] | str | None
    error: str | None = None
    seconds: float


Transcript = Callable[[Call], None]


class Question(NamedTuple):
    name: str
    fields: Mapping[str, str]
    labels: Mapping[str, Sequence[str]]  # each label, and the model's words for it
    prior: Mapping[str, float] | None = None
    context: Message | None = None


class Answer(dict[str, float]):
    """The probability of each label."""

    @property
    def best(self) -> str:
        return max(self, key=self.__getitem__)

    @property
    def confidence(self) -> float:
        return max(self.values())


def word_chances(tokens: Mapping[str, float], words: Sequence[str]) -> dict[str, float]:
    """Each token's probability, shared among the words that it could begin."""
    chances = dict.fromkeys(words, 0.0)
    for token, chance in tokens.items():
        start = token.strip(" \n\"'*").lower()
        begun = [word for word in chances if start and word.startswith(start)]
        for word in begun:
            chances[word] += chance / len(begun)
    return chances


class Panel:
    """Puts questions to one model, and logs every exchange."""

    def __init__(
        self, backend: Backend, prompts: Prompts, transcript: Transcript, weight: float | None = 1
    ) -> None:
        """`weight` scales the model's vote. With None it votes alone, as a second opinion."""
        self._backend, self._prompts, self._transcript = backend, prompts, transcript
        self._weight = weight
        self._replies: dict[Prompt, dict[str, float]] = {}

    def ask(self, *questions: Question, ahead: Sequence[Question] = ()) -> list[Answer]:
        """Answers to `questions`. Those `ahead` should come next, and share the model's pass."""
        asked = {self._prompt(q): q.name for q in (*questions, *ahead)}
        if new := [prompt for prompt in asked if prompt not in self._replies]:
            names = [asked[prompt] for prompt in new]
            replies = self._logged(names, new, None, lambda: self._next_tokens(new))
            self._replies.update(zip(new, replies, strict=True))
        return [self._weigh(q, self._replies[self._prompt(q)]) for q in questions]

    def settled(self, question: Question) -> bool:
        """Whether the examples are so sure that the model could not swing their vote."""
        if not question.prior or self._weight is None:
            return False
        sure = max(question.prior.values())
        sway = ((1 + FLOOR) / FLOOR) ** self._power(question)
        return (1 - sure) * sway < SETTLED_BELOW * sure

    def _power(self, question: Question) -> float:
        assert self._weight is not None
        return self._weight * self._prompts.file.questions[question.name].weight

    def _prompt(self, question: Question) -> Prompt:
        return self._prompts.build(question.name, question.fields, question.context)

    def write(
        self, name: str, fields: Mapping[str, str], max_tokens: int, context: Message | None = None
    ) -> str:
        """Prose, cleaned as a player's text is."""
        prompt = self._prompts.build(name, fields, context)
        (text,) = self._logged(
            [name], [prompt], max_tokens, lambda: [self._backend.write(prompt, max_tokens)]
        )
        return " ".join(clean(text[: 20 * max_tokens]).split())

    def _next_tokens(self, prompts: list[Prompt]) -> list[dict[str, float]]:
        replies = self._backend.next_tokens(prompts)
        chances = [chance for reply in replies for chance in reply.values()]
        if len(replies) != len(prompts) or not all(isfinite(p) and 0 <= p < 1.01 for p in chances):
            raise ModelError(f"{self._backend.identity.model} did not answer with probabilities.")
        return replies

    def _logged(
        self,
        names: list[str],
        prompts: list[Prompt],
        max_tokens: int | None,
        call: Callable[[], list[Any]],
    ) -> list[Any]:
        started, replies, failure = time.perf_counter(), [None] * len(prompts), None
        try:
            replies = call()
        except ModelError as error:
            failure = error
        seconds = round((time.perf_counter() - started) / len(prompts), 3)
        for name, prompt, reply in zip(names, prompts, replies, strict=True):
            self._transcript(
                Call(
                    model=self._backend.identity.model,
                    question=name,
                    prefix=prefix_id(prompt.prefix),
                    messages=prompt.tail,
                    max_tokens=max_tokens,
                    answer=reply,
                    error=str(failure) if failure else None,
                    seconds=seconds,
                )
            )
        if failure:
            raise failure
        return replies

    def _weigh(self, question: Question, tokens: Mapping[str, float]) -> Answer:
        words = word_chances(tokens, [w for words in question.labels.values() for w in words])
        if sum(words.values()) < MIN_ON_TOPIC:
            said = max(tokens, key=tokens.__getitem__, default="")
            raise NonsenseError(
                f"{self._backend.identity.model} answered {said!r:.40}, which is not one of: "
                f"{', '.join(words)}."
            )
        prior, weight = None, 1.0
        if question.prior and self._weight is not None:
            prior, weight = question.prior, self._power(question)
        scores = {
            label: (FLOOR + sum(words[w] for w in own)) ** weight * (prior[label] if prior else 1)
            for label, own in question.labels.items()
        }
        total = sum(scores.values())
        return Answer({label: score / total for label, score in scores.items()})
