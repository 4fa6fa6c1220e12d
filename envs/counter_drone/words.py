"""The counter-drone game in English."""

from collections.abc import Iterator
from typing import Any

from ..core import Order, Side, View
from ..core.wording import listed
from . import rules
from .board import (
    ATTACKER,
    BANDS,
    CONFIRMED,
    KINDS,
    NEUTRAL,
    READINGS,
    Numbers,
    Position,
    Raid,
    Scope,
    track_number,
)
from .doctrine import belief
from .events import Fate, FuelSeen, Sighted
from .scenario import Settings

MAX_LISTED = 4  # sectors or effectors that are all named in one line
FATES = (
    "The engagement of track {} failed.",
    "Track {} is down.",
    "The interceptor strayed, and downed track {}, a friend.",
    "Track {} was hostile, and struck the site.",
    "Track {} passed by, and did no harm.",
)
LAWFUL = {
    "green": "only jamming in the inner ring is lawful",
    "amber": "intercepting in the outer ring is a breach",
    "red": "every engagement is lawful",
}


def a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def describe_order(scenario: Settings, order: Order) -> str:
    if order.target:
        return f"{order.kind} with {scenario.target_name(order.target)}"
    return f"launch {a(order.kind)} from the {order.manner}" if order.manner else order.kind


def describe_event(scenario: Settings, event: Any) -> str | None:
    if isinstance(event, Sighted):
        reads = f"reads {READINGS[event.reading]}"
        if event.inner:
            return f"Track {event.track}, on a second look, {reads}."
        return f"Track {event.track} appears in the {scenario.sectors[event.sector]}, and {reads}."
    if isinstance(event, FuelSeen):
        return _fuel_seen(scenario, event.bands)
    return FATES[event.fate].format(event.track) if isinstance(event, Fate) else None


def _fuel_seen(scenario: Settings, bands: Numbers) -> str:
    where = {
        BANDS[band]: [
            name for name, its in zip(scenario.sectors, bands, strict=True) if its == band
        ]
        for band in sorted(set(bands))
    }
    parts = [f"{band} in the {listed(names)}" for band, names in where.items()]
    seen = "; ".join(parts) if parts[1:] else f"{BANDS[bands[0]]} everywhere"
    return f"{scenario.label(Side.BLUE)}'s fuel is {seen}."


def bands_seen(view: View) -> Numbers:
    """Red's latest sight of Blue's fuel."""
    scenario: Any = view.scenario
    sights = (event.bands for event in reversed(view.log) if isinstance(event, FuelSeen))
    return next(sights, None) or scenario.opening().bands


def places(scope: Scope) -> list[int]:
    """Those that hold a track."""
    return [at for at, reading in enumerate(scope.first) if reading]


def beliefs(scenario: Settings, scope: Scope, at: int) -> dict[str, float]:
    """Each kind that the track may be, the likeliest first."""
    found = {KINDS[k]: belief(scenario.site, scope, at, k) for k in range(ATTACKER, NEUTRAL + 1)}
    return {kind: found[kind] for kind in sorted(found, key=lambda k: -found[k]) if found[kind]}


def track_name(scenario: Settings, turn: int, at: int) -> str:
    return f"Track {track_number(scenario.site, turn, at)}"


def where(scenario: Settings, scope: Scope | Position, at: int) -> str:
    return (
        f"{scenario.sectors[scope.sector[at]]}, {'inner' if at < scenario.lanes else 'outer'} ring"
    )


def track_line(scenario: Settings, scope: Scope, at: int) -> str:
    name, second = (
        f"{track_name(scenario, scope.turn, at)} ({where(scenario, scope, at)})",
        scope.second[at],
    )
    if second > CONFIRMED:
        return f"{name} is known to be {a(KINDS[second - CONFIRMED])}."
    read = ", then ".join(READINGS[each] for each in (scope.first[at], second) if each)
    tried = f", and survived {scenario.target_name(scope.tried[at])}" if scope.tried[at] else ""
    odds = (f"{kind} {p:.0%}" for kind, p in beliefs(scenario, scope, at).items() if p >= 0.005)
    return f"{name} read {read}{tried}: {', '.join(odds)}."


def world(scenario: Settings, turn: int) -> str:
    posture, loss = scenario.posture(turn), scenario.comms.loss
    links = f"Links lose {loss:.0%} of orders." if loss else "Links are clear."
    return f"Rules of engagement: {posture}, so {LAWFUL[posture]}. {links}"


def status(scenario: Settings, view: View) -> list[str]:
    if view.side is Side.RED:
        raid: Raid = view.own
        left = f"Drones to launch: {raid.left} of {scenario.red.drones}."
        return [left, _fuel_seen(scenario, bands_seen(view)), world(scenario, view.turn)]
    scope: Scope = view.own
    tracks = [track_line(scenario, scope, at) for at in places(scope)] or ["No track is aloft."]
    return [fuel_line(scenario, scope), *tracks, world(scenario, view.turn)]


def fuel_line(scenario: Settings, scope: Scope) -> str:
    """In a large defence, only the effectors that are not full are named."""
    every = [*zip(scenario.blue.effectors, scope.fuel, strict=True)]
    shown = every if len(every) <= MAX_LISTED else [(e, n) for e, n in every if n < e.fuel]
    parts = ", ".join(f"{effector.name} {left} of {effector.fuel}" for effector, left in shown)
    rest = "" if len(shown) == len(every) else "; the rest are full" if shown else "all are full"
    return f"Fuel: {parts}{rest}."


def refusal(scenario: Settings, own: Scope | Raid, order: Order) -> str | None:
    site = scenario.site
    if isinstance(own, Raid):
        if rules.may_launch(site, own, bool(order.manner)):
            return None
        if order.manner:
            return "The whole raid has been launched."
        return f"The whole raid must fly, and only {own.left} launch(es) are left for it."
    if not order.target or rules.may_assign(site, own, order.target - 1):
        return None
    name, sector = scenario.target_name(order.target), scenario.sectors[own.sector[own.at]]
    covers = site.covers[order.target - 1][own.sector[own.at]]
    why = f"{name} has no fuel." if covers else f"{name} does not cover the {sector}."
    able = [n for k, n in enumerate(scenario.targets) if rules.may_assign(site, own, k)]
    return f"{why} {listed(able)} can engage." if able else f"{why} No effector can engage."


def secrets(scenario: Settings, position: Position, side: Side) -> Iterator[tuple[str, str]]:
    if side is Side.RED:
        for effector, fuel in zip(scenario.blue.effectors, position.fuel, strict=True):
            yield f"{effector.name}'s fuel", str(fuel)
        return
    for at, kind in enumerate(position.kind):
        if position.first[at]:
            yield track_name(scenario, position.turn, at), a(KINDS[kind])
    yield "Drones still to come", str(position.left)


def describe_change(scenario: Settings, change: Any, target: int | None) -> str | None:
    name = scenario.target_name(target) if target else "an effector"
    return {
        "reload": f"{name} regains {change.amount} fuel",
        "drain": f"{name} loses {change.amount} fuel",
        "identify": "the track in hand is identified for certain",
        "learn": f"{scenario.label(Side.RED)} learns each effector's fuel",
    }.get(change.kind)
