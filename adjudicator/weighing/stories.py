"""What a story move may establish: only what the side itself did."""

import re

from ...envs import Side
from ..text import sentences
from .voice import in_voice

MAX_CHARACTERS = 200
_THEY = r"(?:they|their|the\ (?:enemy|opponent|intruder|adversary|other\ side))"
_ABOUT_THE_OPPONENT = re.compile(
    rf"""(?: ^ | \b(?:that|because|since|while|as|and|so|now|after|which)\ | [,:;]\ ) {_THEY}\b
    | \b{_THEY}\S* (?:\ \S+){{0,4}}?
      \ (?: is | are | was | were | has | have | had | can | cannot | will | lacks? )(?:n't)? \b
    | \b{_THEY}\S*\ (?:\w+\ )? (?: \w+ed | stolen | broken | weak | open | empty | known )\ \w""",
    re.IGNORECASE | re.VERBOSE,
)
# Getting, learning or harming something is what the other effects are for.
_AN_EFFECTS_WORK = re.compile(
    r"""\b(?: obtain | acquir | gain | receiv | secur(?=ed|es|e\ ) | steal | stole | learn
        | discover | uncover | crack | recruit | brib | captur | destroy | disabl | drain
        | plant(?!\w*\ a\ story) | infiltrat | penetrat | compromis | f[io]u?nds?\ out )\w*""",
    re.IGNORECASE | re.VERBOSE,
)


def about_the_opponent(text: str, side: Side) -> bool:
    return bool(_ABOUT_THE_OPPONENT.search(in_voice(text, side)))


def established(action: str, side: Side) -> str | None:
    """The fact that a story move becomes if it succeeds, or None if it claims too much."""
    deed = "".join(sentences(action)[:1]).rstrip(" .!;")
    if (
        len(deed) > MAX_CHARACTERS
        or about_the_opponent(deed, side)
        or _AN_EFFECTS_WORK.search(deed)
    ):
        return None
    return f"{side.label} has done this: {deed}."
