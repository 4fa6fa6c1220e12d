"""Checking the label on a student's statement.

What is shown as computed, or as doctrine, is always the source's own sentence. A statement that
says the same in other words is replaced by it. Any other is an assumption, whatever it was called.
Code compares names and figures, and the judge says whether the rest means the same.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...adjudicator.reading.phrases import in_digits
from ...adjudicator.reading.text import clean
from ...adjudicator.weighing.evidence import STATED_FROM
from ...adjudicator.weighing.questions import Judge
from ...envs.core.wording import sentences
from ..record.conference import Label, Statement
from .reading import ranked, stems

CANDIDATES = 3  # lines that the judge reads
_NUMBERED = re.compile(r"\b([^\W\d_]{2,})-(\d+)\b(?![.,]?\d|%)")  # a name such as unit-2
_FIGURE = re.compile(r"(?<![\d.])(-|minus |negative )?(\d+(?:\.\d+)?)( ?(?:%|per ?cent|pct))?")
_PRONOUN = re.compile(r"\b(?:this|that|no|number|\w{4,}ing) one\b|\bone (?:with|that)\b|\b1st\b")
_UNIT = re.compile(r"(?<![\w.-])(\d+) ([^\W\d_]+)")
_PROPER = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_CITING = re.compile(r"(?i)^(?:\w+ ){0,2}(?:doctrine|(?:work)?sheet)(?:,| says(?: that| to)?) ")


class Claim(NamedTuple):
    words: set[str]
    names: set[str]
    figures: set[tuple[float, bool]]  # each with whether it is a percentage
    units: dict[str, list[str]]  # the word after each count

    @classmethod
    def of(cls, text: str, lines: str) -> "Claim":
        """Its names are those of the `lines`."""
        text = in_digits(_PRONOUN.sub(" ", clean(text).casefold()))
        for word, _ in set(_NUMBERED.findall(lines.casefold())):
            text = re.sub(rf"\b{word} ?(?=\d)", f"{word}-", text)
        names, text = {found[0] for found in _NUMBERED.finditer(text)}, _NUMBERED.sub(" ", text)
        words = set(stems(_FIGURE.sub(" ", text)))
        return cls(
            words,
            names | (words & set(stems(" ".join(_PROPER.findall(lines))))),
            {(float(n) * (-1 if sign else 1), bool(p)) for sign, n, p in _FIGURE.findall(text)},
            {count: stems(word) for count, word in _UNIT.findall(text)},
        )

    def within(self, source: "Claim") -> bool:
        units = (source.units.get(count, []) for count, own in self.units.items() if own)
        return (
            self.names <= source.names
            and self.figures <= source.figures
            and all(map(self.words.issuperset, units))
        )


def _possible(text: str, lines: Sequence[str], strict: bool) -> list[str]:
    """Those with all of a text's names and figures. If `strict`, only the nearest to its words."""
    said, *claims = (Claim.of(each, "\n".join(lines)) for each in (text, *lines))
    shared = [len((said.words | said.names) & (each.words | each.names)) for each in claims]
    nearest = max(shared, default=0) * strict
    return [
        line
        for line, claim, count in zip(lines, claims, shared, strict=True)
        if count >= nearest and said.within(claim)
    ]


def _sources(
    text: str, claimed: Label, worksheet: Sequence[str], doctrine: Mapping[str, tuple[str, ...]]
) -> Iterator[Statement]:
    """What a text may be a wording of."""
    if claimed == "computed":
        for line in _possible(text, worksheet, strict=True)[:CANDIDATES]:
            yield Statement(text=line, label=claimed, claimed=claimed)
    for source, passages in doctrine.items() if claimed == "doctrine" else ():
        near = [*dict.fromkeys([*ranked(passages, text), *passages[:CANDIDATES]])][:CANDIDATES]
        for passage in _possible(text, [text] if text in passages else near, strict=False):
            yield Statement(text=passage, label=claimed, source=source, claimed=claimed)


def checked(
    text: str,
    claimed: Label,
    worksheet: Sequence[str],
    doctrine: Mapping[str, tuple[str, ...]],
    judge: Judge | None = None,
) -> Statement:
    """With no judge, words that code can neither match nor rule out are not held against anyone."""

    def typed(text: str) -> list[str]:
        return re.findall(r"-?\w+", clean(text).casefold())

    sources = [*_sources(text, claimed, worksheet, doctrine)]
    if quoted := next((each for each in sources if typed(each.text) == typed(text)), None):
        return quoted
    if judge is None:
        return Statement(text=text, label="assumption", claimed=None if sources else claimed)
    said = _CITING.sub("", text)
    support = {
        each: max(judge.vote("support", part, said)["stated"] for part in _parts(each.text))
        for each in sources
    }
    best = max(support, key=support.__getitem__, default=None)
    if best and support[best] >= STATED_FROM:
        return best
    return Statement(text=text, label="assumption", claimed=claimed)


def _parts(source: str) -> set[str]:
    """A part will do, and a passage of a manual is too long for the judge to read at once."""
    own = sentences(source)
    return {source, *own, *(half for each in own for half in each.split(", and "))}
