"""A fixed mixture of policies as the opponent in a batch environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...envs.core import InputError, Side
from ...envs.interfaces.batch import BatchEnv, Games
from ...envs.interfaces.openspiel import Game
from ..network import NetworkPolicy
from ..policies.asking import chances_at
from ..policies.policy import Probabilities
from .rollout import Numbers, Player, distinct, draw

REMEMBERED = 200_000  # answers, after which they are all forgotten


class Opponents:
    """Each game is played from start to end by one policy, drawn by weight.

    A policy is asked once for each information state, so it must depend on nothing else.
    """

    def __init__(
        self,
        game: Game,
        side: Side,
        policies: Sequence[Any],
        weights: Sequence[float] | None = None,
    ) -> None:
        shares = np.ones(len(policies)) if weights is None else np.array(weights, np.float64)
        if shares.shape != (len(policies),) or not (
            (shares >= 0).all() and 0 < shares.sum() < np.inf
        ):
            raise InputError("Give each opponent a weight of 0 or more, and some opponent more.")
        self.game, self.side, self.policies = game, side, policies
        self._shares = shares / shares.sum()
        self._answers: dict[tuple[int, int], Probabilities] = {}

    def seated(self, envs: Sequence[BatchEnv], dice: np.random.Generator) -> Player:
        """The player of one game in each place of these environments."""
        seats = {env: dice.choice(len(self._shares), env.games, p=self._shares) for env in envs}

        def play(env: BatchEnv, games: Games) -> Numbers:
            actions, seated = np.zeros(len(games), np.intp), seats[env][games]
            keys = env.keys[:, self.side]
            for number in np.unique(seated).tolist():
                own = games[seated == number]
                chosen, rows = distinct(keys[own])
                chances = self._chances(number, env, own[chosen], keys[own[chosen]].tolist())
                actions[seated == number] = draw(chances, rows, dice)
            return actions

        return play

    def _chances(self, number: int, env: BatchEnv, games: Games, keys: list[int]) -> Probabilities:
        policy, answers = self.policies[number], self._answers
        if type(policy) is NetworkPolicy:
            return policy.tensor_probabilities(self.side, env.observe(games), env.masks(games))
        if len(answers) > REMEMBERED:
            answers.clear()
        new = {
            k: g for k, g in zip(keys, games.tolist(), strict=True) if (number, k) not in answers
        }
        rows = chances_at(policy, self.game, [env.game_state(game) for game in new.values()])
        answers.update(((number, key), row) for key, row in zip(new, rows, strict=True))
        return np.array([answers[number, key] for key in keys])
