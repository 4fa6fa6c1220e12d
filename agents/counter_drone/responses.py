"""Opponents trained against a fixed strategy, and the bound that they give. This loads numba.

A trained opponent is no better than the best one, so what it gains is a lower bound.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.core import Side
from ..solver.bucket_strategy import BucketStrategy
from .sampled import sampler_of


def response(
    scenario: Any, side: Side, against: BucketStrategy, iterations: int, seed: int = 0
) -> BucketStrategy:
    """The strategy that `side` learns against the other side's."""
    sampler = sampler_of(scenario, seed, [None if each is side else against for each in Side])
    sampler.iterate(iterations)
    return sampler.strategy(side)


def reds_scores(
    scenario: Any, blue: BucketStrategy, red: BucketStrategy, games: int, seed: int = 0
) -> NDArray[np.float64]:
    return sampler_of(scenario, seed, (blue, red)).scores(games)


def exploitability_bound(
    scenario: Any, strategies: Sequence[BucketStrategy], iterations: int, games: int, seed: int = 0
) -> float:
    """Half of what the two sides gain by training against the other. Blue keeps to the doctrine."""
    blue, red = strategies
    raider = response(scenario, Side.RED, blue, iterations, seed + 1)
    defender = response(scenario, Side.BLUE, red, iterations, seed + 1)
    most = reds_scores(scenario, blue, raider, games, seed + 2).mean()
    least = reds_scores(scenario, defender, red, games, seed + 2).mean()
    return max(0.0, float(most - least) / 2)
