"""What the judge learns for matrix games, from model-written cards on many subjects."""

import random
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from ...envs.files import CONFIGS, read_lines
from ..weighing.questions import LABELS, Asked
from ..weighing.tuning import Lesson
from .scope import SUBJECT, TOP
from .voice import as_we, sentence

SHIPPED = CONFIGS / "prompts" / "matrix"
PASSES = {"scope": 3, "relevance": 2, "overturn": 2, "sequel": 2}
# Two questions go on from what the shipped judge has learned of like ones.
FROM: dict[Asked, Asked] = {"relevance": "bearing", "sequel": "support"}


class Scoped(BaseModel):
    text: str
    level: int | Literal["void"]


class Move(BaseModel):
    """The lists hold places in its world's facts."""

    party: str
    action: str
    result: str
    helps: list[int]
    hinders: list[int]
    none: list[int]


class World(BaseModel):
    facts: list[str]
    moves: list[Move]


class Overturning(BaseModel):
    result: str
    against: list[str]
    beside: list[str]


class Sequel(BaseModel):
    result: str
    rests: list[str]  # reasons
    beyond: list[str]
    helps: str  # these three are moves
    none: str
    hinders: str | None = None
    rival: str  # these two are other parties' results
    beside: str


def passes_for(question: Asked, seed: int) -> list[list[Lesson]]:
    dice, sequels = random.Random(seed), read_lines(SHIPPED / "sequel.jsonl", Sequel)

    def lessons() -> Iterator[Lesson]:
        path = SHIPPED / f"{question}.jsonl"
        if question == "scope":
            yield from map(_scope, read_lines(path, Scoped))
        elif question == "relevance":
            yield from _relevance(read_lines(path, World), dice)
        elif question == "overturn":
            yield from _overturn(read_lines(path, Overturning), dice)
        for card in sequels:
            for text, label in _of_sequel(card, question, dice.choice(sequels)):
                yield Lesson(sentence(card.result), sentence(text), label)

    return [list(lessons()) for _ in range(PASSES[question])]


def _of_sequel(card: Sequel, question: Asked, another: Sequel) -> Iterator[tuple[str, str]]:
    if question == "relevance":
        yield from ((move, label) for label in LABELS[question] if (move := getattr(card, label)))
    elif question == "overturn":
        yield from ((card.rival, "against"), (card.beside, "beside"))
    elif question == "sequel":
        yield from ((reason, "stated") for reason in card.rests)
        yield from ((reason, "unproven") for reason in card.beyond)
        yield from [(another.rests[-1], "unproven")] * (another is not card)


def _scope(card: Scoped) -> Lesson:
    if card.level == "void":
        return Lesson(SUBJECT, sentence(card.text), "void")
    return Lesson(SUBJECT, sentence(card.text), (1 - card.level / TOP, 0.0, card.level / TOP))


def _relevance(worlds: Sequence[World], dice: random.Random) -> Iterator[Lesson]:
    for world in worlds:
        for move in world.moves:
            names = [move.party.removeprefix("The ").removeprefix("the ")]
            for label in LABELS["relevance"]:
                places = getattr(move, label)
                for place in dice.sample(places, min(len(places), 3)):
                    whole = f"{move.action}, so that {move.result}"
                    act = move.result if dice.random() < 0.15 else whole
                    fact, act = (sentence(as_we(t, names)) for t in (world.facts[place], act))
                    yield Lesson(fact, act, label)


def _overturn(cards: Sequence[Overturning], dice: random.Random) -> Iterator[Lesson]:
    for card in cards:
        result = sentence(card.result)
        for label in ("against", "beside"):
            yield from (Lesson(result, sentence(text), label) for text in getattr(card, label))
        if dice.random() < 0.2:
            yield Lesson(result, sentence(dice.choice(cards).result), "beside")
        if dice.random() < 0.1:
            yield Lesson(result, result, "same")
