"""The rule that sets a catalogue's costs from its prices."""

from collections.abc import Callable
from typing import NamedTuple

from ..envs.core import Scenario
from ..exercise.card_price import CardPrice, price_card

TURNS = 4  # of the game in which effects are priced. With six, each price would take minutes
FAIR_SHARE = 0.1  # of what Red scores for one turn close to its target


class Costed(NamedTuple):
    effect: str
    side: str
    base_rate: int
    price_if_free: float
    cost: int  # by the rule
    price: float  # at that cost
    in_scenario: int  # the cost that it has now


def shortened(scenario: Scenario, turns: int) -> Scenario:
    """The first turns, with the same share of each budget, so that budgets still run out."""
    turns = min(turns, scenario.turns)
    isr, fuel = (n * turns // scenario.turns for n in (scenario.blue.isr, scenario.red.fuel))
    return scenario.changed(turns=turns, blue={"isr": isr}, red={"fuel": fuel})


def default_costs(
    scenario: Scenario, turns: int = TURNS, on_costed: Callable[[int], object] = lambda done: None
) -> list[Costed]:
    """The least cost that keeps each price fair. Only what may be worthless is free."""
    game, rows = shortened(scenario.changed(cards={}), turns), []
    fair = FAIR_SHARE * abs(game.score.close_to_target)
    for name, effect in game.effects.items():

        def at(cost: int, name: str = name) -> CardPrice:
            return price_card(game, name, cost=cost, break_even=False)

        cost, budget = int(at(0).low > 0), game.red.fuel if effect.mover else game.blue.isr
        while cost <= budget and at(cost).price > fair:
            cost += 1
        free, paid = (round(at(each).price, 3) for each in (0, cost))
        rows.append(Costed(name, effect.side, effect.base_rate, free, cost, paid, effect.cost))
        on_costed(len(rows))
    return rows
