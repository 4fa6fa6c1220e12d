"""Fixed policies as players in a batch environment."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...envs.core import InputError, Side
from ...envs.interfaces.batch import BatchEnv, Games
from ...envs.interfaces.makers import batch_env
from ...envs.interfaces.openspiel import Game
from ..policies.asking import chances_at
from ..policies.policy import Probabilities
from ..senses import Numbers, Senses
from .rollout import Floats, Player, distinct, draw, play_out

REMEMBERED = 400_000  # answers, after which they are all forgotten
TOGETHER = 4096  # games; more would save no time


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
        # A network reads the batch itself. A subclass may answer otherwise, so it is asked.
        self._senses: list[Senses | None] = [
            policy.senses(side) if "senses" in vars(type(policy)) else None for policy in policies
        ]
        controls = {senses.control if senses else "side" for senses in self._senses}
        self.control = controls.pop() if len(controls) == 1 else "side"

    def seated(self, env: BatchEnv, dice: np.random.Generator) -> Player:
        """The player of one game in each place. It is fastest under its own `control`."""
        seats = dice.choice(len(self._shares), env.games, p=self._shares)

        def play(games: Games) -> Numbers:
            actions, seated, keys = np.zeros(len(games), np.intp), seats[games], env.keys
            for number in np.flatnonzero(np.bincount(seated)).tolist():
                own, senses = games[at := seated == number], self._senses[number]
                chosen, rows = distinct(keys[own, self.side])
                asked = own[chosen]
                if senses and senses.control == env.controls[self.side]:
                    seen = senses.see(env, asked), senses.masks(env, asked), np.float32
                    chances = self.policies[number].tensor_probabilities(self.side, *seen)
                    actions[at] = senses.actions(env, own, draw(chances, rows, dice))
                else:
                    chances = self._asked(number, env, asked, keys[asked, self.side].tolist())
                    actions[at] = draw(chances, rows, dice)
            return actions

        return play

    def _asked(self, number: int, env: BatchEnv, games: Games, keys: list[int]) -> Probabilities:
        answers = self._answers
        if len(answers) > REMEMBERED:
            answers.clear()
        new = {
            k: g for k, g in zip(keys, games.tolist(), strict=True) if (number, k) not in answers
        }
        states = [env.game_state(game) for game in new.values()]
        rows = chances_at(self.policies[number], self.game, states)
        answers.update(((number, key), row) for key, row in zip(new, rows, strict=True))
        return np.array([answers[number, key] for key in keys])


def scores_of(game: Game, policies: Mapping[Side, Any], games: int, seed: int = 0) -> Floats:
    """Red's score in each of so many games between two policies."""
    blue, red = seats = [Opponents(game, side, [policies[side]]) for side in Side]
    batches, dice = -(-games // TOGETHER), np.random.default_rng(seed)
    control = blue.control, red.control
    env = batch_env(game.scenario, -(-games // batches), auto_reset=False, control=control)
    scores = [
        play_out(env, {seat.side: seat.seated(env, dice) for seat in seats}, dice)
        for _ in range(batches)
    ]
    return np.concatenate(scores)[:games]
