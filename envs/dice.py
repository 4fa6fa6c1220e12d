"""Dice keyed by seed, turn, side and purpose, so that no roll shifts another."""

from collections.abc import Iterable
from hashlib import blake2b
from math import prod
from typing import NamedTuple

from .engine import Engine, State
from .orders import Side
from .position import Phase
from .scenario import Scenario
from .turns import lost_report


class Roll(NamedTuple):
    purpose: str
    value: float  # uniform on [0, 1)
    outcome: int


def uniform(seed: int, turn: int, side: Side, purpose: str) -> float:
    """A number in [0, 1) that depends on these four alone, on any machine."""
    digest = blake2b(f"{seed}/{turn}/{side.key}/{purpose}".encode(), digest_size=8).digest()
    return (int.from_bytes(digest) >> 11) / 2**53


def pick(outcomes: Iterable[tuple[int, float]], value: float) -> int:
    """The outcome on which a uniform `value` falls. One with no chance is never picked."""
    picked = None
    for outcome, p in outcomes:
        if p > 0:
            picked, value = outcome, value - p
            if value < 0:
                break
    if picked is None:
        raise ValueError("No outcome has a chance above zero.")
    return picked


def pick_report(scenario: Scenario, chances: tuple[float, ...], value: float) -> int:
    """`pick` among a report's outcomes, the highest first, in one step for each SENTINEL."""
    loss, contact = scenario.comms.loss, 1 - prod(1 - chance for chance in chances)
    if value >= contact:
        return 0
    if value < loss * contact:
        return lost_report(scenario)
    found, value = 0, (value - loss * contact) / (1 - loss)
    for bit, chance in reversed(list(enumerate(chances))):
        if value < chance or chance == 1:
            found, value = found | 1 << bit, value / chance
        else:
            value = (value - chance) / (1 - chance)
    return found


def roll(engine: Engine, state: State, seed: int) -> Roll:
    """Roll for the chance node at hand. A low roll is a success or a contact."""
    position = state.position
    if position.phase is Phase.DRAW:
        turn, side, purpose = 0, Side.RED, "target"
    elif position.attempt:
        side = engine.scenario.effects[position.attempt.effect].mover
        turn, purpose = position.turn, f"exception {position.slot}"
    else:
        turn, side, purpose = position.turn - 1, Side.BLUE, f"look {position.reports[0].look.slot}"
    value = uniform(seed, turn, side, purpose)
    if position.phase is Phase.REPORT:
        chances = position.reports[0].chances
        return Roll(purpose, value, pick_report(engine.scenario, chances, value))
    return Roll(purpose, value, pick(reversed(engine.chance_outcomes(position)), value))


def settle(engine: Engine, state: State, seed: int) -> tuple[State, list[Roll]]:
    """Roll until a side is to move or the game is over."""
    rolls = []
    while state.at_chance:
        rolls.append(roll(engine, state, seed))
        state = engine.apply(state, rolls[-1].outcome)
    return state, rolls
