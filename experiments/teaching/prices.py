"""The two prices of a scenario's effects, as tables."""

from collections.abc import Iterable

import pandas as pd

from ...agents.solver.policy import SolvedPolicy
from ...envs.core import Attempt, Scenario
from ...envs.interfaces.openspiel import GameState
from ...exercise.card_price import price_card
from ...exercise.price import price


def card_prices(scenario: Scenario, effects: Iterable[str]) -> pd.DataFrame:
    """A row for each effect, as a card at its base rate. The true price is from `low` to `high`."""
    found = [price_card(scenario, effect, break_even=False) for effect in effects]
    table = pd.DataFrame(card.model_dump() | {"price": card.price} for card in found)
    return table.set_index("effect")[["side", "cost", "chance", "price", "low", "high"]]


def surprises(equilibrium: SolvedPolicy, state: GameState) -> pd.DataFrame:
    """What each exception that the mover may try here would gain, at its base rate and best aim."""
    view, rows = state.view(), []
    for name, effect in view.scenario.effects_of(view.side).items():
        aims = view.scenario.target_numbers if effect.aimed else [None]
        chance = effect.base_rate / 100
        found = {
            aim: price(equilibrium, state.state, name, aim)
            for aim in aims
            if view.refusal(Attempt(name, aim, chance)) is None
        }
        if found:
            aim, best = max(found.items(), key=lambda item: item[1].gain(chance))
            rows.append((name, aim, chance, best.success, best.shortfall, best.gain(chance)))
    columns = ["effect", "target", "chance", "success", "shortfall", "gain"]
    return pd.DataFrame(rows, columns=columns).astype({"target": "Int64"}).set_index("effect")
