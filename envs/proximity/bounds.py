"""Limits that no game of a scenario can pass, exceptions and cards included."""

from typing import Any

from ..core import Side
from .changes import Budget, ScoreShift
from .scenario import Settings


def max_budget(scenario: Settings, side: Side) -> int:
    """The most ISR or fuel that a side can ever hold."""
    start = scenario.blue.isr if side is Side.BLUE else scenario.red.fuel
    return start + sum(
        tries * change.amount
        for effect, tries in _tries(scenario)
        for change in effect.changes
        if effect.belongs_to(side) and isinstance(change, Budget) and change.kind == "gain"
    )


def max_decisions(scenario: Settings) -> int:
    return scenario.turns * (scenario.blue.orders_per_turn + len(scenario.red.vehicles)) + 1


def max_chance_nodes(scenario: Settings) -> int:
    """In a game of numbered actions: the draw, the reports and the cards' rolls."""
    rolls = min(max_decisions(scenario), sum(card.uses for card in scenario.cards.values()))
    return 1 + scenario.turns * scenario.blue.orders_per_turn + rolls


def max_score(scenario: Settings) -> float:
    """A bound on the size of either side's return."""
    blue, score = scenario.blue, scenario.score
    order = _largest(blue.optical.payoff, blue.radar.payoff, blue.evade.payoff)
    place = _largest(score.close_to_target, score.close_to_other, score.shadowing_target)
    vehicle = place * max(each.value for each in blue.sentinels) + abs(scenario.red.ecm.payoff)
    turn = blue.orders_per_turn * order + len(scenario.red.vehicles) * vehicle
    shifts = sum(
        tries * abs(change.payoff)
        for effect, tries in _tries(scenario)
        for change in effect.changes
        if isinstance(change, ScoreShift)
    )
    accusation = _largest(blue.accuse.close, blue.accuse.shadowing, blue.accuse.elsewhere)
    return round(scenario.turns * turn + accusation + shifts, 12)  # as returns are rounded


def _tries(scenario: Settings) -> list[tuple[Any, int]]:
    """How often an effect can be rolled: as an exception, and then by each card."""
    exceptions = [(effect, effect.cap) for effect in scenario.effects.values()]
    return exceptions + [(card.effect, card.uses) for card in map(scenario.card, scenario.cards)]


def _largest(*payoffs: float) -> float:
    return max(map(abs, payoffs))
