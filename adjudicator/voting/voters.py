"""Asking closed questions: the small voters, and the language model where it could swing them."""

import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from math import isfinite
from typing import Any, NamedTuple

from ...envs.files import Section
from ..backends import Backend, Message, ModelError, Prompt
from ..backends.interface import whole_word
from ..reading.text import clean
from ..weighing.questions import Asked, Judge
from .prompts import Prompts, prefix_id
from .weights import MODEL, Vote, Votes, Weights, combined

# Less than this share of probability on the allowed answers is nonsense.
MIN_ON_TOPIC = 0.01
# Added to each of the model's answers: back ends report only the likeliest tokens. Beside other
# voters the floor is higher, which bounds the model's sway, and so how often it must be asked.
FLOOR, VOTING_FLOOR = 0.002, 0.05


class TooSlowError(Exception):
    """A hurried voters would have had to ask the language model or the judge."""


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


class Answer(dict[str, float]):
    """The probability of each label."""

    @property
    def best(self) -> str:
        return max(self, key=self.__getitem__)

    @property
    def confidence(self) -> float:
        return max(self.values())


class Question(NamedTuple):
    name: str
    fields: Mapping[str, str]
    labels: Mapping[str, Sequence[str]]  # each label, and the model's words for it
    votes: Votes = {}  # noqa: RUF012 (it is never changed)
    context: str | None = None
    decides: Callable[[Answer], Hashable] = lambda answer: answer.best  # what is made of it


def word_chances(tokens: Mapping[str, float], words: Sequence[str]) -> dict[str, float]:
    """Each token's probability, shared among the words that it could begin."""
    chances = dict.fromkeys(words, 0.0)
    for token, chance in tokens.items():
        start = token.strip(" \n\"'*").lower()
        begun = [word for word in chances if start and whole_word(word).startswith(start)]
        for word in begun:
            chances[word] += chance / len(begun)
    return chances


def could_swing(question: Question, answer: Answer, weight: float) -> bool:
    """Whether a model of that weight could change what is made of the other voters' answer."""
    sway = ((1 + VOTING_FLOOR) / VOTING_FLOOR) ** weight

    def swayed(words: Sequence[str], factor: float) -> Answer:
        scores = {k: p * (factor if question.labels[k] == words else 1) for k, p in answer.items()}
        total = sum(scores.values())
        return Answer({label: score / total for label, score in scores.items()})

    extremes = (swayed(w, factor) for w in question.labels.values() for factor in (sway, 1 / sway))
    return any(question.decides(each) != question.decides(answer) for each in extremes)


class Voters:
    """Puts questions to the voters, and logs every exchange with the language model."""

    def __init__(
        self,
        backend: Backend,
        prompts: Prompts,
        transcript: Transcript,
        weights: Weights | None = None,
        judge: Judge | None = None,
        hurried: bool = False,
    ) -> None:
        """With no `weights` the model votes alone, as a second opinion does."""
        self._backend, self._prompts, self._transcript = backend, prompts, transcript
        self._weights, self._judge, self._hurried = weights, judge, hurried
        self._replies: dict[Prompt, dict[str, float]] = {}

    def judged(self, question: Asked, first: str, second: str) -> Vote:
        if self._hurried:
            raise TooSlowError
        return self._judge.vote(question, first, second) if self._judge else {}

    def unaided(self, name: str, votes: Votes) -> Answer:
        """The answer of all voters but the language model."""
        assert self._weights
        return Answer(combined(votes, self._weights[name]))

    def ask(self, *questions: Question, ahead: Sequence[Question] = ()) -> list[Answer]:
        """Answers to `questions`. Those `ahead` should come next, and share the model's pass."""
        asked = {self._prompt(q): q.name for q in (*questions, *ahead) if not self.settled(q)}
        if new := [prompt for prompt in asked if prompt not in self._replies]:
            if self._hurried:
                raise TooSlowError
            names = [asked[prompt] for prompt in new]
            replies = self._logged(names, new, None, lambda: self._next_tokens(new))
            self._replies.update(zip(new, replies, strict=True))
        return [self._answer(question) for question in questions]

    def settled(self, question: Question) -> bool:
        """Whether no answer of the language model could change what is made of the question."""
        if self._weights is None:
            return False
        if not question.votes:  # a detail of an order, which no other voter could read
            return not self._weights["order"][MODEL]
        answer = self.unaided(question.name, question.votes)
        return not could_swing(question, answer, self._weights[question.name][MODEL])

    def _answer(self, question: Question) -> Answer:
        if self.settled(question):
            if question.votes:
                return self.unaided(question.name, question.votes)
            return Answer(dict.fromkeys(question.labels, 1 / len(question.labels)))
        if self._weights is None or not question.votes:
            return self._models_vote(question, FLOOR)
        votes = {**question.votes, MODEL: self._models_vote(question, VOTING_FLOOR)}
        return Answer(combined(votes, self._weights[question.name]))

    def models_vote(self, question: Question) -> Answer:
        """What the model would add to the question's votes. The voters must have no weights."""
        self.ask(ahead=[question])
        return self._models_vote(question, VOTING_FLOOR)

    def _prompt(self, question: Question) -> Prompt:
        return self._prompts.build(question.name, question.fields, question.context)

    def write(
        self, name: str, fields: Mapping[str, str], max_tokens: int, context: str | None = None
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

    def _models_vote(self, question: Question, floor: float) -> Answer:
        tokens = self._replies[self._prompt(question)]
        words = word_chances(tokens, [w for words in question.labels.values() for w in words])
        if sum(words.values()) < MIN_ON_TOPIC:
            said = max(tokens, key=tokens.__getitem__, default="")
            raise NonsenseError(
                f"{self._backend.identity.model} answered {said!r:.40}, which is not one of: "
                f"{', '.join(words)}."
            )
        scores = {k: floor + sum(words[w] for w in own) for k, own in question.labels.items()}
        total = sum(scores.values())
        return Answer({label: score / total for label, score in scores.items()})
