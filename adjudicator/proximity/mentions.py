"""What code reads for itself: satellite names, ranges and jamming."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from ...envs.proximity.scenario import CLOSE_METRES
from ..reading.phrases import (
    AMOUNTS,
    FACTORS,
    NEGATED,
    ORDINALS,
    UNITS,
    affirmed,
    amount_of,
    number_of,
)
from ..reading.text import clean

_METRES = {
    r"k[il]+o?met(?:er|re)s?|kms?|k[l]?icks?|clicks?|k": 1000.0,
    r"nautical miles?|nmi|nm": 1852.0,
    r"miles?|mi": 1609.344,
    r"met(?:er|re)s?|mtrs?|m": 1.0,
    r"f(?:ee|oo)t|ft": 0.3048,
    r"yards?|yds?": 0.9144,
    r"centimet(?:er|re)s?|cm": 0.01,
}
_UNIT = "|".join(_METRES)
_AMOUNT_WORD = "|".join([*AMOUNTS, *FACTORS])
_RANGE = re.compile(
    rf"""(?<![\w.,-]) (?: (?P<digits> \d{{1,3}}(?:[,\ ]\d{{3}})+ | \d*[.,]?\d+ ) (?:-\d+)? [\ -]?
    | (?P<words> (?:{_AMOUNT_WORD}) (?:[\ -](?:{_AMOUNT_WORD}|an?|of|and)){{0,6}} | an? ) [\ -] )
    (?P<unit>{_UNIT}) \b (?!/) (?P<altitude>\ (?:shell|altitude|orbit|belt|band))?""",
    re.IGNORECASE | re.VERBOSE,
)
_AT_LEAST = re.compile(
    r"(?:outside|beyond|over|(?<!no )more than|at least|no (?:closer|nearer|less) than)"
    r"\W+(?:\w+\W+)?$",
    re.I,
)

_NUMBER = rf"\d{{1,3}}(?![\d]|[.,]\d)|(?:{'|'.join(UNITS)}|zero|i{{1,3}}|iv|vi?)\b"
_NOUN = r"sentinels?|sat(?:ellite)?|bird|spacecraft|craft|asset"
_ORDINAL = rf"{'|'.join(ORDINALS)}|\d{{1,2}}(?:st|nd|rd|th)"
_SENTINEL = re.compile(
    rf"""(?: (?<![\w']) (?:{_NOUN}|sent|sen|snt?l?|stl) [\ _.-]{{0,3}} (?:number\ |no\.?\ ?|\#)?
           | (?<![\w']) s[\ _-]? (?=\d) | (?<![\w])(?:number\ |no\.\ ?|\#) )
        (?P<number>{_NUMBER}) (?!\ ?(?:{_UNIT}|hundred)\b)
    | \b (?<!\ba\ ) (?<!new\ ) (?<!secret\ ) (?<!another\ ) (?:the\ |our\ |their\ )?
        (?P<ordinal>{_ORDINAL}) \ (?:blue\ |of\ \w+\ (?:\w+\ )?)? (?:{_NOUN}|one)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_BARE_NUMBER = re.compile(
    rf"""(?<![\w.,-]) (?<!turn\ ) (?<!nomad\ ) (?<!rso\ ) (\d{{1,2}}|two|three|four|five|six)
    (?![\w-]|[.,]\d) (?!\ (?:{_UNIT}|isr|fuel|units?|turns?|more|burns?|hundred|{_NOUN})\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBERED = re.compile(
    rf"""(?-i:SENTINEL)-(?P<named>\d+)
    | (?<![\w.,-]) (?P<bare> \d{{1,2}} | {"|".join(UNITS)} | {_ORDINAL} )
      (?![\w-]|[.,]\d) (?!\ (?:{_UNIT}|isr|fuel|units?|turns?)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_JAMMING = r"""\b (?: jam+(?:s|ed|ing|in|ers?)? | ecm | e\.c\.m | ew | music | buzzer
    | counter-?measures? | electronic\ (?:attack|warfare|cover|counter[\ -]?measures?) ) \b"""
_ON_THE_RADAR = r"""\b (?: noise | static\b | interfer | radiat | emitter | transmitter )
    | \b (?: blind | flood | swamp | drown | degrad | disrupt | confus | scrambl | suppress | deny
        | blast | spoof | foul | mess | counter | defeat | overwhelm | saturat | blanket | spoil )
      .{0,40} \b (?: radar | sweep )"""
_JAMMING_OFF = re.compile(
    rf"""{_JAMMING} (?:\ (?:stays?|remains?|is|to|be|should|will|must
        |kept|left|turned|switched|pod))*
        [\ :=]+ (?: off | cold | silent | down | quiet | dark | disabled | inactive | not | no\b
                   | negative | (?:on|in)\ standby | stowed | unused ) \b
    | \b (?: (?<!back\ )(?<!break\ )(?<!peel\ )(?<!ease\ )(?<!stand\ )(?<!m\ )(?<!move\ ) off
           | kill | cut | stop | cease | disable | deactivate | shut\ down | power\ down | zero
           | drop | hold\ the | save | minus | sans )
      (?:\ (?:the|our|all|any|radar))* \  {_JAMMING}""",
    re.IGNORECASE | re.VERBOSE,
)


def _respelled(text: str) -> str:
    def mend(word: re.Match[str]) -> str:
        lower = word[0].lower()
        alike = SequenceMatcher(None, lower, "sentinel").ratio() >= 0.75
        return "SENTINEL" if alike and not lower.startswith(("sentinel", "sentim")) else word[0]

    return re.sub(r"(?<![a-z])[sce][a-z]{5,8}(?![a-z])", mend, text, flags=re.IGNORECASE)


def standard_names(text: str) -> str:
    """`text` with "S2", "sentinal two" and "the second Sentinel" all written SENTINEL-2."""

    def standard(match: re.Match[str]) -> str:
        return f"SENTINEL-{number_of(match['number'] or match['ordinal'])}"

    return _SENTINEL.sub(standard, _respelled(text))


def sentinels(text: str, bare: bool = False) -> list[int]:
    """The SENTINELs that a text names, less those that it rules out.

    With `bare`, a number that stands alone, as in "evade with 2", names one too.
    """
    text = standard_names(text)
    for scope in (affirmed(text), text):
        if named := re.findall(r"SENTINEL-(\d+)", scope):
            return list(dict.fromkeys(map(int, named)))
        if bare and (named := _BARE_NUMBER.findall(_RANGE.sub("", scope))):
            return list(dict.fromkeys(map(number_of, named)))
    return []


def numbered(text: str) -> list[tuple[re.Match[str], int]]:
    """Each word that could name a SENTINEL, with its number, in a text with standard names."""
    return [
        (match, number_of(match["named"] or match["bare"])) for match in _NUMBERED.finditer(text)
    ]


def _is_close(match: re.Match[str], limit: float = CLOSE_METRES) -> bool:
    per_unit = next(m for unit, m in _METRES.items() if re.fullmatch(unit, match["unit"], re.I))
    metres = amount_of(match) * per_unit
    if metres == limit:
        return not _AT_LEAST.search(match.string[max(0, match.start() - 40) : match.start()])
    return metres < limit


def goes_close(text: str) -> bool | None:
    """Whether the range that a text aims for is close. None if it gives no range."""
    text = standard_names(text)
    ranges = [m for m in _RANGE.finditer(text) if not m["altitude"]]
    ruled_out = [m.span() for m in NEGATED.finditer(text)]
    wanted = [m for m in ranges if not any(a <= m.start() < b for a, b in ruled_out)]
    aims = [m for m in wanted if not text[: m.start()].lower().endswith("from ")] or wanted
    return _is_close(aims[-1]) if aims else None


def standard_ranges(text: str) -> str:
    """`text` with each range replaced by a typical close or distant one."""

    def typical(match: re.Match[str]) -> str:
        if match["altitude"]:
            return match[0]
        return "200 metres" if _is_close(match) else "10 kilometres"

    return _RANGE.sub(typical, text)


def rescaled(text: str, limit: float) -> str:
    """`text` as the voters learned it, where a scenario counts up to `limit` metres as close."""

    def typical(match: re.Match[str]) -> str:
        only_here = not match["altitude"] and _is_close(match, limit) and not _is_close(match)
        return "200 metres" if only_here else match[0]

    return _RANGE.sub(typical, text)


def jamming(text: str) -> bool | None:
    """Whether a text turns ECM on or leaves it off. None if it has no word for ECM."""
    flags = re.IGNORECASE | re.VERBOSE
    if not re.search(_JAMMING, text, flags):
        return None
    return bool(re.search(_JAMMING, affirmed(_JAMMING_OFF.sub("", text)), flags))


def hints_at_jamming(text: str) -> bool:
    """Whether a text speaks of acting on the radar, and does not merely mention it."""
    return bool(re.search(_ON_THE_RADAR, affirmed(text), re.IGNORECASE | re.VERBOSE))


@lru_cache(maxsize=2**14)
def generic(text: str) -> str:
    """`text` without what code reads for itself: which SENTINEL, and exactly how far."""
    text = standard_ranges(standard_names(clean(text)))
    return re.sub(r"SENTINEL-\d+", "SENTINEL", text).lower().strip(" .")
