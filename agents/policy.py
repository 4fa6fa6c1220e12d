"""The base of every built-in policy: a side's view in, a chance for each action out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from open_spiel.python.policy import Policy

from ..envs import Engine, ProximityGame, ProximityState, Side, View
from ..envs.position import Blue, Red

Probabilities = NDArray[np.float64]


class ViewPolicy(Policy, ABC):
    """An OpenSpiel policy for both sides that is shown only the mover's view."""

    slow = False  # too slow to ask at every decision, so `evaluate` plays games instead

    def __init__(self, game: ProximityGame) -> None:
        super().__init__(game, [0, 1])

    @abstractmethod
    def probabilities(self, view: View) -> Probabilities:
        """The chance of each action number, zero where illegal, for a side that is to move."""

    def batch_probabilities(self, views: Sequence[View]) -> Probabilities:
        """One row for each view. A network overrides this to answer them in one pass."""
        rows = [self.probabilities(view) for view in views]
        return np.reshape(rows, (len(views), self.game.engine.num_actions))

    def legal_mask(self, view: View) -> NDArray[np.bool_]:
        """Which action numbers the rules allow."""
        return _mask(self.game.engine, view.side, view.turn, view.slot, view.own).copy()

    def action_probabilities(
        self, state: ProximityState, player_id: int | None = None
    ) -> dict[int, float]:
        """OpenSpiel's query: each legal action of the side to move, with its chance."""
        mover = state.current_player()
        if mover < 0 or player_id not in (None, mover):
            raise ValueError("A policy answers only for the side that is to move.")
        chances = self.probabilities(state.view())
        return {action: float(chances[action]) for action in state.legal_actions()}


@lru_cache(maxsize=2**14)
def _mask(
    engine: Engine, side: Side, turn: int, slot: int | None, own: Blue | Red
) -> NDArray[np.bool_]:
    view = View(engine.scenario, side, turn, slot, False, own, ())
    mask = np.zeros(engine.num_actions, bool)
    mask[: len(view.orders)] = [view.refusal(order) is None for order in view.orders]
    return mask


class RandomPolicy(ViewPolicy):
    """Every legal order is equally likely."""

    def probabilities(self, view: View) -> Probabilities:
        mask = self.legal_mask(view)
        return mask / mask.sum()
