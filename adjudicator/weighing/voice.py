"""Putting a fact or a reason into one side's voice, so that "we" and "Blue" can be compared."""

import re
from collections.abc import Sequence

from ...envs.core import Side
from ...envs.core.wording import capitalised
from ..reading.text import clean

_AS_THE_ENEMY = {
    "we": "the enemy",
    "us": "the enemy",
    "we've": "the enemy has",
    "we're": "the enemy is",
    "our": "the enemy's",
    "ours": "the enemy's",
}
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e(?:'ve|'re)?|us|[Oo]urs?)\b")
_IMPERSONAL = {
    "i": "we",
    "i'm": "we're",
    "i've": "we've",
    "i'll": "we'll",
    "me": "us",
    "my": "our",
    "you": "they",
    "you're": "they're",
    "you'll": "they'll",
    "your": "their",
    "ur": "their",
}
_FRAME = re.compile(
    r"""^(?: (?:ok(?:ay)? | well | honestly | basically | obviously),?\ | (?:
        (?: we | i | red | blue )\ (?: (?:think|contend|argue)s? | (?:believe|submit)s?\ that )
        | (?: our | my | the )\ (?: \w*argument | point | position | reason | answer )\ is\ that
        | (?: please\ )? (?: (?:note|recall)\ that | remember | don't\ forget )
    ) (?:\ that)? [,:]?\  )+""",
    re.IGNORECASE | re.VERBOSE,
)
_BEFORE_A_NOUN = "an?|the|former|senior|every|each|two|three|four|five|several"


def as_a_statement(reason: str) -> str:
    """`reason` as a fact would put it: with no "I think that", and no "I" or "you"."""
    bare = _FRAME.sub("", clean(reason))
    return re.sub(r"[\w'-]+", lambda word: _IMPERSONAL.get(word[0].lower(), word[0]), bare)


def in_voice(
    text: str, side: Side, author: int | None = None, names: Sequence[tuple[str, str]] = ()
) -> str:
    """`text` with `side` as "we", and its opponent as "the enemy". The judge forgives the grammar.

    `author` is the side that "we" stands for in the text, if that is not `side`. `names` are
    patterns for what a side owns, each with the words to put in its place.
    """
    text = clean(text)
    if author is not None and author != side:
        text = _FIRST_PERSON.sub(lambda word: _AS_THE_ENEMY[word[0].lower()], text)
    own, other = side.key, side.opponent.key
    for pattern, words in (
        *names,
        (rf"({_BEFORE_A_NOUN}) {own}(?!')", r"\1 friendly"),
        (rf"({_BEFORE_A_NOUN}) {other}", r"\1 enemy"),
        (rf"{own}'?s", "our"),
        (rf"(to|by|on|at|for|with|from|of|near|against) {own}", r"\1 us"),
        (rf"{own} has", "we have"),
        (rf"{own} is", "we are"),
        (rf"{own} was", "we were"),
        (own, "we"),
        (rf"{other}'?s", "the enemy's"),
        (other, "the enemy"),
    ):
        text = re.sub(rf"\b{pattern}\b", words, text, flags=re.IGNORECASE)
    text = text.strip(" ,;.")
    return f"{capitalised(text)}."
