"""Every policy as Blue against every policy as Red, and the weight that each then deserves."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..agents.learning.meta_game import Payoffs, Weights, alpharank_weights, nash_weights
from ..envs.interfaces.openspiel import Game
from .evaluation.scoring import Exact, Report, Sampled, Scorer


class CrossPlay(NamedTuple):
    scores: Payoffs  # Red's: a row for each policy as Blue, and a column for each as Red
    margins: Payoffs | None  # half of each 95% interval, if games were played
    exploitability: list[float] | None  # if the figures are exact
    nash: Weights
    alpharank: Weights

    @property
    def value(self) -> float:
        """Red's score when both sides mix by their Nash weights."""
        return float(self.nash[0] @ self.scores @ self.nash[1])


def exact_cross_play(
    game: Game, policies: Sequence[Any], report: Report = lambda job, done, total: None
) -> CrossPlay:
    exact = Exact(game, kept=2 * len(policies))
    found = _cross_play(exact, policies, report)
    figures = [exact.evaluate(policy, policy).exploitability for policy in policies]
    return found._replace(margins=None, exploitability=figures)


def sampled_cross_play(
    game: Game, policies: Sequence[Any], games: int, seed: int, report: Report
) -> CrossPlay:
    return _cross_play(Sampled(game, games, seed), policies, report)


def _cross_play(scorer: Scorer, policies: Sequence[Any], report: Report) -> CrossPlay:
    found = []
    for blue, red in product(policies, repeat=2):
        found.append(scorer.pairing(blue, red))
        report("Pairings", len(found), len(policies) ** 2)
    means, _, highs = np.array(found).T.reshape(3, len(policies), -1)
    return CrossPlay(means, highs - means, None, nash_weights(means), alpharank_weights(means))
