"""What a story move may establish: only what the side itself did."""

import re

from ...envs.core import Side
from ...envs.core.wording import sentences
from ..reading.reader import Reader

MAX_CHARACTERS = 200
_THEY = r"\b(?:they|them|their|the\ (?:enemy|opponent|intruder|adversary|other\ side)|enemy)\b"
# The opponent may be named only at the end, as what a deed is aimed at.
_AS_ITS_AIM = re.compile(
    rf"""\b (?: on | against | to | for | (?:attack|track|watch|approach|evad|shadow)ing )\ {_THEY}
    (?:'s)? (?:\ (?! \w+ed\b | stolen | broken | weak | open | old | empty | known | secret
        | is\b | are\b | has\b | have\b )[\w-]+ ){{0,2}} \.?$""",
    re.IGNORECASE | re.VERBOSE,
)
_OWN_PEOPLE = re.compile(
    r"^our (?:[\w-]+ )?(?:\w+s|crew|staff) (?:\w+ ){1,2}their\b", re.IGNORECASE
)
# Getting, learning or harming something is what the other effects are for.
_AN_EFFECTS_WORK = re.compile(
    r"""\b(?: obtain | acquir | gain | receiv | secur(?=ed|es|e\ ) | steal | stole | learn
        | discover | uncover | crack | recruit | brib | captur | destroy | disabl | drain
        | plant(?!\w*\ a\ story) | infiltrat | penetrat | compromis | f[io]u?nds?\ out
        | hacked | jammed | intercepted | decrypted | stolen | insider | informant | defector
        | (?:mole|spy|spies)\b )\w*""",
    re.IGNORECASE | re.VERBOSE,
)


def about_the_opponent(reader: Reader, text: str, side: Side) -> bool:
    rest = _AS_ITS_AIM.sub("", _OWN_PEOPLE.sub("", reader.voiced(text, side)))
    return bool(re.search(_THEY, rest, re.IGNORECASE | re.VERBOSE))


def established(reader: Reader, action: str, side: Side) -> str | None:
    """The fact that a story move becomes if it succeeds, or None if it claims too much."""
    deed = "".join(sentences(action)[:1]).rstrip(" .!;")
    if (
        len(deed) > MAX_CHARACTERS
        or about_the_opponent(reader, deed, side)
        or _AN_EFFECTS_WORK.search(deed)
    ):
        return None
    return f"{reader.scenario.label(side)} has done this: {deed}."
