"""What the judge learns for matrix games, from model-written cards on many subjects."""

import random
import re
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
REPORTS = (
    *("we announce that", "we publish a statement that", "we tell the press that", "we claim that"),
    *("our staff believe that", "we propose that", "a rumour spreads that", "we demand that"),
)
RESTATED = ("{}", "{}", "now {}", "{} already", "last turn {}", "{}, as we arranged")
TAKEN_FOR_GRANTED = ("we talk about our", "reporters admire our", "we review our", "we ask for")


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
            yield from _near_its_words(card, question, dice)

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


def _near_its_words(card: Sequel, question: Asked, dice: random.Random) -> Iterator[Lesson]:
    """The cards' true reasons avoid a result's words, which would teach that to use them is wrong.

    To say a thing, or to take it for granted, does not make it so.
    """
    result, reported = sentence(card.result), sentence(f"{dice.choice(REPORTS)} {card.result}")
    if question == "overturn" and dice.random() < 0.4:
        yield Lesson(reported, sentence(card.rival), "beside")
    if question != "sequel":
        return
    shorter = re.sub(r"^(\S+(?: \S+){3,}) (?:for|by|in|at|until|within) .*", r"\1", card.result)
    yield Lesson(result, sentence(dice.choice(RESTATED).format(shorter)), "stated")
    yield Lesson(sentence(card.rests[0]), result, "stated")
    if dice.random() < 0.4:
        yield Lesson(reported, dice.choice([result, sentence(card.rests[0])]), "unproven")
    if dice.random() < 0.15:
        yield Lesson(reported, reported, "stated")
    if gained := re.match(
        r"we (?:get|buy|gain|obtain|secure|build|lease) (?:an? |the )?(.+)", shorter
    ):
        yield Lesson(result, sentence(f"we have {gained[1]}"), "stated")
        for frame in dice.sample(TAKEN_FOR_GRANTED, 2):
            yield Lesson(
                sentence(f"{frame} {gained[1]}"), sentence(f"we have {gained[1]}"), "unproven"
            )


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
