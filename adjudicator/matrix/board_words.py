"""What a move says of the numbers: steps on tracks, and a clash of forces."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from ...envs.core import IllegalMoveError, View
from ...envs.core.wording import listed
from ...envs.matrix.game import Matrix
from ..reading.phrases import affirmed, as_digits
from ..reading.text import clean

Step = tuple[str, int]

_RISES, _FALLS = (
    "rais|increas|boost|ris|grow|up|climb",
    "lower|reduc|decreas|cut|fall|drop|down|eas",
)
_ATTACKS = r"""attack | assault | engag | strik | fight | raid | ambush | intercept
    | fir\w+\ (?:on|at) | storm | clash\w*\ with | charg | battl | repel | bomb | torpedo
    | shell | shoot | ram | hit | destroy | wip\w+\ out | sink | annihilat | kill | rout | crush
    | defeat | beat | eliminat | captur | driv\w+\ (?:off|out|back)"""
_HARMED = r"""(?:is|are|gets?)\ (?:\w+ly\ )?(?: destroyed | wiped | sunk | annihilated | killed
    | routed | crushed | defeated | beaten | eliminated | captured | halved )
    | sinks? | surrenders? | loses?\ (?:half|all|most|\d) | ha(?:s|ve)\ no\ \w+\ left
    | ceases?\ to"""


def explicit_steps(game: Matrix, text: str) -> tuple[str, list[Step]]:
    """The text without such parts as `tension +1`, and what they ask for."""
    steps = []
    for name in _longest_first(game.tracks):
        track, sign = _pattern(name), r"([+-]) ?(\d{1,12}(?:[.,]\d+)*)"
        lead = r"(?:,? and |, )?\(?(?:tracks?: )?"
        part = re.compile(rf"(?i){lead}(?:{track}:? ?{sign}|(?<!\w){sign} (?:to )?{track})\)?")
        for found in part.finditer(text):
            number = "".join(filter(None, found.groups()))
            if not re.fullmatch(r"[+-]\d+(?:,\d{3})*", number):
                raise IllegalMoveError(f"A track moves by a whole number, and not {number}.")
            steps.append((name, int(number.replace(",", ""))))
        text = part.sub("", text)
    stray = re.search(r"\b([^\W\d]\w*):? [+-] ?\d+(?=\W*$|[,.;)](?!\d))", text)
    if stray and ("+" in stray[0] or get_close_matches(stray[1], game.tracks, 1)):
        there = listed([*game.tracks] or ["none"])
        raise IllegalMoveError(f"There is no track {stray[1]!r}. The game has {there}.")
    return text, [step for step in steps if step[1]]


def implied_steps(game: Matrix, result: str) -> Iterator[Step]:
    """A result such as "tension falls" moves that track, or the two would disagree."""
    text, names = _marked(as_digits(affirmed(result)), game.tracks)
    for number, name in enumerate(names):
        for sign, stems in ((1, _RISES), (-1, _FALLS)):
            verb = rf"\b(?:{stems})(?:e|es|s|ed|ing)?\b"
            said = rf"(?:{verb} (?:the |our )?<{number}>|<{number}> (?:is |goes )?{verb})"
            if found := re.search(rf"(?i){said}(?: by (\d{{1,12}}))?", text):
                yield name, sign * int(found[1] or 1)
                break


def clash_in(game: Matrix, view: View, action: str, result: str) -> tuple[str, str] | None:
    """The party's force, and another's that the move attacks or would have harmed."""
    text, names = _marked(f"{affirmed(action)}; so that {affirmed(result)}", game.forces)
    ours = [name for name in names if game.forces[name].party == view.label]
    attacked = [
        name
        for number, name in enumerate(names)
        if name not in ours
        and re.search(
            rf"""(?ix) \b(?:{_ATTACKS})\w{{0,3}}\ (?:(?:on|at|against)\ )?(?:the\ |their\ |\w+'s\ )?
            <{number}> | <{number}>\ (?:{_HARMED})
            | \bsend\w*\ (?:the\ |our\ )?<\d+>\ against\ (?:the\ )?<{number}>""",
            text,
        )
    ]
    if not attacked:
        return None
    left = game.strengths(view.own)
    able = [name for name, unit in game.forces.items() if unit.party == view.label and left[name]]
    if len(ours or able) != 1 or len(attacked) != 1:
        own = f"Yours: {listed(able)}." if able else "You have none."
        raise IllegalMoveError(
            f"Only a clash causes losses. Name one force of yours, and one to attack. {own}"
        )
    return (ours or able)[0], attacked[0]


def _marked(text: str, names: Iterable[str]) -> tuple[str, list[str]]:
    """The text with `<n>` for the nth name found. A cleaned text has no such brackets."""
    found: list[str] = []
    for name in _longest_first(names):
        text, count = re.subn(f"(?i){_pattern(name)}", f"<{len(found)}>", text)
        found += [name] * bool(count)
    return text, found


def _longest_first(names: Iterable[str]) -> list[str]:
    return sorted(names, key=len, reverse=True)


def _pattern(name: str) -> str:
    words = re.sub(r"(?i)^the ", "", clean(name)).replace("_", " ").split()
    return rf"(?<![\w<]){'[ _-]'.join(map(re.escape, words))}s?(?!\w)"
