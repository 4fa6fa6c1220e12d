"""Between a query's words and a side's knowledge. What no game could reach is refused."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any

from ....envs.core import InputError, Side
from ....envs.counter_drone import rules, words
from ....envs.counter_drone.board import (
    ATTACKER,
    BANDS,
    CONFIRMED,
    EMITTING,
    FRIENDLY,
    KINDS,
    NEUTRAL,
    READINGS,
    TALLIES,
    UNREAD,
    Numbers,
    Raid,
    Scope,
    Site,
    track_number,
)
from ....envs.counter_drone.doctrine import RULES
from ....envs.counter_drone.game import CounterDrone
from .messages import BlueQuery, RedQuery, Tallies, Track


def knowledge_of(scenario: CounterDrone, query: BlueQuery | RedQuery) -> Scope | Raid:
    """All of it on which advice depends, so without favours or the tracks that had orders."""
    if query.turn > scenario.turns:
        raise InputError(f"turn: the game has {scenario.turns} turns, not {query.turn}.")
    return _scope(scenario, query) if isinstance(query, BlueQuery) else _raid(scenario, query)


def preferred_rules(scenario: CounterDrone, query: BlueQuery | RedQuery) -> list[str]:
    launches = map(scenario.describe_order, scenario.orders(Side.RED))
    names = RULES if isinstance(query, BlueQuery) else [*launches]
    return [names[_index(names, name, "prefer")] for name in query.prefer]


def query_of(
    scenario: CounterDrone, own: Scope | Raid, prefer: Sequence[str] = ()
) -> BlueQuery | RedQuery:
    """The query for a view's `own`, when its side is to move."""
    if own.at < 0:
        raise InputError("It is not this side's move, so there is nothing to ask.")
    shared = {"turn": own.turn, "prefer": prefer}
    if isinstance(own, Scope):
        stocks = zip(scenario.blue.effectors, own.fuel, strict=True)
        blues = {
            "tracks": [_track_of(scenario, own, at) for at in words.places(own)],
            "fuel": {each.name: left for each, left in stocks if left != each.fuel},
            "tallies": dict(zip(TALLIES, own.tally, strict=True)),
        }
        return BlueQuery.model_validate(shared | blues)
    last = scenario.orders(Side.RED)[own.last]
    reds = {
        "lane": own.at - scenario.lanes + 1,
        "drones_left": own.left,
        "last_launch": {"kind": last.kind, "sector": last.manner} if own.last else None,
        "held": bool(own.held),
        "fuel": {name: BANDS[b] for name, b in zip(scenario.sectors, own.bands, strict=True)},
    }
    return RedQuery.model_validate(shared | reds)


def _track_of(scenario: CounterDrone, scope: Scope, at: int) -> dict[str, Any]:
    second, tried = scope.second[at], scope.tried[at]
    return {
        "ring": "inner" if at < scenario.lanes else "outer",
        "sector": scenario.sectors[scope.sector[at]],
        "readings": [READINGS[r] for r in (scope.first[at], second) if UNREAD < r <= CONFIRMED],
        "in_hand": at == scope.at,
        "survived": scenario.target_name(tried) if tried else None,
        "known_as": KINDS[second - CONFIRMED] if second > CONFIRMED else None,
        "number": track_number(scenario.site, scope.turn, at),
    }


def _index(names: Sequence[str], name: str, key: str) -> int:
    try:
        return [each.casefold() for each in names].index(name.strip().casefold())
    except ValueError:
        raise InputError(f"{key}: {name!r} is not one of: {', '.join(names)}.") from None


def _laid_over(usual: Numbers, names: Sequence[str], fuel: Mapping[str, int]) -> Numbers:
    given = {_index(names, name, "fuel"): value for name, value in fuel.items()}
    if len(given) < len(fuel):
        raise InputError("fuel: a name is given twice, spelled in two ways.")
    return tuple(given.get(k, value) for k, value in enumerate(usual))


# Blue


def _scope(scenario: CounterDrone, query: BlueQuery) -> Scope:
    site, tracks = scenario.site, query.tracks
    fuel = _laid_over(site.tank, scenario.targets, query.fuel)
    for name, left, tank in zip(scenario.targets, fuel, site.tank, strict=True):
        if left > tank:
            raise InputError(f"fuel: {name} holds at most {tank}, not {left}.")
    places, rows = _places(site, query), [(0, UNREAD, UNREAD, 0)] * 2 * site.lanes
    for n, track in enumerate(tracks):
        rows[places[n]] = _row(scenario, track, f"tracks.{n}")
    sector, first, second, tried = zip(*rows, strict=True)
    tally = _tally(site, query.turn, query.tallies, first)
    return Scope(
        query.turn, _in_hand(site, tracks, places), fuel, sector, first, second, tried, tally
    )


def _places(site: Site, query: BlueQuery) -> dict[int, int]:
    """Each track's, by its place in the query. Those with numbers choose first."""
    found: dict[int, int] = {}
    for n, track in sorted(enumerate(query.tracks), key=lambda pair: pair[1].number is None):
        inner = track.ring == "inner"
        if query.turn == (1 if inner else site.turns):
            why = "a track arrives in the outer" if inner else "nothing arrives on the last"
            raise InputError(
                f"tracks.{n}.ring: the {track.ring} ring is empty on turn {query.turn}, as {why}."
            )
        ring = range(site.lanes) if inner else range(site.lanes, 2 * site.lanes)
        free = {track_number(site, query.turn, at): at for at in ring if at not in found.values()}
        if not free:
            raise InputError(f"tracks: the {track.ring} ring holds at most {site.lanes}.")
        if (number := track.number or min(free)) not in free:
            raise InputError(
                f"tracks.{n}.number: on turn {query.turn} in the {track.ring} ring, it can be "
                f"{' or '.join(map(str, free))}, not {number}. Or leave it out."
            )
        found[n] = free[number]
    return found


