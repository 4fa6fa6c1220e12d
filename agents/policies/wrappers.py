"""OpenSpiel policies that pass their questions on to others."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from open_spiel.python.policy import Policy

from ...envs.interfaces.openspiel import Game, GameState
from .asking import normalised
from .policy import asked_side


class BySide(Policy):
    """A policy for each side, as one."""

    def __init__(self, game: Game, policies: Sequence[Any]) -> None:
        super().__init__(game, list(range(game.num_players())))
        self.policies = policies
        self.slow = any(getattr(policy, "slow", False) for policy in policies)

    def action_probabilities(self, state: GameState, player_id: int | None = None) -> Any:
        return self.policies[asked_side(state, player_id)].action_probabilities(state)


class Normalised(Policy):
    """A policy such as Deep CFR's, whose softmax also covers the illegal actions."""

    def __init__(self, game: Game, policy: Any) -> None:
        super().__init__(game, list(range(game.num_players())))
        self.policy, self.slow = policy, getattr(policy, "slow", False)

    def action_probabilities(self, state: GameState, player_id: int | None = None) -> Any:
        answer, legal = self.policy.action_probabilities(state), state.legal_actions()
        if not isinstance(answer, Mapping):
            return answer  # whoever asked says what is wrong with it
        weights = np.array([answer.get(action, 0.0) for action in legal], np.float64)
        return dict(
            zip(legal, normalised(weights, np.ones(len(legal), bool)).tolist(), strict=True)
        )
