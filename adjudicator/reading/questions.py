"""Telling a question from a move."""

import re

from ...envs.core.wording import sentences
from ..rulings import Screening
from ..voting.weights import Vote
from .text import clean

ASKS_FROM = 0.2  # the adapter's probability that a text is a question

_LEAD = r"^\W*(?:(?:ok(?:ay)?|so|and|but|hey|hi|hm+|u[mh]+|sorry|btw|also|umpire|ref|well)\b\W*)*"
_REQUEST = re.compile(
    rf"(?:{_LEAD}|, (?:so )?)"
    r"(?:(?:can|coul?d|woul?d|will) (?:you|u)\b|(?:can|could|may) .{0,40}\b(?:please|pl[sz])\b)"
    r"(?!.{0,12}\b(?:tell|explain|remind|say|confirm|clarify|list|let (?:me|us)|know|recommend"
    r"|check (?:if|whether|how|what))\b)",
    re.IGNORECASE,
)
_OPENING = re.compile(
    _LEAD
    + r"""(?: (?:what|which|where|why(?!\ not)|who|how(?!\ about))(?:'?s)?\b
    | \S+(?:\ \d)?\ (?:allowed|able|permitted)\ to\b | i\ don'?t\ (?:get|understand)\ [^,;]*$
    | when\ (?:is|are|do|does|can|will|did) \b
    | (?:is|are|was|were|does|did|am|can|could|should|shall|may|has)(?:n'?t)?\ (?!you\b|u\b)\w
    | (?:do|have|will|would)\ (?:i|we|they|red|blue)\b(?!'|\ \w+\ (?:with|at|on)\b) )""",
    re.IGNORECASE | re.VERBOSE,
)


def is_request(sentence: str) -> bool:
    """Whether it is an order in a polite form: "Could you have the patrol look around?"."""
    return bool(_REQUEST.search(sentence))


def is_question(sentence: str) -> bool:
    marked = sentence.rstrip(" !.\"')").endswith("?")
    return not is_request(sentence) and (marked or bool(_OPENING.match(sentence)))


def only_asks(text: str) -> bool:
    """By its form alone, for where no model is at hand."""
    said = sentences(clean(text))
    return bool(said) and all(map(is_question, said))


def asks(text: str, screening: Screening, tuned: Vote) -> bool:
    """Whether a cleaned text is a question. To play one is worse than to answer an order."""
    if only_asks(text) or tuned.get("yes", 0) >= ASKS_FROM:
        return True
    said = sentences(text)
    acting = {clause.sentence or 0 for clause in screening.clauses if clause.role == "action"}
    return bool(acting) and all(is_question(said[number]) for number in acting)
