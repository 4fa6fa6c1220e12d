"""The rule that sets a catalogue's costs from its prices."""

from collections.abc import Callable
from typing import NamedTuple

from ...agents.policies.tactics import tactics_of
from ...envs.core import Scenario
from ...exercise.card_price import CardPrice, price_card
from ...exercise.turn.dry_run import best_chances, opening_view
from ..apparatus import apparatus_of

TURNS = 4  # of the game in which effects are priced. With six, each price would take minutes
FAIR_SHARE = 0.2  # of the gain that would break the game


class Costed(NamedTuple):
    effect: str
    side: str
    base_rate: int
    argued: int  # percent, with its best supported argument. It is priced at this
    price_if_free: float
    cost: int  # by the rule
    price: float  # at that cost
    in_scenario: int  # the cost that it has now


def default_costs(
    scenario: Scenario, turns: int = TURNS, on_costed: Callable[[int], object] = lambda done: None
) -> list[Costed]:
    """The least cost that keeps each price fair. Only what may be worthless is free."""
    game, rows = apparatus_of(scenario.changed(cards={})).shortened(turns), []
    fair = FAIR_SHARE * tactics_of(game).breaking_gain()
    chances = best_chances(game)
    for name, effect in game.effects.items():

        def at(cost: int, name: str = name) -> CardPrice:
            return price_card(game, name, chance=chances[name], cost=cost, break_even=False)

        cost, budget = int(at(0).low > 0), opening_view(game, game.side(effect.side)).budget
        while cost <= budget and at(cost).price > fair:
            cost += 1
        free, paid = (round(at(each).price, 3) for each in (0, cost))
        rates = effect.base_rate, round(100 * chances[name])
        rows.append(Costed(name, effect.side, *rates, free, cost, paid, effect.cost))
        on_costed(len(rows))
    return rows
