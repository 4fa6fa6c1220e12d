"""What the adapter is shown in one pass over the marked moves: each time a little different."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...envs.core import Side
from ...envs.core.wording import sentences
from ...envs.proximity.orders import numbered_orders
from ..reading.reader import UNLISTED, example_bank
from ..reading.text import clean
from ..weighing.practice import fact_cards
from . import mentions
from .adapter import Labels, Mention, as_read
from .corpus import Marked, Part

ORDERS = list(dict.fromkeys(order.kind for side in Side for order in numbered_orders(side, 1)))
ORDERED = {"asks": "no"}
TYPOS = 0.2  # of texts
JOINTS = (", ", ", ", " - ", "; ", ", and ", " and ", " ", ", also ", ": ", " btw ", ", but ")
_OF_THE_GAME = re.compile(r"^On turn|cross-section|telescope measures|telescopes are passive")
_JOINING = re.compile(r"(?i)\W*((and|so|but|because|since|as|then|also|though|plus|btw)\b\W*)*")


class Lesson(NamedTuple):
    text: str
    answers: dict[str, str]
    roles: Sequence[str | None] = ()  # of each character
    mentions: Sequence[Mention] = ()
    sentinel: int | None = None


def labels(effects: Sequence[str]) -> Labels:
    return {
        "order": [*ORDERS, "exception", "unclear"],
        "ecm": ["no", "yes"],
        "effect": [*effects, UNLISTED],
        "act": ["possible", "impossible"],
        "asks": ["no", "yes"],
    }


class Lessons:
    def __init__(self, moves: Sequence[Marked], sides: dict[str, Side], seed: int) -> None:
        """`sides` has the side of each effect."""
        self._dice = random.Random(seed)
        self._moves = [*moves, *_example_moves(sides)]
        bank = example_bank()
        marks = {"claim": "c", "instruction": "i", "status": "o", "argument": "r", "action": ""}
        self._clauses = [Part(clean(t), marks[k]) for k in marks for t in bank["clauses"][k]]
        kinds = {"strong": "s", "weak": "r", "harmful": "h", "untrue": "u"}
        self._clauses += [Part(clean(t), kinds[k]) for k in kinds for t in bank["reasons"][k]]
        self._asides = [p for m in moves for p in m.parts if p.mark and " " in p.text.strip()]

    def one_pass(self) -> Iterator[Lesson]:
        chance = self._dice.random
        for move in self._moves:
            parts = self._mistyped(move.parts) if chance() < TYPOS else move.parts
            if move.label == "question":
                yield from self._question(move.side, parts)
                continue
            yield from self._reading(move, parts)
            if not any(part.mark for part in parts) and chance() < 0.3:
                parts = self._with_aside(parts)
            for lesson in _screening(parts):
                if set(lesson.roles) - {"action", None} or chance() < 0.35:
                    yield lesson
        for part in self._clauses:
            if part.mark != "u":  # it may as well be a claim
                yield from _screening([part])

        for card in fact_cards():  # statements about the world, which are reasons and not actions
            told = [card.fact] * ("has done this:" not in card.fact)
            for text in (*told, *card.stated[:2], self._dice.choice(card.unproven)):
                if chance() < 0.6 and not _OF_THE_GAME.search(card.fact):
                    yield from _screening([Part(clean(text), "s")])

    def _question(self, side: Side, parts: Sequence[Part]) -> Iterator[Lesson]:
        """Twice, since questions are few: as typed, and with no question mark."""
        text = "".join(part.text for part in parts)
        for wording in (text, text.rstrip("?")):
            yield Lesson(as_read(side, wording.strip(" ."))[0], {"asks": "yes"})

    def _reading(self, move: Marked, parts: Sequence[Part]) -> Iterator[Lesson]:
        """The move without its claims, as screening leaves it; an exception often bare."""
        is_order = move.label in ORDERS
        bare = not is_order and move.label != "unclear" and self._dice.random() < 0.6
        kept = [p for p in parts if not p.flagged and not (bare and p.mark)]
        spoken = [p for p in kept if p.mark or not _JOINING.fullmatch(p.text)]
        if not spoken:
            return
        if self._dice.random() < 0.6 or len(kept) < len(parts):
            text = ". ".join(_trimmed(part.text) for part in spoken)
        else:
            text = "".join(part.text for part in parts).strip(" .")
        shown, found = as_read(move.side, text)
        if move.label == "unclear":
            # Code refuses a SENTINEL that does not exist, and another scenario may have it.
            if all(0 < k < 4 for k in mentions.sentinels(text, bare=True)):
                yield Lesson(
                    shown,
                    {"order": "unclear"} | ({} if any("?" in p.text for p in parts) else ORDERED),
                )
        elif is_order:
            ecm = {"ecm": "yes" if move.ecm else "no"} if move.side is Side.RED else {}
            yield Lesson(shown, {"order": move.label} | ecm | ORDERED, (), found, move.sentinel)
        elif move.label == "impossible":
            yield Lesson(shown, {"order": "exception", "act": "impossible"} | ORDERED)
        else:
            answers = {"order": "exception", "act": "possible", "effect": move.label}
            yield Lesson(shown, answers | ORDERED)

    def _with_aside(self, parts: Sequence[Part]) -> list[Part]:
        action = Part(parts[0].text.rstrip(" .!"))
        both = [action, self._dice.choice(self._asides)]
        first, second = both if self._dice.random() < 0.65 else reversed(both)
        return [first, Part(self._dice.choice(JOINTS)), second]

    def _mistyped(self, parts: Sequence[Part]) -> list[Part]:
        def slip(match: re.Match[str]) -> str:
            word, at = match[0], self._dice.randrange(1, len(match[0]) - 1)
            if self._dice.random() > 0.2:
                return word
            middle = self._dice.choice(
                [word[at + 1] + word[at], word[at + 1], word[at] + word[at : at + 2]]
            )
            return word[:at] + middle + word[at + 2 :]

        return [p._replace(text=re.sub(r"[A-Za-z]{5,}", slip, p.text)) for p in parts]


def _trimmed(text: str) -> str:
    return re.sub(r"(?i)\W*\b(and|so|but|because|since|as)\W*$", "", text).strip(" ,.;:-()")


def _screening(parts: Sequence[Part]) -> Iterator[Lesson]:
    text, roles, done = "".join(part.text for part in parts), [], 0
    for part in parts:
        # A word that joins two clauses belongs to neither.
        joining = _JOINING.match(part.text)
        start = joining.end() if joining and not part.mark else 0
        end = len(part.text) if part.mark else part.text.find(t := _trimmed(part.text)) + len(t)
        roles += [part.role if start <= at < end else None for at in range(len(part.text))]
    for sentence in sentences(text):
        done = text.index(sentence, done) + len(sentence)
        yield Lesson(sentence, {}, roles[done - len(sentence) : done])


def _example_moves(sides: dict[str, Side]) -> Iterator[Marked]:
    """The classifiers' examples, with what code reads of their SENTINEL and ECM."""
    bank = example_bank()
    for side in Side:
        groups = bank["orders"][side.key] | {UNLISTED: bank["unlisted"][side.key]}
        groups |= {name: bank["effects"].get(name, ()) for name in sides if sides[name] is side}
        groups["impossible"] = bank["acts"]["impossible"][side::2]
        for label, texts in groups.items():
            for text in map(clean, texts):
                named, jams = mentions.sentinels(text), mentions.jamming(text)
                if len(named) < 2 and (jams is not None or not mentions.hints_at_jamming(text)):
                    yield Marked(side, label, next(iter(named), None), bool(jams), (Part(text),))
