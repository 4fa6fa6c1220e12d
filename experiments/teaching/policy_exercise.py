"""The workbook's first exercise: write a policy that is hard to exploit."""

from collections.abc import Callable, Mapping
from math import inf
from numbers import Real

import numpy as np

from ...agents import ViewPolicy, load_policy
from ...agents.policies.policy import Probabilities
from ...envs.core import Side, View
from ...envs.interfaces.openspiel import Game, load_game
from ..exploitability import best_response, evaluate
from .decisions import label, reached
from .marks import WrongError, call, marking

SCENARIO = "skirmish"
ALLOWED_LOSS = 0.35  # points a game to a best response. The script loses more, in either seat
Weights = Callable[[View], Mapping[str, float]]


class WeightedPolicy(ViewPolicy):
    """A function from a view to a weight for some orders, by name. Illegal ones drop out."""

    def __init__(self, game: Game, weights: Weights) -> None:
        super().__init__(game)
        self._weights = weights

    def probabilities(self, view: View) -> Probabilities:
        answer, names = call(self._weights, view), [str(order) for order in view.orders]
        where = f"At [{label(view)}]"
        if not isinstance(answer, Mapping):
            example = {names[0]: 1, names[1]: 2}
            raise WrongError(f"{where} it returns {answer!r:.60}, not a dict such as {example}.")
        chances = np.zeros(self.game.engine.num_actions)
        for order, weight in answer.items():
            if str(order) not in names:
                raise WrongError(f"{where} {order!r:.60} is not one of: {', '.join(names)}.")
            if not (isinstance(weight, Real) and 0 <= float(weight) < inf):
                raise WrongError(
                    f"{where} the weight of {order} is {weight!r:.60}. Give 0 or more."
                )
            chances[names.index(str(order))] += float(weight)
        chances *= self.legal_mask(view)
        if not chances.any():
            legal = ", ".join(map(str, view.legal_orders))
            raise WrongError(f"{where} no legal order has any weight. These are legal: {legal}.")
        return chances / chances.sum()


@marking
def check_policy(weights: Weights, side: Side) -> str:
    """Right if a best response takes at most ALLOWED_LOSS more than the game's value from it."""
    game = load_game(SCENARIO)
    own, equilibrium = WeightedPolicy(game, weights), load_policy("cfr", game)
    pair = (equilibrium, own) if side is Side.RED else (own, equilibrium)
    figures, value = evaluate(game, *pair), evaluate(game, equilibrium).value
    loss = value - figures.floor if side is Side.RED else figures.ceiling - value
    found = f"As {side.label} it loses {max(loss, 0):.3f} a game to a best response"
    if loss <= ALLOWED_LOSS:
        return f"{found}, and may lose {ALLOWED_LOSS}."
    response = best_response(game, *pair)
    blue, red = (response, own) if side is Side.RED else (own, response)
    theirs = [d for d in reached(game, blue, red, least=1e-3) if d.view.side is not side]
    choices = sorted(
        [d for d in theirs if len(d.view.legal_orders) > 1][:8], key=lambda d: d.view.turn
    )
    plan = [
        f"  {label(view)} -> {view.orders[int(response.probabilities(view).argmax())]}"
        for view, _, _ in choices
    ]
    heading = (
        f"{found}, and may lose only {ALLOWED_LOSS}. {side.opponent.label} beats it like this:"
    )
    raise WrongError("\n".join([heading, *plan]))
