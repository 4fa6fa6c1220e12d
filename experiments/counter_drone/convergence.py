"""Exploitability against solving time, and the time to a target by the number of effectors.

Figures are taken at fixed iterations, so a seed decides all but the seconds. The clock stops
while a figure is taken.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from time import perf_counter
from typing import NamedTuple

import numpy as np

from ...agents.counter_drone.policy import NAME, DoctrinePolicy
from ...agents.counter_drone.responses import exploitability_bound
from ...agents.counter_drone.sampled import sampler_of
from ...agents.solver.cfr import Solver
from ...agents.solver.form import SequenceForm
from ...agents.solver.sampling import Sampler
from ...envs.core import Side
from ...envs.counter_drone.game import CounterDrone
from ...envs.interfaces.openspiel import Game
from ..evaluation.scoring import Exact, can_be_exact
from .config import StudyConfig

EXACT = "cfr"
EXACT_TARGET, EXACT_ITERATIONS = 0.001, 2**16  # the exact solver stops at the first that it meets
FIRST, GROWTH = 3000, 3  # the sampler's first figure comes about here, and each is that much later
SLICE = 2000  # iterations, so that Ctrl-C is heard


class Point(NamedTuple):
    scenario: str
    solver: str
    iterations: int
    setup_seconds: float  # tabulating, and loading or compiling what this process has not yet
    seconds: float  # of solving, after that
    exploitability: float | None  # exact, in the whole game
    best_response: float | None  # Red's exact score against this Blue
    lower_bound: float | None  # sampled, by responses that keep to the buckets and the doctrine


class Arrival(NamedTuple):
    """When the lower bound first came down to the target. None if no two figures straddle it."""

    scenario: str
    effectors: int
    turns: int
    tracks: int
    target: float
    seconds: float | None


class Fit(NamedTuple):
    """Seconds ≈ scale × effectors ^ exponent, by least squares on the logarithms."""

    exponent: float
    scale: float
    points: int


def iterate_to(sampler: Sampler, iterations: int) -> None:
    while sampler.iterations < iterations:
        sampler.iterate(min(SLICE, iterations - sampler.iterations))


def checkpoints(iterations: int) -> list[int]:
    found = [iterations]
    while found[-1] // GROWTH >= FIRST:
        found.append(found[-1] // GROWTH)
    return found[::-1]


def exact_curve(game: Game) -> Iterator[Point]:
    start = perf_counter()
    # Not the cached form, whose making would be left out of the time. One thread, as the sampler.
    solver = Solver(SequenceForm.of(game.engine, threads=1))
    solver.warm_up()
    setup = perf_counter() - start
    while solver.iterations < EXACT_ITERATIONS:
        solver.iterate(max(1, solver.iterations // 2))
        found = solver.form.evaluate(solver.profile())
        figures = found.exploitability, found.ceiling, None
        yield Point(game.scenario.name, EXACT, solver.iterations, setup, solver.seconds, *figures)
        if found.exploitability <= EXACT_TARGET:
            return


def sampled_curve(game: Game, config: StudyConfig, dues: Sequence[int]) -> Iterator[Point]:
    scenario, exact = game.scenario, Exact(game, kept=2) if can_be_exact(game) else None
    start = perf_counter()
    sampler = sampler_of(scenario, 3 * config.seed)  # the bound takes the next two seeds
    sampler.iterate(0)
    setup, seconds = perf_counter() - start, 0.0
    for due in dues:
        start = perf_counter()
        iterate_to(sampler, due)
        seconds += perf_counter() - start
        policy = DoctrinePolicy(game, [*map(sampler.strategy, Side)], due)
        found = exact.evaluate(policy, policy) if exact else None
        bound = exploitability_bound(
            scenario, policy.strategies, config.training, config.games, sampler.seed
        )
        whole, ceiling = (found.exploitability, found.ceiling) if found else (None, None)
        yield Point(scenario.name, NAME, due, setup, seconds, whole, ceiling, bound)


def arrival(scenario: CounterDrone, points: Sequence[Point], per_drone: float) -> Arrival:
    """Between the figures on each side of the target, the bound is taken as linear in log time."""
    target, seconds = per_drone * scenario.site.raid, None
    curve = [
        (point.seconds, point.lower_bound)
        for point in points
        if point.scenario == scenario.name and point.lower_bound is not None
    ]
    for (earlier, above), (later, below) in pairwise(curve):
        if above <= target:
            break
        if below <= target:
            seconds = earlier * (later / earlier) ** ((above - target) / (above - below))
            break
    sizes = scenario.site.effectors, scenario.turns, scenario.arrivals
    return Arrival(scenario.name, *sizes, target, seconds)


def fitted(arrivals: Sequence[Arrival]) -> Fit | None:
    """None unless every scenario has a time, since those that have none are not a fair sample."""
    pairs = [(each.effectors, each.seconds) for each in arrivals if each.seconds]
    if len(pairs) < len(arrivals) or len({effectors for effectors, _ in pairs}) < 2:
        return None
    sizes, times = np.log(pairs).T
    exponent, intercept = np.polyfit(sizes, times, deg=1)
    return Fit(float(exponent), float(np.exp(intercept)), len(pairs))
