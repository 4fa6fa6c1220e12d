"""OpenSpiel's own CFR, CFR+ and Monte Carlo CFR, as policies."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyspiel

from ...envs.interfaces.openspiel import Game
from .lookup import LookupPolicy
from .openspiel_tree import tree_of

ITERATIONS = 300


class Algorithm(NamedTuple):
    solver: Callable[[pyspiel.Game], Any]
    samples: int = 0  # in each of our iterations, for those that do not walk the whole tree


ALGORITHMS = {
    "cfr": Algorithm(pyspiel.CFRSolver),
    "cfr+": Algorithm(pyspiel.CFRPlusSolver),
    "es-mccfr": Algorithm(lambda game: pyspiel.ExternalSamplingMCCFRSolver(game, seed=0), 50),
    "os-mccfr": Algorithm(lambda game: pyspiel.OutcomeSamplingMCCFRSolver(game, seed=0), 200),
}


def solve(
    game: Game,
    algorithm: str,
    iterations: int = ITERATIONS,
    on_iteration: Callable[[int], object] = lambda done: None,
) -> LookupPolicy:
    """The algorithm's average policy. A scenario too large to walk raises InputError."""
    tree = tree_of(game.engine)
    make, samples = ALGORITHMS[algorithm]
    solver = make(tree.native)
    for done in range(1, iterations + 1):
        if not samples:
            solver.evaluate_and_update_policy()
        for _ in range(samples):
            solver.run_iteration()
        on_iteration(done)
    average = solver.average_policy()
    rows = {}
    for name, decision in tree.decisions.items():
        chances = average.action_probabilities(decision.twin)
        rows[name] = np.zeros(game.engine.num_actions)
        for action, native in decision.actions.items():
            rows[name][action] = chances[native]
    return LookupPolicy(game, rows)
