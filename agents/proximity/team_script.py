"""Scripted play where Red has several vehicles: an escorted strike, and a Blue that expects feints.

As in `doctrine`, each rule offers weighted courses, and those that the rules forbid drop out.
"""

from collections.abc import Container
from math import exp

from ...envs.proximity import rules
from ...envs.proximity.orders import ECM, Order
from ...envs.proximity.position import Blue, Range, Red
from ...envs.proximity.view import ProximityView
from .suspicion import Suspicion

Courses = dict[Order, float]
WAIT, RADAR = Order("wait"), Order("radar")
HOLD, CLOSE, WITHDRAW = Order("hold"), Order("close"), Order("withdraw")

# Blue

EXPECTED_LOSS = 0.5  # of the score for a close turn: what each further turn is thought to cost
HESITATION = 0.3  # in the same unit: how far around the break-even point Blue mixes its choice
OCCUPIED = 0.6  # the chance of a vehicle at a SENTINEL, below which a burn is not risked
BURN_AT = 0.25  # the threat that is worth a burn
LOOK_AT = 0.25  # and a search, even with little ISR to spare


def blue_courses(view: ProximityView, suspicions: dict[int, Suspicion]) -> Courses:
    """Accuse when the odds favour it. Otherwise sweep, burn away a threat, or search."""
    others = {WAIT: 1.0} if view.final_call else watch(view, suspicions)
    if view.slot:  # nothing has been learned since the turn's first order
        return others
    k, chance = accusation(view, suspicions)
    courses = {order: (1 - chance) * w / sum(others.values()) for order, w in others.items()}
    return courses | {Order("accuse", k): chance}


def accusation(view: ProximityView, suspicions: dict[int, Suspicion]) -> tuple[int, float]:
    """The best SENTINEL to name, and the chance of doing so now."""
    scenario, rule = view.scenario, view.scenario.blue.accuse
    payoff, k = min(
        (away * rule.elsewhere + shadowing * rule.shadowing + close * rule.close, k)
        for k, (_, (away, shadowing, close), _) in suspicions.items()
    )
    unit = abs(scenario.score.close_to_target) or 1.0
    margin = EXPECTED_LOSS * (scenario.turns + 1 - view.turn) - payoff / unit
    return k, 0.0 if margin < -4 * HESITATION else 1 / (1 + exp(-margin / HESITATION))


def watch(
    view: ProximityView, suspicions: dict[int, Suspicion], only: Container[Order] | None = None
) -> Courses:
    """Blue's courses short of an accusation: among all its orders, or `only` some."""
    blue, scenario = view.own, view.scenario
    assert isinstance(blue, Blue)

    def allowed(order: Order) -> bool:
        mine = only is None or order in only
        return mine and rules.blue_refusal(scenario, view.turn, blue, order) is None

    left = scenario.turns - view.turn
    if allowed(RADAR) and len(view.swept) > 1:
        return {RADAR: 1}
    threats = {k: each.threat for k, each in suspicions.items() if k not in blue.evading}
    # A burn on the last turn saves little, and spoils the final call.
    if left and blue.burns:
        occupied = [Order("evade", k) for k in threats if 1 - suspicions[k].ranges[0] > OCCUPIED]
        weights = {order: threats[order.sentinel or 0] for order in occupied if allowed(order)}
        if burns := {order: p for order, p in weights.items() if p > BURN_AT}:
            return burns
    # Searches are spread over the game, and leave enough for the sweeps to come.
    sweeps = sum(turn > view.turn for turn in scenario.blue.radar.passes)
    spare = (blue.isr - sweeps * scenario.blue.radar.cost) / max(1, scenario.blue.optical.cost)
    affordable = view.in_sight if blue.isr >= scenario.blue.optical.cost else []
    worth = {k: threats[k] for k in affordable if k in threats and allowed(Order("optical", k))}
    if not (best := max(worth.values(), default=0.0)):
        return {WAIT: 1}
    chance = 1.0 if best > LOOK_AT else min(1.0, max(0.0, 2 * spare / (left + 1)))
    total = sum(p**3 for p in worth.values())
    return {Order("optical", k): chance * p**3 / total for k, p in worth.items()} | {
        WAIT: 1 - chance
    }


