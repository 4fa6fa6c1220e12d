"""Refusing at once a scenario that has too many positions for tables."""

from collections.abc import Iterator
from functools import lru_cache

from ..core import Engine, Side
from ..tables import TooLargeError, engine_branches
from . import turns
from .bounds import max_decisions
from .position import Phase
from .scenario import settings_of


def check_size(engine: Engine) -> None:
    limit = engine.rules.max_positions
    _check_reds_positions(engine, limit)
    if engine.scenario.cards and fewest_positions(engine) > limit:
        raise TooLargeError(f"over {limit:,} positions")


@lru_cache(maxsize=8)
def fewest_positions(engine: Engine) -> int:
    """A lower bound, counted no further than the limit.

    While neither side hinders the other, every state of Blue's meets every state of Red's.
    """
    total = 0
    for blue, red in zip(*(_unopposed(engine, side) for side in Side), strict=True):
        total += blue * red * len(engine.scenario.targets)
        if total > engine.rules.max_positions:
            break
    return total


def _unopposed(engine: Engine, side: Side) -> Iterator[int]:
    """The positions of each decision, with its dice, if the opponent is idle and left alone."""
    start = engine.apply(engine.opening(), 0).position
    untouched, later = start.own(side.opponent).budget, {start}
    while later:
        found, waiting, later = later, list(later), set()
        for position in waiting:
            mover, branches = engine_branches(engine, position)
            for *_, child in branches[:1] if mover == side.opponent else branches:
                hinders = child.blue.evading or child.own(side.opponent).budget != untouched
                if hinders or child.phase is Phase.OVER or child in found:
                    continue
                if child.phase is Phase.ROLL or position.phase is Phase.REPORT:
                    found.add(child)
                    waiting.append(child)
                else:
                    later.add(child)
        yield len(found)


def _check_reds_positions(engine: Engine, limit: int) -> None:
    """Refuse at once a game that is too large even if Blue only waits, as with several vehicles.

    Red can reach a position for any target, and can then hold there until the end.
    """
    scenario = settings_of(engine)
    layer = {engine.apply(engine.opening(), 0).position}
    for left in range(max_decisions(scenario), 1, -1):
        if len(layer) * left * len(scenario.sentinels) > limit:
            raise TooLargeError(f"over {limit:,} positions")
        layer = {
            turns.advance(scenario, position, order).position
            for position in layer
            for action in (engine.legal_actions(position) if position.phase is Phase.RED else (0,))
            if (order := engine.orders[position.phase is Phase.RED][action]).kind
            not in scenario.cards
        }
