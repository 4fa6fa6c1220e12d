"""OpenSpiel's own CFR and CFR+, as policies."""

from collections.abc import Callable

import numpy as np
import pyspiel

from ..envs import ProximityGame
from .table import TablePolicy
from .tree import tree_of

ITERATIONS = 300


def solve(
    game: ProximityGame,
    *,
    plus: bool,
    iterations: int = ITERATIONS,
    on_iteration: Callable[[int], object] = lambda done: None,
) -> TablePolicy:
    """The average policy of CFR, or of CFR+. A scenario too large to walk raises InputError."""
    tree = tree_of(game.engine)
    solver = (pyspiel.CFRPlusSolver if plus else pyspiel.CFRSolver)(tree.native)
    for done in range(1, iterations + 1):
        solver.evaluate_and_update_policy()
        on_iteration(done)
    average = solver.tabular_average_policy().policy_table()
    rows = {}
    for name, decision in tree.decisions.items():
        chances = dict(average[decision.key])
        rows[name] = np.zeros(game.engine.num_actions)
        for action, native in decision.actions.items():
            rows[name][action] = chances[native]
    return TablePolicy(game, rows)
