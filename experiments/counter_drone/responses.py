"""The scripted Blue beside the solver's, against each kind of Red."""

from collections.abc import Iterator
from math import isnan
from typing import NamedTuple

from ...agents.counter_drone.policy import NAME, DoctrinePolicy, scripts, solved_policy
from ...agents.counter_drone.responses import reds_scores
from ...agents.counter_drone.sampled import sampler_of
from ...agents.solver.bucket_strategy import BucketStrategy
from ...envs.core import Side
from ...envs.counter_drone.game import CounterDrone
from ...envs.interfaces.openspiel import load_game
from ...exercise.welch import welch
from ..evaluation.scoring import Exact, can_be_exact
from .config import StudyConfig
from .convergence import iterate_to

BEST, TRAINED, HALF_TRAINED, SCRIPT = "best response", "trained", "half trained", "doctrine"


class Gap(NamedTuple):
    """Blue's scores. An exact row has no games, interval or p."""

    scenario: str
    red: str
    script: float
    solver: float
    difference: float
    games: int | None = None  # for each Blue
    low: float | None = None  # of the difference's 95% interval, by Welch's test
    high: float | None = None
    p: float | None = None


def gaps(scenario: CounterDrone, config: StudyConfig) -> Iterator[Gap]:
    game = load_game(scenario)
    policies = DoctrinePolicy(game, scripts(scenario.site)), solved_policy(game)
    blues, reds = zip(*(policy.strategies for policy in policies), strict=True)
    if can_be_exact(game):
        exact = Exact(game)
        script, solver = (-exact.evaluate(policy, policy).ceiling for policy in policies)
        yield Gap(scenario.name, BEST, script, solver, solver - script)
    # No two uses share dice, and none has the seed 0 from which the solver's policy was learned.
    training, *scoring = (3 * config.seed + use for use in (1, 2, 3))
    halves, wholes = zip(
        *(_raiders(scenario, blue, config.training, training) for blue in blues), strict=True
    )
    opponents = {TRAINED: wholes, HALF_TRAINED: halves, NAME: reds[1:] * 2, SCRIPT: reds[:1] * 2}
    for name, raiders in opponents.items():
        scripted, solved = (
            -reds_scores(scenario, blue, red, config.games, seed)
            for blue, red, seed in zip(blues, raiders, scoring, strict=True)
        )
        script, solver = float(scripted.mean()), float(solved.mean())
        test = (None if isnan(figure) else figure for figure in welch(solved, scripted))
        yield Gap(scenario.name, name, script, solver, solver - script, config.games, *test)


def _raiders(
    scenario: CounterDrone, blue: BucketStrategy, iterations: int, seed: int
) -> Iterator[BucketStrategy]:
    """Red, half way through its training and at the end. If they score alike, it has levelled."""
    sampler = sampler_of(scenario, seed, (blue, None))
    for due in (iterations // 2, iterations):
        iterate_to(sampler, due)
        yield sampler.strategy(Side.RED)
