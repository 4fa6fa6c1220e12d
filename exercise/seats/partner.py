"""Asking a policy for a move, as a whole side's player or as a person's partner."""

from collections.abc import Sequence
from typing import Any

from ...agents.policies.own_policy import OwnPolicy
from ...envs.core import Order, State
from ...envs.interfaces.openspiel import Game
from ..staging import staging_of


def policy_chances(
    policy: Any, game: Game, state: State, allowed: Sequence[Order] | None = None
) -> dict[int, float]:
    """The chance of each action. A partner is given the orders that it is `allowed`."""
    if allowed is None:
        return dict(policy.action_probabilities(game.wrap(state)))
    assert state.mover is not None
    view = game.engine.view(state, state.mover)
    if hasattr(policy, "commanding"):  # a team can ask its own assets alone
        chances = dict(enumerate(policy.commanding(view, allowed)))
    else:
        # OwnPolicy replays the moves, and shows the code that it wraps only the side's views.
        shown = (
            state
            if isinstance(policy, OwnPolicy)
            else staging_of(game.scenario).blinded(game.engine, state)
        )
        chances = policy.action_probabilities(game.wrap(shown))
    mine = {a: float(p) for a, p in chances.items() if p > 0 and view.orders[a] in allowed}
    total = sum(mine.values())
    return {action: p / total for action, p in mine.items()} or {view.orders.index(allowed[0]): 1.0}
