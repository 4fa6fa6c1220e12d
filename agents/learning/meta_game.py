"""Weights on whole policies, from OpenSpiel's tools. A table has Red's score, Blue by Red."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Payoffs = NDArray[np.float64]
Weights = tuple[NDArray[np.float64], NDArray[np.float64]]  # by side
NOISE = 1e-4  # alpha-rank's chance of a move to a worse policy


def nash_weights(table: Payoffs) -> Weights:
    """An equilibrium of the game in which each side picks one policy."""
    return _maximin(-table), _maximin(table.T)


def _maximin(payoffs: Payoffs) -> NDArray[np.float64]:
    # OpenSpiel's `solve_zero_sum_matrix_game` insists on ECOS, which has no wheel for macOS.
    from open_spiel.python.algorithms.lp_solver import ConstraintType, LinearProgram, ObjectiveType

    program: Any = LinearProgram(ObjectiveType.OBJ_MAX)
    program.add_or_reuse_constraint("total", ConstraintType.CONS_TYPE_EQ)
    program.set_cons_rhs("total", 1.0)
    for row in range(len(payoffs)):
        program.add_or_reuse_variable(row, lb=0)
        program.set_cons_coeff("total", row, 1.0)
    program.add_or_reuse_variable("value")
    program.set_obj_coeff("value", 1.0)
    for column, against in enumerate(payoffs.T.tolist()):
        program.add_or_reuse_constraint(column, ConstraintType.CONS_TYPE_GEQ)
        program.set_cons_coeff(column, "value", -1.0)
        for row, payoff in enumerate(against):
            program.set_cons_coeff(column, row, payoff)
    return _normalised(program.solve("SCIPY", {})[: len(payoffs)])


def alpharank_weights(table: Payoffs) -> Weights:
    """Each side's share of the time in alpha-rank's chain over pairs, at infinite alpha."""
    from open_spiel.python.egt import alpharank

    pairs = alpharank.compute([-table, table], use_inf_alpha=True, inf_alpha_eps=NOISE)[2]
    pairs = np.reshape(pairs, table.shape)
    return _normalised(pairs.sum(axis=1)), _normalised(pairs.sum(axis=0))


def _normalised(weights: NDArray[np.float64]) -> NDArray[np.float64]:
    weights = np.where(weights > 1e-12, weights, 0.0)
    return weights / weights.sum()