# Red

PRESS = 0.95  # the chance that the striker goes close from shadowing
LEAVE = 0.5  # that it backs off on the last turn, ahead of the final call


def red_courses(view: ProximityView) -> Courses:
    """One vehicle strikes at the target. The others shadow elsewhere, as feints and escorts."""
    red, slot = view.own, view.slot
    assert isinstance(red, Red) and slot is not None
    courses = strike(view, red, slot) if slot == striker(red, slot) else escort(view, red, slot)
    return {jammed(view, red, slot, order): weight for order, weight in courses.items()}


def striker(red: Red, slot: int) -> int:
    """The vehicle nearest the target, or else the one that can be there soonest."""

    def delay(vehicle: int) -> int:
        place = red.places[vehicle]
        if place.sentinel == red.target:
            return -place.range
        return place.range + (vehicle in red.thrown or vehicle < slot)

    return min(range(len(red.places)), key=delay)


def strike(view: ProximityView, red: Red, slot: int) -> Courses:
    place, left = red.places[slot], view.scenario.turns - view.turn
    if place.range is Range.LURKING:
        return {Order("shadow", red.target): 1}
    if place.sentinel != red.target:
        return {WITHDRAW: 1} if left >= 2 and red.fuel > sortie_fuel(view) else {HOLD: 1}
    if place.range is Range.SHADOWING:
        chance = PRESS if left else 1 - LEAVE
        return {CLOSE: chance, HOLD: 1 - chance}
    return {HOLD: 1} if left else {WITHDRAW: LEAVE, HOLD: 1 - LEAVE}


def escort(view: ProximityView, red: Red, slot: int) -> Courses:
    """Shadow a SENTINEL that has no company, with fuel that the striker can spare."""
    if red.places[slot].range is not Range.LURKING or not spare_fuel(view, red.fuel):
        return {HOLD: 1}
    taken = {red.target, *(place.sentinel for place in red.places)}
    return {Order("shadow", k): 1 for k in view.scenario.sentinels if k not in taken}


def sortie_fuel(view: ProximityView) -> int:
    """The fuel to go from lurking to close."""
    return view.scenario.red.shadow.cost + view.scenario.red.close.cost


def spare_fuel(view: ProximityView, fuel: int) -> bool:
    """Whether an escort can set out, and leave enough for a strike."""
    return fuel - view.scenario.red.shadow.cost >= sortie_fuel(view)


def cover_helps(view: ProximityView) -> bool:
    """Whether another vehicle's ECM hides the striker at least as well as its own."""
    radar = view.scenario.blue.radar
    return radar.cover_factor is None or radar.cover_factor <= radar.ecm_factor


def escorted(view: ProximityView, red: Red, slot: int) -> bool:
    """Whether a vehicle will be away from the target this turn, to jam for this one."""
    there = any(place.sentinel not in (None, red.target) for place in red.places)
    later = [v for v in range(slot + 1, len(red.places)) if v not in red.thrown]
    fuelled = spare_fuel(view, red.fuel - view.scenario.red.shadow.cost)
    coming = fuelled and any(red.places[v].range is Range.LURKING for v in later)
    return cover_helps(view) and (there or coming)


def jammed(view: ProximityView, red: Red, slot: int, order: Order) -> Order:
    """The order with ECM, if the radar is on the target and this is the vehicle to jam it."""
    if red.jamming or not red.cued or red.target not in view.swept:
        return order
    at_target = rules.destination(red.places[slot], order).sentinel == red.target
    wanted = not escorted(view, red, slot) if at_target else cover_helps(view)
    with_ecm = order._replace(manner=ECM)
    return with_ecm if wanted and not view.refusal(with_ecm) else order
