"""The standard rules, in the order of the rule book.

A refusal is given only the mover's own part of the position, so it cannot leak the other's.
Every payoff is Red's.
"""

from collections.abc import Sequence

from ..core import moves
from ..core.wording import listed
from .changes import Degrade, FalseContact, Harden
from .events import Reported
from .orders import Order
from .position import LURKING, Blue, Look, Place, Position, Range, Red
from .scenario import Settings


def closest(red: Red, sentinel: int | None) -> Range:
    """The range of the vehicle nearest to a SENTINEL."""
    return max((p.range for p in red.places if p.sentinel == sentinel), default=Range.LURKING)


# Blue's orders


def in_sight(scenario: Settings, turn: int) -> list[int]:
    """The SENTINELs that have line of sight on a turn."""
    sentinels = enumerate(scenario.blue.sentinels, start=1)
    return [k for k, sentinel in sentinels if turn not in sentinel.blind_turns]


def coming_passes(scenario: Settings, turn: int) -> list[int]:
    """The turns, from this one on, with a radar pass."""
    return [t for t in range(turn, scenario.turns + 1) if t in scenario.blue.radar.passes]


def radars_on(scenario: Settings, turn: int, sentinel: int) -> int:
    """How many radars a sweep on this turn brings to bear on a SENTINEL."""
    radar = scenario.blue.radar
    if not radar.stations:
        return int(turn in radar.passes)
    return [k for station in radar.stations for k in station.passes.get(turn, ())].count(sentinel)


def swept(scenario: Settings, turn: int) -> list[int]:
    """The SENTINELs that a radar sweep on this turn covers."""
    radar = scenario.blue.radar
    if not radar.stations:
        return list(scenario.sentinels) if turn in radar.passes else []
    return sorted({k for station in radar.stations for k in station.passes.get(turn, ())})


def searched(scenario: Settings, report: Reported) -> Sequence[int]:
    """The SENTINELs of which a report tells. Its silence about any other means nothing."""
    if report.sentinel:
        return [report.sentinel]
    return swept(scenario, report.turn) if report.sensor == "radar" else scenario.sentinels


def blue_refusal(scenario: Settings, turn: int, blue: Blue, order: Order) -> str | None:
    """Why Blue may not give this order, or None if it may."""
    rules, k = scenario.blue, order.sentinel
    if turn > scenario.turns and order.kind not in ("wait", "accuse"):
        return "This is the final call: wait or accuse."
    match order.kind:
        case "optical":
            assert k is not None
            if turn in rules.sentinels[k - 1].blind_turns:
                able = in_sight(scenario, turn)
                names = listed([f"SENTINEL-{n}" for n in able] or ["No SENTINEL"])
                verb = "do" if len(able) > 1 else "does"
                return f"SENTINEL-{k} has no line of sight on turn {turn}. {names} {verb}."
            if any(look.sentinel == k for look in blue.looks):
                return f"SENTINEL-{k} is already tasked this turn."
            return unaffordable("An optical search", rules.optical.cost, blue)
        case "radar":
            if turn not in rules.radar.passes:
                passes = coming_passes(scenario, turn)
                later = f"The next is on turn {passes[0]}." if passes else "None is left."
                return f"The radar has no pass on turn {turn}. {later}"
            if any(look.sensor == "radar" for look in blue.looks):
                return "The radar is already tasked this turn."
            return unaffordable("A radar sweep", rules.radar.cost, blue)
        case "evade":
            if turn < rules.evade.from_turn:
                return f"Blue may evade from turn {rules.evade.from_turn}."
            if not blue.burns:
                return "Blue has no evasive burn left."
            if k in blue.evading:
                return f"SENTINEL-{k} is already evading this turn."
        case "accuse":
            if turn < rules.accuse.from_turn <= scenario.turns:
                return f"Blue may accuse from turn {rules.accuse.from_turn}."
            if turn <= scenario.turns < rules.accuse.from_turn:
                return "Blue may accuse only at the final call."
    return None


def unaffordable(what: str, cost: int, own: Blue | Red) -> str | None:
    currency = "ISR" if isinstance(own, Blue) else "fuel"
    return f"{what} costs {cost} {currency}. You have {own.budget}." if cost > own.budget else None


def blue_order(scenario: Settings, position: Position, order: Order) -> tuple[Blue, float]:
    """Blue after a legal order, and the payoff."""
    rules, blue, k = scenario.blue, position.blue, order.sentinel
    match order.kind:
        case "optical" | "radar":
            sensor = rules.optical if order.kind == "optical" else rules.radar
            looks = (*blue.looks, Look(position.slot, order.kind, k))
            return blue._replace(isr=blue.isr - sensor.cost, looks=looks), sensor.payoff
        case "evade":
            assert k is not None
            blue = blue._replace(burns=blue.burns - 1, evading=(*blue.evading, k))
            return blue, rules.evade.payoff
        case "accuse":
            by_range = (rules.accuse.elsewhere, rules.accuse.shadowing, rules.accuse.close)
            return blue, by_range[closest(position.red, k)]
    return blue, 0.0


# Red's cue


