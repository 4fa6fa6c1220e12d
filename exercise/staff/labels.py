"""Checking the label on a student's statement.

What is shown as computed, or as doctrine, is always the source's own sentence. A statement that
says the same in other words is replaced by it. Any other is an assumption, whatever it was called.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...adjudicator.reading.phrases import as_digits
from ...adjudicator.reading.text import clean
from ..record.conference import Label, Statement
from .reading import ranked, stems

CANDIDATES = 20  # passages of one source
STRAY = {"computed": 0, "doctrine": 1}  # words that the source lacks
_SAME = {
    "spend": "costs uses used spent takes consumes requires needs",
    "worth": "valued value scores",
    "chance": "probability likely likelihood odds",
    "draw": "drew drawn picked",
    "first": "top leading",
    "last": "final closing",
    "left": "remain remaining more",
    "keep": "save",
    "beats": "better prefers outweighs",
    "proof": "prove",
    "raise": "increase",
    "lower": "reduce decrease",
}
_SYNONYMS = {stem: stems(word)[0] for word, each in _SAME.items() for stem in stems(each)}
_FILLER = set(
    stems(
        "get got getting go goes make up come came stand say rank give carry put sit show account "
        "represent currently now still just some something single must need doctrine rule since "
        "because then ve ll re w one option course see most"
    )
) - set(_SYNONYMS)
_OPPOSITES = [set(stems(pair)) for pair in ("first last", "raise lower", "always never")]
_NAME = re.compile(r"\b([^\W\d_]+)-(\d+)\b(?![.,]?\d|%)")
_FIGURE = re.compile(r"(?<![\w.])([-+]?\d+(?:\.\d+)?)( ?(?:%|per ?cent))?(?: ([^\W\d_]+))?")
_DENIAL = re.compile(r"\b(?:no|not|never|none|nothing|nobody|without|cannot)\b|\w+n't")


class Claim(NamedTuple):
    words: set[str]
    names: set[str]  # such as unit-2
    figures: Counter[tuple[float, bool]]  # each with whether it is a percentage
    counted: dict[str, float]  # the figure before each word
    denials: int


def _claim(text: str) -> Claim:
    text = re.sub(r"\b(this|[a-z]{4,}(?:ing|est)) one\b|^one\b", r"\1", clean(text).casefold())
    names, text = {found[0] for found in _NAME.finditer(text)}, as_digits(_NAME.sub(" ", text))
    figures = [(float(n), bool(share), stems(word)) for n, share, word in _FIGURE.findall(text)]
    words = (_SYNONYMS.get(stem, stem) for stem in stems(_DENIAL.sub(" ", text)))
    return Claim(
        {word for word in words if word not in _FILLER and word not in ("per", "cent", "perce")}
        - set(re.findall(r"\d+", text)),
        names,
        Counter((n, share) for n, share, _ in figures),
        {word[0]: n for n, share, word in figures if word and not share},
        len(_DENIAL.findall(text)),
    )


def _says(said: Claim, source: Claim, stray: int) -> bool:
    """Whether a statement has nothing that its source lacks, and enough that it has."""
    foreign, dropped = said.words - source.words, source.words - said.words
    return (
        len(foreign) <= stray
        and len(said.words & source.words) + len(said.names) + said.figures.total() >= 2 + stray
        and said.names <= source.names
        and said.figures <= source.figures
        and said.denials == source.denials
        and all(source.counted.get(word, n) == n for word, n in said.counted.items())
        and not any(n in source.counted.values() for w, n in said.counted.items() if w in foreign)
        and not any(pair & foreign and pair & dropped for pair in _OPPOSITES)
    )


def _source_of(text: str, lines: Sequence[str], label: Label) -> str | None:
    """A line, or one of its halves, will do. A word more is allowed, if no other line has it."""
    if text in lines:
        return text
    said, claims = _claim(text), [_claim(line) for line in lines]
    strange = len(said.words.difference(*(claim.words for claim in claims))) == 1
    stray = STRAY[label] or int(strange and len(said.words) > 3)
    for line in lines:
        if any(_says(said, _claim(part), stray) for part in (line, *line.split(", and "))):
            return line
    return None


def checked(
    text: str, claimed: Label, worksheet: Sequence[str], doctrine: Mapping[str, tuple[str, ...]]
) -> Statement:
    if claimed == "computed" and (line := _source_of(text, worksheet, claimed)):
        return Statement(text=line, label=claimed, claimed=claimed)
    for source, passages in doctrine.items() if claimed == "doctrine" else ():
        near = [text] if text in passages else ranked(passages, text)[:CANDIDATES]
        if line := _source_of(text, near, claimed):
            return Statement(text=line, label=claimed, source=source, claimed=claimed)
    return Statement(text=text, label="assumption", claimed=claimed)
