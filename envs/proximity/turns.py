"""The sequence of play, as pure functions from one position to the next.

draw, then each turn: Blue's orders, the cue, Red's orders, the score, Blue's reports;
then Blue's final call.
"""

from typing import Any

from ..core import CHANCE, OVER, Side, Step, moves
from ..core.events import Ordered
from . import effects, rules
from .events import Briefed, Cued, Reported
from .orders import Order
from .position import LURKING, Blue, DueReport, Phase, Position, Red
from .scenario import Settings

# At a chance node a move is a number. DRAW: the target less one. ROLL: 1 for success.
# REPORT: bit k-1 is set for a contact at SENTINEL-k, unless it is `lost_report`.

_MOVERS = (CHANCE, Side.BLUE, Side.RED, CHANCE, CHANCE, OVER)  # by phase


def opening(scenario: Settings) -> Position:
    blue = Blue(scenario.blue.isr, scenario.blue.burns)
    red = Red(scenario.red.fuel, (LURKING,) * len(scenario.red.vehicles))
    return Position(1, Phase.DRAW, 0, blue, red)


def mover(position: Position) -> Side | int:
    return _MOVERS[position.phase]


def refusal(scenario: Settings, turn: int, slot: int, own: Blue | Red, move: Order) -> str | None:
    """Why the side that owns `own` may not give this order, or None if it may."""
    if move.is_card:
        return effects.card_refusal(scenario, turn, slot, own, move)
    if isinstance(own, Blue):
        return rules.blue_refusal(scenario, turn, own, move)
    return rules.red_refusal(scenario, own, slot, move)


def lost_report(scenario: Settings) -> int:
    """The outcome of a look whose contacts never reach Blue. It reads as one that found nothing."""
    return 1 << len(scenario.sentinels)


def chance_outcomes(scenario: Settings, position: Position) -> tuple[tuple[int, float], ...]:
    """The possible outcomes of a chance node, in ascending order, with their probabilities."""
    outcomes: list[tuple[int, float]] = []
    if position.phase is Phase.DRAW:
        outcomes = [(k - 1, 1 / len(scenario.sentinels)) for k in scenario.sentinels]
    elif position.attempt:
        outcomes = [(0, 1 - position.attempt.chance), (1, position.attempt.chance)]
    elif position.phase is Phase.REPORT:
        outcomes = [(0, 1.0)]
        for bit, chance in enumerate(position.reports[0].chances):
            if chance > 0:
                missed = [(found, p * (1 - chance)) for found, p in outcomes]
                outcomes = missed + [(found | 1 << bit, p * chance) for found, p in outcomes]
        if loss := scenario.comms.loss:
            nothing, *contacts = outcomes
            lost = (lost_report(scenario), loss * sum(p for _, p in contacts))
            outcomes = [nothing, *((found, p * (1 - loss)) for found, p in contacts), lost]
    return tuple((outcome, p) for outcome, p in outcomes if p > 0)


def can_happen(scenario: Settings, position: Position, outcome: int) -> bool:
    """Whether it is among `chance_outcomes`, which for a sweep may be too many to list."""
    if position.phase is not Phase.REPORT:
        return any(outcome == each for each, _ in chance_outcomes(scenario, position))
    chances, loss, lost = position.reports[0].chances, scenario.comms.loss, lost_report(scenario)
    if outcome == lost:
        return loss > 0 and any(chances)
    if not 0 <= outcome < lost or (outcome and loss == 1):
        return False
    return all(p > 0 if outcome >> bit & 1 else p < 1 for bit, p in enumerate(chances))


def advance(scenario: Settings, position: Position, move: Any) -> Step:
    """Make a move that is known to be legal."""
    if isinstance(move, moves.Attempt):
        return Step(position._replace(phase=Phase.ROLL, attempt=move), seen=((), ()))
    if isinstance(move, Order):
        return _give(scenario, position, move)
    if position.phase is Phase.DRAW:
        red = position.red._replace(target=move + 1)
        return Step(position._replace(phase=Phase.BLUE, red=red), seen=((), (Briefed(move + 1),)))
    if position.attempt:
        return _roll(scenario, position._replace(attempt=None), position.attempt, bool(move))
    return _report(scenario, position, move)


def _give(scenario: Settings, position: Position, order: Order) -> Step:
    event = Ordered(position.turn, position.slot, order)
    if order.is_card:
        attempt = effects.card_attempt(scenario, order)
        rolling = position._replace(phase=Phase.ROLL, attempt=attempt, card=order.kind)
        return Step(rolling, seen=((), (event,)) if position.phase is Phase.RED else ((event,), ()))
    if position.phase is Phase.RED:
        red, payoff = rules.red_order(scenario, position.red, position.slot, order)
        return _after_red(scenario, Step(position._replace(red=red), payoff, ((), (event,))))
    blue, payoff = rules.blue_order(scenario, position, order)
    step = Step(position._replace(blue=blue), payoff, ((event,), ()))
    if order.kind == "accuse" or position.turn > scenario.turns:
        return step._replace(position=step.position._replace(phase=Phase.OVER))
    return _after_blue(scenario, step)


def _roll(scenario: Settings, position: Position, attempt: moves.Attempt, succeeded: bool) -> Step:
    position, payoff, own, other = effects.resolve(scenario, position, attempt, succeeded)
    if scenario.effects[attempt.effect].mover is Side.BLUE:
        return _after_blue(scenario, Step(position, payoff, (own, other)))
    return _after_red(scenario, Step(position, payoff, (other, own)))


def _after_blue(scenario: Settings, step: Step) -> Step:
    position, payoff, (blue_sees, red_sees) = step
    if position.slot + 1 < scenario.blue.orders_per_turn:
        return step._replace(position=position._replace(phase=Phase.BLUE, slot=position.slot + 1))
    red = rules.cue(position.blue, position.red)
    return Step(
        position._replace(phase=Phase.RED, slot=0, red=red),
        payoff,
        (blue_sees, (*red_sees, Cued(position.turn, red.cued, red.thrown))),
    )


def _after_red(scenario: Settings, step: Step) -> Step:
    position = step.position
    if position.slot + 1 < len(scenario.red.vehicles):
        return step._replace(position=position._replace(phase=Phase.RED, slot=position.slot + 1))
    reports = tuple(
        DueReport(
            look,
            tuple(rules.contact_chance(scenario, position, look, k) for k in scenario.sentinels),
        )
        for look in position.blue.looks
    )
    # The clock moves on before the reports are rolled, so it cannot tell Red that Blue looked.
    following = Position(
        turn=position.turn + 1,
        phase=Phase.REPORT if reports else Phase.BLUE,
        slot=0,
        blue=position.blue._replace(looks=(), evading=()),
        red=position.red._replace(cued=False, thrown=(), jamming=()),
        conditions=tuple(c for c in position.conditions if c.last_turn > position.turn),
        reports=reports,
    )
    return Step(following, step.payoff + rules.turn_score(scenario, position.red), step.seen)


def _report(scenario: Settings, position: Position, found: int) -> Step:
    look, rest = position.reports[0].look, position.reports[1:]
    contacts = tuple(k for k in scenario.sentinels if found >> (k - 1) & 1)
    event = Reported(position.turn - 1, look.slot, look.sensor, look.sentinel, contacts)
    position = position._replace(phase=Phase.REPORT if rest else Phase.BLUE, reports=rest)
    return Step(position, seen=((event,), ()))
