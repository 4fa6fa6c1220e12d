"""Cleaning players' text, and cutting it into pieces."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from ...envs.core import IllegalMoveError
from ...envs.core.wording import sentences
from ...envs.hybrid import check_length

MAX_CLAUSES = 40

_LOOKALIKES = str.maketrans("‘’“”−[]", "''\"\"-()")
_ANGLES = str.maketrans("<>[]", "‹›()")
_REASON_WORDS = (
    r"because|since|given\ that|seeing\ as|on\ the\ grounds\ that|(?:'?cause|coz|cuz|bc)\b"
)
_JOINT = rf"""(?P<hard> ,?\s+ (?: {_REASON_WORDS} ) \s+ (?:of\s+)? )
    | (?<!\d),\s* | ,\s+ | \s+-+\s+ | \s*[(){{}}]\s* | :\s+ | \s+(?=‹|\#\#|//|--)
    | \s+ (?= (?: and | but | while | although | though | then | plus | (?<!as\ )per
        | now\ that | so\ (?: that | we | they | it | their | blue | red | the | i )
        | so\ (?: look | task | use )
        | as\ (?: you | agreed | per ) ) \b )
    | \s+ (?= (?: which | as\ (?: we | it | they | the | our | their | red | blue ) )
        \ (?! are\b | satellite | NOUN | one\b ) )"""
_OPENS_WITH_REASON = re.compile(rf"(?:{_REASON_WORDS})\s+", re.IGNORECASE)


class Piece(NamedTuple):
    """A span of one sentence, between two places where a clause might end."""

    start: int
    end: int
    reason: bool  # it follows a word such as "because"


class Words(str):
    """A move or an argument as it was typed, within the limits. It is checked and cleaned once."""

    cleaned: str

    def __new__(cls, text: str) -> "Words":
        """Raises IllegalMoveError for a text that is past the limits."""
        if isinstance(text, Words):
            return text
        check_length(text)
        check_length(cleaned := clean(text))  # one compatibility character can unfold into eighteen
        if (count := sum(len(pieces(each)) for each in sentences(cleaned))) > MAX_CLAUSES:
            raise IllegalMoveError(
                f"A text may have {MAX_CLAUSES} clauses, and this one has {count}. Shorten it."
            )
        words = super().__new__(cls, text)
        words.cleaned = cleaned
        return words


def harmless(text: str) -> str:
    """`text` without the brackets of any model's special tokens, such as <|im_end|> or [INST]."""
    return text.translate(_ANGLES)


def clean(text: str) -> str:
    """One spelling for dashes, quotes and spaces, with no control or invisible characters."""
    if isinstance(text, Words):
        return text.cleaned
    text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    text = re.sub(r"\s*[—―]\s*(?!\d)|\s+[—―]\s+", " - ", text)
    kept = []
    for character in text:
        category = unicodedata.category(character)
        if character.isspace():
            kept.append("\n" if character in "\r\n\u2028\u2029" else " ")
        elif not category.startswith("C"):
            kept.append("-" if category == "Pd" else character)
    text = re.sub(r" +", " ", "".join(kept)).strip()
    text = re.sub(
        r"<=? ?(?=\.?\d)", " under ", re.sub(r"(?<![\w|-])>=? ?(?=\.?\d)", " over ", text)
    )
    return harmless(re.sub(r" +", " ", text).strip())


def declared(text: str) -> tuple[str, bool, bool]:
    """A move without `open:` or `publish:`, whether it is open, and whether it publishes facts."""
    if prefix := re.match(r"\s*(open|publish):\s*", text, re.IGNORECASE):
        if re.match(r"(?i)secret:", text[prefix.end() :]):
            raise IllegalMoveError("A move cannot be both open and secret. Choose one.")
        return text[prefix.end() :], True, prefix[1].lower() == "publish"
    return text, False, False


@cache
def _joints(noun: str) -> re.Pattern[str]:
    return re.compile(_JOINT.replace("NOUN", noun), re.IGNORECASE | re.VERBOSE)


def pieces(sentence: str, noun: str = "target") -> list[Piece]:
    """`noun` is the game's word for a target, before which "which" joins no clauses."""
    opening = _OPENS_WITH_REASON.match(sentence)
    found, start, reason = [], opening.end() if opening else 0, bool(opening)
    for joint in _joints(noun).finditer(sentence, start):
        if re.search(r"\w", sentence[start : joint.start()]):
            found.append(Piece(start, joint.start(), reason))
            reason = False
        start, reason = joint.end(), reason or bool(joint["hard"])
    if re.search(r"\w", sentence[start:]):
        found.append(Piece(start, len(sentence), reason))
    return found
