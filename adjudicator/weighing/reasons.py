"""Cutting what a party said beside its action into reasons, one statement each."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ...envs.core import View
from ...envs.core.knowledge import known_facts
from ..reading.reader import Reader, reader_of
from ..rulings import Clause, Screening

_SUBJECT = r"""(?: we | we've | we're | i | they | they've | they're | it | it's | there | there's
    | (?:red|blue)(?!'s) )\ \w"""
_OWNED = r"""(?: our | their | its | red's | blue's | the | an? | every | each | UNIT )
    (?:\ [\w'-]+){0,5}?
    \ (?: is | are | was | were | has | have | had | can | cannot | will | do | does | did )
    (?:n'?t)? \b"""
_JOINT = rf"""(?P<follows> ,?\s+ (?: so (?:\ that)? | which\ means | meaning | therefore | hence )
        \s+ (?! far | much | many | long ) )
    | ,?\s+ (?: because | given\ that ) \s+ (?! of\b )
    | (?: ,\s+ | ,?\s+ (?: and | but | plus | also | while | since | as | - | & | \+ ) \s+ )
      (?: (?:and|also|plus)\s+ )? (?= {_SUBJECT} | {_OWNED} )"""
_LOOSE_JOINT = re.compile(r"(?:,?\s+(?:and|plus|but|&)|,)\s+", re.IGNORECASE)
_LEAD = re.compile(
    r"^(?:(?:and|but|also|plus|since|because|as|so|besides|first(?:ly)?|second(?:ly)?|third(?:ly)?"
    r"|finally|lastly|reasons?|\d[.)]|[-*•])(?:[,:]?\s+|$))+",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(r"(?:it|it's|its|that|that's|this|which)\b", re.IGNORECASE)


class Reason(NamedTuple):
    text: str
    sentence: int
    whole: str  # all the reasons of its sentence, as they were said
    doubted: bool  # screening took it for no argument, so it is a reason only if it is so
    minor: bool  # a consequence or an afterthought, which takes no place among the three


def reasons(screening: Screening, reader: Reader) -> Iterator[Reason]:
    """Screening cuts at every conjunction, so a sentence's remarks are first put together again."""
    # A later sentence that reads as an action may be a statement. The facts will tell.
    first = next((c.sentence for c in screening.clauses if c.role == "action"), None)

    def run_of(numbered: tuple[int, Clause]) -> tuple[int, bool]:
        place, clause = numbered
        sentence = place if clause.sentence is None else clause.sentence
        the_act = clause.role == "action" and clause.sentence == first
        return sentence, the_act or clause.role == "instruction"

    for (sentence, left_out), run in groupby(enumerate(screening.clauses), run_of):
        clauses = [clause for _, clause in run]
        if left_out:
            continue
        doubts = [clause.text for clause in clauses if clause.role != "argument"]
        text = ", ".join(clause.text for clause in clauses)
        for number, (part, follows) in enumerate(_statements(text, reader)):
            doubted = any(part in doubt or _LEAD.sub("", doubt) in part for doubt in doubts)
            brief = len(part.split()) < 3
            minor = follows or brief or bool(number and _REFERS_BACK.match(part))
            yield Reason(part, sentence, _LEAD.sub("", text), doubted, minor)


def _joints(reader: Reader) -> re.Pattern[str]:
    return re.compile(_JOINT.replace("UNIT", reader.unit), re.IGNORECASE | re.VERBOSE)


def _statements(text: str, reader: Reader) -> Iterator[tuple[str, bool]]:
    """Each statement, and whether it only follows from the one before."""
    start, follows = 0, False
    for joint in (*_joints(reader).finditer(text), None):
        part = _LEAD.sub("", text[start : joint and joint.start()].strip(" ,.;:"))
        if re.search(r"[^\W\d]{2}", part):
            yield part, follows
        if joint:
            start, follows = joint.end(), bool(joint["follows"])


def is_compound(text: str, reader: Reader) -> bool:
    return _joints(reader).search(text) is not None


def halves(text: str) -> Iterator[tuple[str, str]]:
    """Other ways in which a text could be two statements. Only the facts can tell if it is."""
    for joint in list(_LOOSE_JOINT.finditer(text))[:2]:
        first, second = text[: joint.start()], text[joint.end() :]
        if len(first.split()) > 2 and len(second.split()) > 1:
            yield first, second


def may_publish(view: View, screening: Screening | None = None) -> bool:
    """Whether to ask if private facts may be published. It does not tell whether any is cited."""
    argues = screening is None or any(reasons(screening, reader_of(view.scenario)))
    return argues and not all(fact.public for fact in known_facts(view))