def _row(scenario: CounterDrone, track: Track, key: str) -> tuple[int, int, int, int]:
    """A track's sector, its two readings, and the effector that failed against it."""
    site, readings = scenario.site, [*map(READINGS.index, track.readings)]
    sector = _index(scenario.sectors, track.sector, f"{key}.sector")
    if readings[1:] and (track.ring == "outer" or site.looks == 1):
        where = "in this scenario" if site.looks == 1 else "until it is in the inner ring"
        raise InputError(f"{key}.readings: a track is read only once {where}.")
    kinds = [KINDS.index(track.known_as)] if track.known_as else range(ATTACKER, NEUTRAL + 1)
    if not any(prod(site.sensor[kind][reading] for reading in readings) for kind in kinds):
        raise InputError(
            f"{key}.readings: in this scenario no {track.known_as or 'track'} reads "
            f"{', then '.join(track.readings)}."
        )
    second = CONFIRMED + kinds[0] if track.known_as else [*readings, UNREAD][1]
    if track.survived is None:
        return sector, readings[0], second, 0
    effector = _index(scenario.targets, track.survived, f"{key}.survived")
    if not site.covers[effector][sector]:
        name = scenario.targets[effector]
        raise InputError(f"{key}.survived: {name} does not cover the {scenario.sectors[sector]}.")
    return sector, readings[0], second, effector + 1


def _in_hand(site: Site, tracks: Sequence[Track], places: Mapping[int, int]) -> int:
    chosen = [n for n, track in enumerate(tracks) if track.in_hand or len(tracks) == 1]
    if len(chosen) != 1:
        raise InputError('tracks: give exactly one of them "in_hand": true.')
    at = places[chosen[0]]
    for n, track in enumerate(tracks):
        if places[n] < min(at, site.lanes):
            raise InputError(
                f"tracks.{n}: it would have had its last order before the track in hand, and be "
                "gone. Ask about the inner ring first, in order, and leave out what is gone."
            )
        if track.survived and places[n] >= max(at, site.lanes):
            raise InputError(f"tracks.{n}.survived: it has just arrived, and has had no order.")
    return at


def _tally(site: Site, turn: int, tallies: Tallies, first: Numbers) -> Numbers:
    counts = []
    for reading, given in (FRIENDLY, tallies.friendly), (EMITTING, tallies.emitting):
        counts.append(first.count(reading) if given is None else given)
        if counts[-1] < first.count(reading):
            raise InputError(f"tallies.{READINGS[reading]}: count the tracks that are aloft too.")
    others = sum(reading not in (UNREAD, FRIENDLY, EMITTING) for reading in first)
    lanes = site.lanes * min(turn, site.turns - 1)
    if (counted := tallies.empty + sum(counts) + others) > lanes:
        raise InputError(
            f"tallies: with the tracks, they count {counted} lanes, and by turn {turn} there "
            f"have been {lanes}."
        )
    if tallies.empty > (most := site.lanes * (site.turns - 1) - site.raid):
        raise InputError(f"tallies.empty: the whole raid must fly, so it is at most {most}.")
    gone = lanes - tallies.empty - sum(map(bool, first))
    if tallies.strikes > (most := min(site.raid, site.lanes * (turn - 1), gone)):
        raise InputError(f"tallies.strikes: there can have been at most {most}.")
    return tallies.empty, *counts, tallies.strikes


# Red


def _raid(scenario: CounterDrone, query: RedQuery) -> Raid:
    site, left, launch = scenario.site, query.drones_left, query.last_launch
    if query.turn == site.turns:
        raise InputError(f"turn: nothing is launched on turn {site.turns}, the last.")
    if query.lane > site.lanes:
        raise InputError(f"lane: there are {site.lanes}, not {query.lane}.")
    bands = {name: BANDS.index(band) for name, band in query.fuel.items()}
    seen = _laid_over(scenario.opening().bands, scenario.sectors, bands)
    raid = Raid(query.turn, site.lanes + query.lane - 1, left, 0, 0, seen)
    to_come = rules.launches_left(site, raid)
    least, most = max(0, site.raid - (scenario.arrivals - to_come)), min(site.raid, to_come)
    if not least <= left <= most:
        span = f"from {least} to {most}" if least < most else most
        raise InputError(f"drones_left: at this order it is {span}, not {left}.")
    if launch is None:
        if 0 < left < site.raid:
            raise InputError('last_launch: give its "kind" and "sector", as a drone has flown.')
        return raid
    if left == site.raid:
        raise InputError(f"last_launch: all {left} drones are left, so there has been none.")
    sector = _index(scenario.sectors, launch.sector, "last_launch.sector")
    last = 1 + (KINDS.index(launch.kind) - ATTACKER) * site.sectors + sector
    return raid._replace(last=last, held=int(query.held)) if left else raid
