"""Every policy as Blue against every policy as Red, and the weight that each then deserves."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..agents.learning.meta_game import Weights, alpharank_weights, nash_weights
from ..envs.core import Side
from ..envs.interfaces.openspiel import Game
from .sampling import estimate, play_out

Report = Callable[[str, int, int], object]  # the job, steps done, steps in all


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
    from ..agents.solver.form import form_of
    from ..agents.solver.profiles import strategy_of

    form, profiles = form_of(game.engine), []
    for policy in policies:
        blue, red = (strategy_of(policy, game, form, side) for side in Side)
        profiles.append((blue, red))
        report("Policies", len(profiles), len(policies))
    scores = np.array([[form.value((blue, red)) for _, red in profiles] for blue, _ in profiles])
    return _weighed(scores, None, [form.exploitability(profile) for profile in profiles])


def sampled_cross_play(
    game: Game, policies: Sequence[Any], games: int, seed: int, report: Report
) -> CrossPlay:
    """Every pairing plays with the same dice, which narrows the differences between them."""
    found = []
    for blue, red in product(policies, repeat=2):
        found.append(estimate([play_out(game, blue, red, seed << 32 | n) for n in range(games)]))
        report("Pairings", len(found), len(policies) ** 2)
    means, _, highs = np.array(found).T.reshape(3, len(policies), -1)
    return _weighed(means, highs - means, None)


def _weighed(
    scores: Payoffs, margins: Payoffs | None, exploitability: list[float] | None
) -> CrossPlay:
    weights = nash_weights(scores), alpharank_weights(scores)
    return CrossPlay(scores, margins, exploitability, *weights)
