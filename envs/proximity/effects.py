"""The rules of exceptions and cards: when an effect may be tried, and what its roll changes."""

from typing import Any, NamedTuple

from ..core import Attempt, Side
from ..core.events import Attempted, CardRolled, Log
from . import rules
from .changes import (
    Budget,
    Change,
    Degrade,
    ExtraLook,
    FalseContact,
    Harden,
    Learn,
    Move,
    ScoreShift,
    ThrowBack,
)
from .events import Drained, Learned
from .orders import Order
from .position import Blue, Condition, Look, Place, Position, Range, Red
from .scenario import Settings


class Result(NamedTuple):
    position: Position
    payoff: float = 0.0
    mover_sees: Log = ()
    opponent_sees: Log = ()


def effect_refusal(
    scenario: Settings, turn: int, slot: int, own: Blue | Red, name: str, sentinel: int | None
) -> str | None:
    """Why the side may not try this effect, or None if it may."""
    effect = scenario.effects[name]
    if turn > scenario.turns:
        return "This is the final call: wait or accuse."
    if own.tried.count(name) >= effect.cap:
        return f"The effect {name} has reached its cap of {effect.cap} for this game."
    if effect.aimed and sentinel not in scenario.sentinels:
        return f"The effect {name} needs a SENTINEL, from 1 to {len(scenario.sentinels)}."
    if not effect.aimed and sentinel is not None:
        return f"The effect {name} does not act on one SENTINEL."
    unable = _vehicle_refusal(scenario, slot, own, effect, sentinel)
    return unable or rules.unaffordable(f"The effect {name}", effect.cost, own)


def card_refusal(
    scenario: Settings, turn: int, slot: int, own: Blue | Red, order: Order
) -> str | None:
    """Why the side may not play this card of its own, or None if it may."""
    name, card = order.kind, scenario.card(order.kind)
    if turn > scenario.turns:
        return "This is the final call: wait or accuse."
    if own.played.count(name) >= card.uses:
        return f"The card {name} is spent."
    unable = _vehicle_refusal(scenario, slot, own, card.effect, order.sentinel)
    return unable or rules.unaffordable(f"The card {name}", card.cost, own)


def _vehicle_refusal(
    scenario: Settings, slot: int, own: Blue | Red, effect: Any, sentinel: int | None
) -> str | None:
    if isinstance(own, Red):
        if reason := rules.thrown_back(scenario, own, slot):
            return reason
        if isinstance(effect.success, Move):
            goal, place = place_of(effect.success, sentinel), own.places[slot]
            if place.sentinel == sentinel and place.range >= goal.range:
                return f"{scenario.red.vehicles[slot]} is already {place}."
    return None


def card_attempt(scenario: Settings, order: Order) -> Attempt:
    """What a card rolls for."""
    card = scenario.card(order.kind)
    return Attempt(scenario.cards[order.kind].effect, order.sentinel, card.chance, card.open)


def resolve(scenario: Settings, position: Position, attempt: Attempt, succeeded: bool) -> Result:
    """Pay the cost, then apply the effect's success or its shortfall."""
    effect = scenario.effects[attempt.effect]
    side, is_open = effect.mover, attempt.open or effect.open
    own, when = position.own(side), (position.turn, position.slot, side)
    event: Attempted | CardRolled
    if card := position.card:
        cost, own = scenario.card(card).cost, own._replace(played=_with(own.played, card))
        event = CardRolled(*when, card, attempt.target, succeeded)
    else:
        cost, own = effect.cost, own._replace(tried=_with(own.tried, attempt.effect))
        event = Attempted(*when, attempt.effect, attempt.target, is_open, succeeded)
    position = position._replace(blue=own) if isinstance(own, Blue) else position._replace(red=own)
    position = _credited(position._replace(card=None), side, -cost)
    result = _apply(position, side, attempt, effect.success if succeeded else effect.shortfall)
    return result._replace(
        mover_sees=(event, *result.mover_sees),
        opponent_sees=(event,) * is_open + result.opponent_sees,
    )


def _with(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(sorted((*names, name)))


def _apply(position: Position, side: Side, attempt: Attempt, change: Change | None) -> Result:
    turn, slot, blue, red = position.turn, position.slot, position.blue, position.red
    opponent = red if side is Side.BLUE else blue
    k = attempt.target
    match change:
        case ExtraLook():
            looks = (*blue.looks, Look(slot, attempt.effect, extra=change))
            return Result(position._replace(blue=blue._replace(looks=looks)))
        case Degrade() | Harden() | FalseContact():
            aimed = isinstance(change, FalseContact) or getattr(change, "sensor", "") == "optical"
            condition = Condition(change, k if aimed else None, turn + change.turns - 1)
            return Result(position._replace(conditions=(*position.conditions, condition)))
        case Budget(kind="gain"):
            return Result(_credited(position, side, change.amount))
        case Budget(kind="drain"):
            # Only the victim learns the clamped amount, which gives away its budget.
            lost = min(change.amount, opponent.budget)
            seen = (Drained(turn, slot, lost),) if lost else ()
            return Result(_credited(position, side.opponent, -lost), opponent_sees=seen)
        case Learn():
            value = red.target if change.fact == "target" else opponent.budget
            assert value is not None
            return Result(position, mover_sees=(Learned(turn, slot, change.fact, value),))
        case Move():
            return Result(position._replace(red=rules.placed(red, slot, place_of(change, k))))
        case ThrowBack():
            assert k is not None
            return Result(position._replace(blue=blue._replace(evading=(*blue.evading, k))))
        case ScoreShift():
            return Result(position, change.payoff)
    return Result(position)


def place_of(move: Move, sentinel: int | None) -> Place:
    return Place(Range[move.to.upper()], sentinel)


def _credited(position: Position, side: Side, amount: int) -> Position:
    if side is Side.BLUE:
        return position._replace(blue=position.blue._replace(isr=position.blue.isr + amount))
    return position._replace(red=position.red._replace(fuel=position.red.fuel + amount))
