"""What a habit costs: the equilibrium with its mix changed at one decision."""

from collections.abc import Sequence

import pandas as pd

from ...agents.solver.form import form_of
from ...agents.solver.locating import legs, locate
from ...agents.solver.policy import SolvedPolicy
from ...envs.core import InputError, Order, Side, View


def leaning(
    equilibrium: SolvedPolicy, view: View, first: Order, second: Order, shares: Sequence[float]
) -> pd.DataFrame:
    """The side's score for the whole game, by the share of two orders' chance that the first gets.

    It is `unnoticed` against the equilibrium, and `exploited` against a best response.
    """
    side, form, solution = view.side, form_of(equilibrium.game.engine), equilibrium.solution
    if refusal := view.refusal(first) or view.refusal(second):
        raise InputError(refusal)
    sequences = solution.sequences[side]
    if first == second or (infoset := locate(sequences, legs(view))) is None:
        raise InputError("This needs two different orders, at a decision of the solved game.")
    profile = blue, red = solution.profile[0].copy(), solution.profile[1].copy()
    moves = sequences.situations[infoset.situation].moves
    pair = [moves.index(view.orders.index(order)) for order in (first, second)]
    chances = sequences.block(profile[side], infoset.situation)[:, infoset.row]
    both, rows = chances[pair].sum(), []
    for share in shares:
        chances[pair] = both * share, both * (1 - share)
        value, floor, ceiling = form.evaluate((blue, red))
        rows.append((value, floor) if side is Side.RED else (-value, -ceiling))
    return pd.DataFrame(rows, list(shares), ["unnoticed", "exploited"])
