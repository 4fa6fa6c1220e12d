"""The names of Red's vehicles and Blue's radar stations, however a player writes them."""

import re
from difflib import SequenceMatcher

from ...envs.core import IllegalMoveError, Side
from ...envs.core.wording import listed
from ...envs.proximity.scenario import Settings
from ...envs.proximity.view import ProximityView
from ..reading.phrases import affirmed, as_digits
from . import mentions

_FLAGS = re.IGNORECASE | re.VERBOSE
_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth".split()  # noqa: SIM905
NUMBER = rf"""(?: \d{{1,4}} | {"|".join(_WORDS)} ) (?! [\w-] | [.,]\d | \s* % )
    (?! \ (?: k?m | k[il]\w+ | met(?:er|re)s? | miles? | feet | ft | hundred | thousand | isr
            | fuel | units? | turns? | steps? | more | burns? | of | left | remaining ) \b )"""
AND = r"(?: \ ?[,&/+]\ ? (?:and\ )? | \ and\  )"
_NUMBERED = re.compile(r"(?P<stem>.*?[^\W\d_])[ _.-]*(?P<number>\d{1,4})")
_SIGN = r"(?: number\ | no\.?\ ? | \# )"
_POINTERS = ("with", "use", "using", "from", "and", "jam", "jams", "task", "have", "leave", "takes")
# Where a number that no SENTINEL has stands for a vehicle: "8 holds", "close with 9", "withdraw 9".
_ALONE = (
    rf"""(?P<before> \b(?: with | using | leave | takes? | send | move | put | tell | withdraw
        | hold | close | recall | retreat | (?:pull|bring)(?:\ back)? | back(?:\ off)? | keep )\  )
        {_SIGN}? (?P<number>{NUMBER})""",
    rf"""(?P<before> ^ | [,;:.!\n]\ ? | \b(?:and|while|then|have|let|order|want|like|get)\  )
        (?<!\d[.,]) {_SIGN}? (?P<number>{NUMBER}) (?= (?:{AND}{NUMBER})* (?: : | ,?\ (?: to | will
        | should | hold | shadow | close | withdraw | go | stay | jam | (?!is|as|was|has)\w+s
        ) \b ) )""",
)
_STATION_NOUN = r"(?:\ (?:ground\ )?(?:radar|station|site))"


def value(number: str) -> int:
    return int(as_digits(number))


def sentinel_lists(text: str) -> str:
    """`text` with standard names, and "SENTINEL-1 and 2" or "at 1 and 2" with each one in full."""

    def in_full(match: re.Match[str]) -> str:
        more = re.sub(NUMBER, lambda n: f"SENTINEL-{value(n[0])}", match[2], flags=_FLAGS)
        return match[1] + more

    text = mentions.standard_names(text)
    text = re.sub(rf"(SENTINEL-\d+) ((?:{AND}{NUMBER})+)", in_full, text, flags=_FLAGS)
    bare = rf"(^|\b(?:at|with|around|on|near|both|out)\ ) ({NUMBER}(?:{AND}{NUMBER})+)"
    return re.sub(bare, in_full, text, flags=_FLAGS)


def any_of(names: tuple[str, ...] | list[str]) -> str:
    """A pattern for any of these names, as a whole word."""
    longest_first = sorted(names, key=len, reverse=True)
    return rf"(?<![\w-])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])"