def cue(blue: Blue, red: Red) -> Red:
    """Red once Blue's orders are in: cued by the radar, thrown back by an evade."""
    thrown = tuple(v for v, place in enumerate(red.places) if place.sentinel in blue.evading)
    return red._replace(
        places=tuple(LURKING if v in thrown else place for v, place in enumerate(red.places)),
        cued=any(look.sensor == "radar" for look in blue.looks),
        thrown=thrown,
    )


# Red's orders


def thrown_back(scenario: Settings, red: Red, vehicle: int) -> str | None:
    if vehicle in red.thrown:
        return f"{scenario.red.vehicles[vehicle]} was thrown back, and can only hold this turn."
    return None


def red_refusal(scenario: Settings, red: Red, vehicle: int, order: Order) -> str | None:
    """Why this vehicle may not take this order, or None if it may."""
    name, place = scenario.red.vehicles[vehicle], red.places[vehicle]
    if order.kind != "hold" and (reason := thrown_back(scenario, red, vehicle)):
        return reason
    if order.kind == "shadow" and place.range != Range.LURKING:
        return f"{name} can start to shadow only while lurking. It is {place}."
    if order.kind == "close" and place.range != Range.SHADOWING:
        return f"{name} can go close only from shadowing. It is {place}."
    if order.kind == "withdraw" and place.range == Range.LURKING:
        return f"{name} is lurking, with nothing to withdraw from."
    if order.ecm and not red.cued:
        return "ECM needs a radar cue, and there is none this turn."
    if order.ecm and destination(place, order) == LURKING:
        return f"ECM needs an order that leaves {name} shadowing or close."
    return unaffordable(f"The order to {order.kind}", fuel_cost(scenario, order), red)


def fuel_cost(scenario: Settings, order: moves.Order) -> int:
    return 0 if order.kind == "hold" else getattr(scenario.red, order.kind).cost


def destination(place: Place, order: moves.Order) -> Place:
    match order.kind:
        case "shadow":
            return Place(Range.SHADOWING, order.target)
        case "close":
            return Place(Range.CLOSE, place.sentinel)
        case "withdraw":
            return Place(Range.SHADOWING, place.sentinel) if place.range == Range.CLOSE else LURKING
    return place


def placed(red: Red, vehicle: int, place: Place) -> Red:
    return red._replace(places=(*red.places[:vehicle], place, *red.places[vehicle + 1 :]))


def red_order(scenario: Settings, red: Red, vehicle: int, order: Order) -> tuple[Red, float]:
    """Red after a legal order to one vehicle, and the payoff."""
    place = destination(red.places[vehicle], order)
    red = placed(red, vehicle, place)._replace(fuel=red.fuel - fuel_cost(scenario, order))
    if order.ecm and place.sentinel:
        red = red._replace(jamming=tuple(sorted({*red.jamming, place.sentinel})))
    return red, scenario.red.ecm.payoff if order.ecm else 0.0


# The end of a turn


def turn_score(scenario: Settings, red: Red) -> float:
    """What Red scores by where it now is. Each SENTINEL scores once."""
    score, total = scenario.score, 0.0
    # In order of SENTINEL, and each one's nearest vehicle last.
    near = sorted((k, distance) for distance, k in red.places if k)
    for k, nearest in dict(near).items():
        value = scenario.blue.sentinels[k - 1].value
        if nearest == Range.CLOSE:
            total += value * (score.close_to_target if k == red.target else score.close_to_other)
        elif nearest == Range.SHADOWING and k == red.target:
            total += value * score.shadowing_target
    return total


def ecm_factor(scenario: Settings, red: Red, sentinel: int) -> float:
    """What ECM leaves of a radar's chance at a SENTINEL: a jammer's own, or one that it covers."""
    radar = scenario.blue.radar
    if not red.jamming:
        return 1.0
    if sentinel in red.jamming or radar.cover_factor is None:
        return radar.ecm_factor
    return radar.cover_factor


def contact_chance(scenario: Settings, position: Position, look: Look, k: int) -> float:
    """The chance that a look reports a contact at SENTINEL-k."""
    if look.sentinel not in (None, k):
        return 0.0
    sensors = radars_on(scenario, position.turn, k) if look.sensor == "radar" else 1
    if not sensors:
        return 0.0
    optical, radar = scenario.blue.optical, scenario.blue.radar
    if look.extra:
        by_range = (look.extra.false_alarm, look.extra.shadowing, look.extra.close)
    elif look.sensor == "optical":
        by_range = (optical.false_alarm, optical.contact, optical.contact)
    else:
        by_range = (0.0, radar.shadowing, radar.close)
    nearest = closest(position.red, k)
    chance = by_range[nearest]

    changes = [c.change for c in position.conditions if c.sentinel in (None, k)]
    if nearest != Range.LURKING and not any(isinstance(change, Harden) for change in changes):
        if look.sensor == "radar":
            chance *= ecm_factor(scenario, position.red, k)
        for change in changes:
            if isinstance(change, Degrade) and change.sensor == look.sensor:
                chance *= change.factor
    if sensors > 1:
        chance = 1 - (1 - chance) ** sensors
    for change in changes:
        if isinstance(change, FalseContact):
            chance += (1 - chance) * change.chance
    return chance
