"""The rules of exceptions: when an effect may be tried, and what its roll changes."""

from typing import NamedTuple

from . import rules
from .catalogue import (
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
from .events import Attempted, Drained, Learned, Log
from .orders import Attempt, Side
from .position import Blue, Condition, Look, Place, Position, Range, Red
from .scenario import Scenario


class Result(NamedTuple):
    position: Position
    payoff: float = 0.0
    mover_sees: Log = ()
    opponent_sees: Log = ()


def effect_refusal(
    scenario: Scenario, turn: int, slot: int, own: Blue | Red, name: str, sentinel: int | None
) -> str | None:
    """Why the side may not try this effect, or None if it may."""
    side = Side.BLUE if isinstance(own, Blue) else Side.RED
    effect = scenario.effects.get(name)
    if effect is None or effect.mover is not side:
        return f"{side.label} has no effect called {name!r}."
    if turn > scenario.turns:
        return "This is the final call: wait or accuse."
    if own.tried.count(name) >= effect.cap:
        return f"The effect {name} has reached its cap of {effect.cap} for this game."
    if effect.needs_sentinel and sentinel not in scenario.sentinels:
        return f"The effect {name} needs a SENTINEL, from 1 to {len(scenario.sentinels)}."
    if not effect.needs_sentinel and sentinel is not None:
        return f"The effect {name} does not act on one SENTINEL."
    if isinstance(own, Red):
        if reason := rules.thrown_back(scenario, own, slot):
            return reason
        if isinstance(effect.success, Move):
            goal, place = _place(effect.success, sentinel), own.places[slot]
            if place.sentinel == sentinel and place.range >= goal.range:
                return f"{scenario.red.vehicles[slot]} is already {place}."
    return rules.unaffordable(f"The effect {name}", effect.cost, own)


def resolve(scenario: Scenario, position: Position, attempt: Attempt, succeeded: bool) -> Result:
    """Pay the cost, then apply the effect's success or its shortfall."""
    effect = scenario.effects[attempt.effect]
    side = effect.mover
    position = _credited(position, side, -effect.cost)
    if side is Side.BLUE:
        tried = tuple(sorted((*position.blue.tried, attempt.effect)))
        position = position._replace(blue=position.blue._replace(tried=tried))
    else:
        tried = tuple(sorted((*position.red.tried, attempt.effect)))
        position = position._replace(red=position.red._replace(tried=tried))

    is_open = attempt.open or effect.open
    event = Attempted(
        position.turn, position.slot, side, attempt.effect, attempt.sentinel, is_open, succeeded
    )
    result = _apply(position, side, attempt, effect.success if succeeded else effect.shortfall)
    return result._replace(
        mover_sees=(event, *result.mover_sees),
        opponent_sees=(event,) * is_open + result.opponent_sees,
    )


def _apply(position: Position, side: Side, attempt: Attempt, change: Change | None) -> Result:
    turn, slot, blue, red = position.turn, position.slot, position.blue, position.red
    opponent = red if side is Side.BLUE else blue
    k = attempt.sentinel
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
            return Result(position._replace(red=rules.placed(red, slot, _place(change, k))))
        case ThrowBack():
            assert k is not None
            return Result(position._replace(blue=blue._replace(evading=(*blue.evading, k))))
        case ScoreShift():
            return Result(position, change.payoff)
    return Result(position)


def _place(move: Move, sentinel: int | None) -> Place:
    return Place(Range[move.to.upper()], sentinel)


def _credited(position: Position, side: Side, amount: int) -> Position:
    if side is Side.BLUE:
        return position._replace(blue=position.blue._replace(isr=position.blue.isr + amount))
    return position._replace(red=position.red._replace(fuel=position.red.fuel + amount))