def standard_vehicles(scenario: Settings, side: Side, text: str) -> str:
    """`text` with "nomad eight", "N8" and "the second vehicle" all written NOMAD-8.

    Red's text may not name a vehicle that it does not have.
    """
    names = scenario.red.vehicles
    if len(names) == 1:
        return text
    numbered = {
        (match["stem"].casefold(), int(match["number"])): name
        for name in names
        if (match := _NUMBERED.fullmatch(name))
    }
    for name in names:
        spelled = r"[\ _.-]*".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+", name) or [name]))
        text = re.sub(rf"(?<![\w-]){spelled}(?![\w-])", name, text, flags=_FLAGS)

    def with_number(number: int, stem: str = "") -> str | None:
        fitting = [name for (s, n), name in numbered.items() if n == number and stem in ("", s)]
        return fitting[0] if len(fitting) == 1 else None

    def nth(place: int) -> str | None:
        return names[place - 1] if 0 < place <= len(names) else None

    def after_a_word(match: re.Match[str]) -> str:
        word, number = match["word"].casefold(), value(match["number"])
        if stem := next((s for s, _ in numbered if _stands_for(word, s)), None):
            name = with_number(number, stem)
        elif word in ("vehicle", "vehicles") and side is Side.RED:
            name = with_number(number) or nth(number)
        else:
            return match[0]
        if name is None and side is Side.RED and len(word) > 1:
            raise IllegalMoveError(f"There is no {match[0]}. Red has {listed(names)}.")
        return name or match[0]

    text = re.sub(
        rf"(?<![\w'-]) (?P<word>[^\W\d_]{{1,40}}?) (?: [\ _.-]{{1,3}} {_SIGN}? | \#? (?=\d) )"
        rf"(?P<number>{NUMBER})",
        after_a_word,
        text,
        flags=_FLAGS,
    )
    if side is Side.BLUE:
        return text
    nouns = "|".join(["vehicle", *(re.escape(stem) for stem, _ in numbered)])
    text = re.sub(
        rf"\b (?:the\ |our\ )? ({'|'.join(_ORDINALS)}) \ (?:{nouns}) (?![\w-])",
        lambda match: nth(_ORDINALS.index(match[1].lower()) + 1) or match[0],
        text,
        flags=_FLAGS,
    )

    def alone(match: re.Match[str]) -> str:
        number = value(match["number"])
        name = None if number in scenario.sentinels else with_number(number)
        return match["before"] + name if name else match[0]

    def in_a_list(match: re.Match[str]) -> str:
        return re.sub(NUMBER, lambda n: with_number(value(n[0])) or n[0], match[0], flags=_FLAGS)

    for number in _ALONE:
        text = re.sub(number, alone, text, flags=_FLAGS)
    text = re.sub(
        rf"(?P<name>{any_of(names)}) (?P<more> (?:{AND}{NUMBER})+ )",
        lambda match: match["name"] + re.sub(r".+", in_a_list, match["more"]),
        text,
        flags=_FLAGS,
    )
    vague = rf"(?<!every\ )(?<!each\ ) \b(?:another|other|next|last|spare)\ (?:{nouns})\b(?!-)"
    if found := re.search(vague, text, _FLAGS):
        raise IllegalMoveError(f"Name the vehicle, and not '{found[0]}': {listed(names)}.")
    return text


def _stands_for(word: str, stem: str) -> bool:
    if len(word) == 1:
        return word == stem[0] and word not in "ais"  # S2 is a SENTINEL
    return SequenceMatcher(None, word.removesuffix("s"), stem.removesuffix("s")).ratio() >= 0.8


def stands_alone(station: str) -> bool:
    """A station called A, 1 or S2 is meant only by "station A" or "radar A"."""
    return len(station) > 1 and not (station.isdecimal() or mentions.sentinels(station))


def _station(name: str) -> str:
    """A name such as North is also a word, so it needs its capital, or a word that points to it."""
    core = re.sub(rf"{_STATION_NOUN}+$", "", name, flags=_FLAGS)
    spelled = r"[\ _.-]*".join(map(re.escape, core.replace("-", " ").split()))
    labelled = rf"(?:ground\ )?(?:radar|station)\ (?:at\ )? {spelled}"
    if not stands_alone(core):
        whole = re.escape(name) if name != core else labelled
        return rf"(?<![\w-]) (?:the\ |our\ |their\ )? (?: {labelled} | (?-i:{whole}) ) (?![\w-])"
    pointed = "|".join(rf"(?<=\b{word}\ )" for word in _POINTERS)
    return rf"""(?<![\w-]) (?: (?:the\ |our\ |their\ )?
          (?: {labelled} | {spelled} (?:'s)? {_STATION_NOUN}+ )
        | (?: (?-i:{spelled}) | (?:^|{pointed}) {spelled} ) (?! \ of\b | \ (?-i:[A-Z][a-z]) )
        ) (?![\w-])"""


def radar_pattern(scenario: Settings) -> str:
    """Matches "the radar", and any station's name. It needs the flags I and X."""
    stations = [_station(station.name) for station in scenario.blue.radar.stations]
    plain = r"\b (?:the\ |our\ |both\ )? (?:ground\ )? radars? \b"
    return f"(?:{'|'.join([*stations, plain])})"


def readable(scenario: Settings, side: Side, text: str) -> str:
    """Cleaned text in the words that the model's examples use, with no name like a SENTINEL's."""
    text = standard_vehicles(scenario, side, text)
    if misleading := [n for n in scenario.red.vehicles if mentions.sentinels(n, bare=True)]:
        whose = "our vehicle" if side is Side.RED else "Red"
        text = re.sub(any_of(misleading), whose, text, flags=re.IGNORECASE)
    if stations := scenario.blue.radar.stations:
        one = f"(?:{'|'.join(_station(station.name) for station in stations)})"
        text = re.sub(rf"{one} (?:{AND}{one})*", "the ground radar", text, flags=_FLAGS)
    return text


def station_refusal(view: ProximityView, text: str) -> str | None:
    """Why a sweep would not be the one that a text asks for, by naming a station with no pass."""
    stations, text = view.scenario.blue.radar.stations, affirmed(text)
    named = [station for station in stations if re.search(_station(station.name), text, _FLAGS)]
    able = [station.name for station in stations if view.turn in station.passes]
    if not named or not able or any(station.name in able for station in named):
        return None
    return (
        f"{named[0].name} has no pass on turn {view.turn}. "
        f"To sweep with {listed(able)} instead, order: radar."
    )
