"""Checks claims of line of sight, of eclipse, and of hiding behind the Earth.

The tables decide what a sensor can see. A built scenario's geometry adds who is in shadow, and
what the Earth hides. Only a statement of how things stand is checked: a plan, a condition or a
general truth is left to the facts.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ...envs.core import Side
from ...envs.core.facts import Known
from ...envs.proximity import rules
from ...envs.proximity.geometry import Orbit
from ...envs.proximity.position import Red
from ...envs.proximity.sight import geometry_of
from ...envs.proximity.view import ProximityView
from ..reading.phrases import as_digits
from . import mentions
from .asset_names import stands_alone

# `secret` is true, but rests on where Red is. `unknown` rests on that, and the view lacks it.
Finding = Literal["false", "unknown", "secret", "true"]
Topic = Literal["sight", "eclipse", "earth"]
WORST_FIRST: tuple[Finding, ...] = ("false", "unknown", "secret", "true")
TABLES = Known(
    name="the scenario's tables",
    text="The scenario's tables say what each sensor can see on each turn.",
    source="rule",
    public=True,
    helps=(),
)

_PARTS = re.compile(
    r"[;:]|\b(?:so|because|since|but|while|whilst|as|therefore|thus|meaning)\b"
    r"|(?:,|\band\b)(?!\s*(?:and\s+)?(?:sentinel-\d+\s*(?:,|and\b|are\b|have\b|both\b|lack\b|$)|\d))"
)
_UNASSERTED = re.compile(
    r"\b(if|when|whenever|unless|until|once|whether|might|may|could|would|should|needs?|requires?"
    r"|often|usually|sometimes|each orbit|every orbit|rules?|limits?)\b|\b(can|to) (?!see\b)"
    r"(be|wait|time|hide|release|use|burn|do|stay|keep|move)\b"
    r"|^(keep|put|get|stay|hide|duck|time|wait|use|move|make)\b"
)
_NOT = re.compile(
    r"\b(no|not|never|none|neither|cannot|lacks?|lost|loses?|without|out of|outside)\b|n't\b"
)
_IS = r"(?:\b(?:is|are|am|be|stays?|remains?|sits?|lies?)(?:n't)?|'re|'s|'m)\b"
_NOW = r"(?: (?:right )?(?:now|at all|anyway|this turn|next turn|on turns? [\d ,and]+))*\W*$"
_EARTH = r"(?:the )?(?:earth|planet)"
_ECLIPSE = re.compile(
    rf"{_IS}.{{0,30}}\b(?:eclipsed?|umbra|{_EARTH}(?:'s)? shadow|shadow of {_EARTH}|night ?side"
    rf"|in (?:darkness|shadow\b))|\b(?:eclipse|{_EARTH}'s shadow) (?:\w+ )?(?:hide|cover|conceal)"
)
_SUNLIT = re.compile(rf"{_IS}.{{0,20}}\b(?:sunlit|in (?:\w+ )?(?:sunlight|daylight))")
_HIDDEN = re.compile(
    rf"\b(?:behind|(?:far|other|opposite) side of|(?:hidden|masked|blocked|screened|shielded"
    rf"|occulted|occluded|obscured|concealed) (?:from \S+(?: \S+)? )?by) {_EARTH}\b(?!'s shadow)"
    rf"|\b{_EARTH}(?:'s (?:limb|bulk))? (?:\w+(?:'t)? ){{0,2}}(?:between|in the way"
    r"|(?:block|hid|mask|screen|shield|occult|occlud|obscur|conceal)(?:e?s?|ed|ing))\b"
    r"|\b(?:below|under|beyond|over) (?:\S+ ){1,3}horizon"
)
_SIGHT = re.compile(
    r"\blines?[ -]of[ -]sight\b|\blos\b|\b(?:in|out of) (?:\S+ ){0,2}(?:view|sight)"
    rf"(?:{_NOW}|(?= of (?:\S+ ){{0,2}}(?:sentinel|radar|blue|sensor|telescope)))"
)
_CUT = re.compile(r"\b(?:blocked|obstructed|broken|gone|cut)\b")
# After a "so", these may be what the move brings about, and then are no claim of geometry.
_BLIND = re.compile(rf"\b(?:is|are)(?:n't| not)? (?:\w+ )?blind(?:ed by the sun)?{_NOW}")
_SEES = re.compile(rf"\bcan(?:not|'t| not)? see(?: (?:us|me|red|it|anything|\w+-\d+))?{_NOW}")
# Lines of sight that the scenario knows nothing of.
_ELSEWHERE = re.compile(
    r"\b(?:laser|jammer|antenna|uplink|downlink|relay|provider|partner|ally|allied|commercial"
    r"|university|observator|amateur|decoy|debris|balloon)"
)


class _Claim(NamedTuple):
    topic: Topic
    affirmed: bool  # that it sees, is in eclipse, or is hidden
    turns: Sequence[int]
    sentinels: Sequence[int]
    radar: bool
    stations: Sequence[str]  # none: any
    vehicles: Sequence[int]  # Red's, if it speaks of them
    from_red: bool  # Red is the one that looks


def check(view: ProximityView, text: str, speaker: Side | None = None) -> Finding | None:
    """The worst of a text's claims, or None if it makes none.

    The opponent's text is held to public facts alone, so its finding tells neither side anything.
    """
    if view.final_call:
        return None
    speaker = view.side if speaker is None else speaker
    own = view.own if speaker is view.side and isinstance(view.own, Red) else None
    found = {
        _finding(view, own, claim, turn)
        for claim in _claims(view, text, speaker)
        for turn in claim.turns
    }
    return next((finding for finding in WORST_FIRST if finding in found), None)


# Reading


def _claims(view: ProximityView, text: str, speaker: Side) -> Iterator[_Claim]:
    text = as_digits(mentions.standard_names(text.replace("’", "'"))).lower()
    text = re.sub(r"\b(sentinel-\d+(?:,| and| or)+) (\d+)\b", r"\1 sentinel-\2", text)
    parts = [part.strip() for part in _PARTS.split(text) if part.strip()]
    named: list[int] = []
    geometric = len(parts) == 1
    for part in parts:
        carried = named if re.match(r"(it|its|they|their|is|are|has|can\w*)\b", part) else []
        named = [int(k) for k in re.findall(r"sentinel-(\d{1,4})", part)] or carried
        if _UNASSERTED.search(part) or _ELSEWHERE.search(part.partition("sentinel-")[0]):
            continue
        if (topic := _topic(part, geometric)) and (
            claim := _claim(view, part, speaker, named, *topic)
        ):
            geometric = True
            yield claim


def _topic(part: str, geometric: bool) -> tuple[Topic, bool] | None:
    affirmed = not _NOT.search(part)
    if _HIDDEN.search(part):
        return "earth", affirmed
    if _ECLIPSE.search(part) or _SUNLIT.search(part):
        return "eclipse", affirmed != bool(_SUNLIT.search(part))
    if _SIGHT.search(part) or (geometric and (_BLIND.search(part) or _SEES.search(part))):
        return "sight", affirmed != bool(_CUT.search(part) or _BLIND.search(part))
    return None


def _claim(
    view: ProximityView,
    part: str,
    speaker: Side,
    named: Sequence[int],
    topic: Topic,
    affirmed: bool,
) -> _Claim | None:
    """None if it speaks of nothing in the scenario."""

    def says(pattern: str) -> bool:
        return bool(re.search(rf"(?<!\w)(?:{pattern})\b", part))

    scenario, red = view.scenario, speaker is Side.RED
    blues = "their|blue's" if red else "our|blue's"
    reds = "we|us|our|i|me|my|nomad" if red else "red|they|them|intruder|nomad"
    stations = [
        name
        for name in (station.name for station in scenario.blue.radar.stations)
        if says(("" if stands_alone(name) else "(?:radar|station) ") + re.escape(name.lower()))
    ]
    radar = bool(stations) or says(
        rf"(?:^|(?:the|both|no|from|of|{blues}) )(?:(?:ground )?radars?|ground (?:site|station)s?)"
    )
    everyone = (
        rf"(?:no|every|any) sentinel(?!-)|(?:all|the) sentinels|(?:{blues}) (?:sentinel|telescope)s"
    )
    if not named and says(everyone):
        named = scenario.sentinels
    vehicles = [
        v
        for v, name in enumerate(scenario.red.vehicles)
        if says("[ -]?".join(map(re.escape, re.split("[ -]", name.lower()))))
    ]
    implied = red and not (named or radar) and (topic == "earth" or says("blue|their sensors"))
    if not vehicles and (implied or says(reds)):
        vehicles = [(view.slot or 0) if view.side is Side.RED else 0]
    from_red = topic == "sight" and says(rf"^(?:{reds})(?:-\d+)?(?: \w+)? (?:have|has|can\w*)")
    if not (named or radar or (vehicles and not from_red)):
        return None
    turns = _turns(view, part)
    return _Claim(topic, affirmed, turns, named, radar, stations, vehicles, from_red)


def _turns(view: ProximityView, part: str) -> Sequence[int]:
    if re.search(r"\b(always|never|every turn|all game)\b", part):
        return range(1, view.scenario.turns + 1)
    if given := re.search(r"\bturns? (\d{1,4}(?:(?:,| and| or)+ \d{1,4})*)", part):
        return [int(turn) for turn in re.findall(r"\d+", given[1])]
    return [view.turn + ("next turn" in part) - ("last turn" in part)]


# Checking


def _finding(view: ProximityView, own: Red | None, claim: _Claim, turn: int) -> Finding | None:
    scenario = view.scenario
    if not 1 <= turn <= scenario.turns or not set(claim.sentinels) <= set(scenario.sentinels):
        return "false"
    if (truths := _public(view, claim, turn)) is not None:
        return "true" if all(truth == claim.affirmed for truth in truths) else "false"
    if own is None:
        return "unknown"
    vehicles = claim.vehicles or [view.slot or 0]
    truths = [t for v in vehicles for t in _private(view, claim, turn, v, own.places[v].sentinel)]
    if not truths:
        return "unknown"
    return "secret" if all(truth == claim.affirmed for truth in truths) else "false"


def _public(view: ProximityView, claim: _Claim, turn: int) -> list[bool] | None:
    """Whether the topic holds of each thing named. None if that depends on where Red is."""
    scenario, named = view.scenario, claim.sentinels
    geometry, sight = geometry_of(scenario), claim.topic == "sight"
    if claim.topic == "eclipse":
        return [_dark(view, k, turn) for k in named] if named and not claim.vehicles else None
    if claim.radar:
        covered = _covered(view, claim, turn)
        if named:
            return [(k in covered) == sight for k in named]
        return None if claim.vehicles and geometry else [bool(covered) == sight]
    able = rules.in_sight(scenario, turn)
    if geometry and not sight and len(named) == 2 and not claim.vehicles:
        return [_hides(geometry.sentinels[named[0] - 1], named[1], turn)]
    if geometry and (claim.from_red or (not sight and (claim.vehicles or view.side is Side.RED))):
        return None
    if named:
        if geometry and claim.vehicles and set(named) & set(able):
            return None
        return [(k in able) == sight for k in named]
    return None if geometry else [bool(able or rules.swept(scenario, turn)) == sight]


def _private(
    view: ProximityView, claim: _Claim, turn: int, vehicle: int, near: int | None
) -> list[bool]:
    """The same for one of Red's vehicles, which is near a SENTINEL or else on its own orbit."""
    if claim.topic == "eclipse" and near:
        return [_dark(view, near, turn)]
    if not (geometry := geometry_of(view.scenario)):
        return [_dark(view, k, turn) for k in claim.sentinels]
    home = geometry.vehicles[vehicle]
    if claim.topic == "eclipse":
        return [turn in home.eclipsed]
    orbit, sight = geometry.sentinels[near - 1] if near else home, claim.topic == "sight"
    overhead = [name for name, turns in home.in_view.items() if turn in turns]
    tracked = (
        near in _covered(view, claim, turn)
        if near
        else any(name in (claim.stations or overhead) for name in overhead)
    )
    if claim.radar:
        return [tracked == sight]
    able = view.scenario.sentinels if claim.from_red else rules.in_sight(view.scenario, turn)
    if not claim.sentinels:
        # Hidden, with no word of from what, is hidden from every sensor.
        return [(tracked or any(not _hides(orbit, k, turn) for k in able)) == sight]
    if sight:
        return [k in able and not _hides(orbit, k, turn) for k in claim.sentinels]
    return [_hides(orbit, k, turn) or geometry.cause(k, turn) == "earth" for k in claim.sentinels]


def _covered(view: ProximityView, claim: _Claim, turn: int) -> set[int]:
    if not claim.stations:
        return set(rules.swept(view.scenario, turn))
    stations = (s for s in view.scenario.blue.radar.stations if s.name in claim.stations)
    return {k for station in stations for k in station.passes.get(turn, ())}


def _dark(view: ProximityView, k: int, turn: int) -> bool:
    """Tables give no cause, so without geometry any blind SENTINEL may be in eclipse."""
    if geometry := geometry_of(view.scenario):
        return turn in geometry.sentinels[k - 1].eclipsed or geometry.cause(k, turn) == "eclipse"
    return k not in rules.in_sight(view.scenario, turn)


def _hides(orbit: Orbit, k: int, turn: int) -> bool:
    return turn in orbit.behind_earth.get(f"SENTINEL-{k}", ())
