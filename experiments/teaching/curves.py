"""Exact exploitability as a solver or a learner works, on the same terms for both."""

from collections.abc import Callable
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...agents.extras import require
from ...agents.learner import LearnerConfig
from ...agents.solver.cfr import Solver
from ...agents.solver.form import form_of
from ...agents.solver.policy import SolvedPolicy
from ...agents.solver.solution import Solution
from ...envs.interfaces.openspiel import Game
from ..exploitability import exploitability

POINTS = 30


class Trained(NamedTuple):
    policy: Any
    curve: pd.DataFrame  # iteration; seconds of CPU, without set-up or measuring; exploitability


def solve(game: Game, variant: str, iterations: int) -> Trained:
    solver = Solver(form_of(game.engine), variant)
    solver.warm_up()

    def policy() -> SolvedPolicy:
        return SolvedPolicy(game, Solution(solver.form.sequences, solver.profile()))

    return _watched(game, iterations, lambda iteration: solver.iterate(), policy)


def learn(game: Game, config: LearnerConfig) -> Trained:
    """Train in memory. `ssa-wargame train` does the same into a folder, and can resume."""
    require(*config.extras)
    config.check(game)
    with config.start(game) as learner:
        return _watched(game, config.iterations, learner.iterate, learner.policy)


def _watched(
    game: Game, iterations: int, step: Callable[[int], object], policy: Callable[[], Any]
) -> Trained:
    due = set(np.geomspace(1, iterations, POINTS).round().astype(int).tolist())
    rows, seconds = [], 0.0
    for iteration in range(1, iterations + 1):
        start = process_time()
        step(iteration)
        seconds += process_time() - start
        if iteration in due:
            rows.append((iteration, seconds, exploitability(game, policy())))
    return Trained(policy(), pd.DataFrame(rows, columns=["iteration", "seconds", "exploitability"]))
