"""The base of every built-in policy: a side's view in, a chance for each action out."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from open_spiel.python.policy import Policy

from ...envs.core import Attempt, Order, Side, View
from ...envs.interfaces.openspiel import Game, GameState

Probabilities = NDArray[np.float64]


def masked_softmax(logits: Probabilities, masks: NDArray[np.bool_]) -> Probabilities:
    """For each row, the chances of its legal actions."""
    logits = np.where(masks, logits, -np.inf)
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def asked_side(state: GameState, player_id: int | None) -> int:
    """The side that OpenSpiel's query is about. ValueError if it is not to move."""
    mover: int = state.current_player()
    if mover < 0 or player_id not in (None, mover):
        raise ValueError("A policy answers only for the side that is to move.")
    return mover


class ViewPolicy(Policy, ABC):
    """An OpenSpiel policy for every side that is shown only the mover's view."""

    slow = False  # too slow to ask at every decision, so `evaluate` plays games instead
    heeds_announcements = True  # False promises the same play whether an exception is declared

    def __init__(self, game: Game) -> None:
        super().__init__(game, list(range(game.num_players())))

    @abstractmethod
    def probabilities(self, view: View) -> Probabilities:
        """The chance of each action number, zero where illegal, for a side that is to move."""

    def batch_probabilities(self, views: Sequence[View]) -> Probabilities:
        """One row for each view. A network overrides this to answer them in one pass."""
        rows = [self.probabilities(view) for view in views]
        return np.reshape(rows, (len(views), self.game.engine.num_actions))

    def attempts(self, view: View) -> Mapping[Attempt, float]:
        """For a force that talks: each exception's chance of taking the place of this order."""
        return {}

    def check_plays(self, side: Side) -> None:
        """Raise InputError if it was made only for another side."""

    def legal_mask(self, view: View) -> NDArray[np.bool_]:
        """Which action numbers the rules allow."""
        engine = self.game.engine
        mask = np.zeros(engine.num_actions, bool)
        if view.slot is not None:
            mask.put(engine.legal_at(view.side, view.turn, view.slot, view.own), True)
        return mask

    def action_probabilities(
        self, state: GameState, player_id: int | None = None
    ) -> dict[int, float]:
        """OpenSpiel's query: each legal action of the side to move, with its chance."""
        asked_side(state, player_id)
        chances = self.probabilities(self.game.own_state(state).view())
        return {action: float(chances[action]) for action in state.legal_actions()}


class RandomPolicy(ViewPolicy):
    """Every legal order is equally likely."""

    def probabilities(self, view: View) -> Probabilities:
        mask = self.legal_mask(view)
        return mask / mask.sum()


class ScriptedPolicy(ViewPolicy):
    """The game's own script, which is the policy called `doctrine`."""

    def probabilities(self, view: View) -> Probabilities:
        return self.shared_out(view, self.weights(view))

    def weights(self, view: View) -> Mapping[Order, float]:
        return view.scenario.script(view)

    def shared_out(self, view: View, weights: Mapping[Order, float]) -> Probabilities:
        """Illegal orders drop out, and the rest share their weight."""
        chances = np.zeros(self.game.engine.num_actions)
        for order, weight in weights.items():
            if weight and view.refusal(order) is None:
                chances[view.orders.index(order)] = weight
        if not chances.any():
            chances[self.legal_mask(view).argmax()] = 1
        return chances / chances.sum()
