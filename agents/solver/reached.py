"""Red's gradient Aᵀx from only those of Blue's information sets that the plan x reaches.

Regret matching gives most moves no chance at all. On a long game, CFR's current strategy reaches
one information set in some hundreds, and the others add nothing to the product. So this lists the
rows that are reached, and runs the chain of `matrix` backwards over them alone, one row at a time.
"""

from typing import Any

import numpy as np

from .kernels import Offsets, compiled
from .sequences import Sequences, Vector

ROW_COST = 40  # terms that take as long as finding one more row in memory
PAYS = -1  # in place of the child of an outlet that is a move's own payoff


class ReachedProduct:
    """An *outlet* is a run of a situation's lines: one move's payoff, or one link's features."""

    def __init__(self, blue: Sequences, matrices: list[Any], budget: int) -> None:
        """It declines a plan whose product would take more than `budget` terms."""
        outlets: list[tuple[int, ...]] = []
        situations, lines, terms = [], [], 0
        for at, (moves, links) in enumerate(blue.situations):
            matrix, first, line = matrices[at], len(outlets), 0
            places = [(choice, PAYS, 0) for choice in range(len(moves))] + [
                (link.choice, link.child, row)
                for link, row in zip(links, blue.first_rows[at], strict=True)
            ]
            for choice, child, row in places:
                count = 1 if child == PAYS else matrices[child].shape[1]
                starts = matrix.indptr[line : line + count + 1].astype(np.int64)
                lines.append(np.repeat(np.arange(count, dtype=np.uint32), np.diff(starts)))
                sequence = blue.first_sequence[at] + choice * blue.rows[at]
                outlets.append((sequence, child, row, terms + starts[0], terms + starts[-1]))
                line += count
            situations.append((first, len(outlets), matrix.shape[1]))
            terms += matrix.nnz
        self._budget = budget
        # A situation has its run of outlets and its count of features. An outlet has its move's
        # first sequence, its child, its first row there, and its run of terms.
        self._tree = (np.array(situations, np.int64), np.array(outlets, np.int64))
        self._terms: tuple[Offsets, Offsets, Vector] = (
            np.concatenate(lines),
            np.concatenate([matrix.indices for matrix in matrices]).astype(np.uint32),
            np.concatenate([matrix.data for matrix in matrices]),
        )
        self._rows = np.empty((1 + min(blue.infosets, budget // ROW_COST), 5), np.int64)

    def __call__(self, plan: Vector, features: Vector) -> bool:
        """Put the root's features at the start of `features`, whose rest is room to work in.

        Returns False, with nothing written, if the plan reaches too much.
        """
        count = _list_rows(*self._tree, plan, self._rows, self._budget, len(features))
        _add_up(*self._tree, plan, self._rows[:count], *self._terms, features)
        return count > 0


@compiled
def _list_rows(
    situations: Offsets, outlets: Offsets, plan: Vector, rows: Offsets, budget: int, room: int
) -> int:
    """Fill `rows`, parents first, and count them. None are counted if they cost too much.

    Each has its situation, its row there, the outlet that leads to it, the place of its parent's
    features, and the place of its own.
    """
    rows[0] = 0
    done, count, used, cost = 0, 1, int(situations[0, 2]), 0
    while done < count:
        at, row = rows[done, 0], rows[done, 1]
        for outlet in range(situations[at, 0], situations[at, 1]):
            if plan[outlets[outlet, 0] + row] == 0:
                continue
            child = outlets[outlet, 1]
            cost += outlets[outlet, 4] - outlets[outlet, 3] + ROW_COST * (child != PAYS)
            if cost > budget:
                return 0
            if child != PAYS:
                rows[count, 0], rows[count, 1] = child, outlets[outlet, 2] + row
                rows[count, 2], rows[count, 3], rows[count, 4] = outlet, rows[done, 4], used
                count, used = count + 1, used + situations[child, 2]
        done += 1
    return count if used <= room else 0


@compiled
def _add_up(
    situations: Offsets,
    outlets: Offsets,
    plan: Vector,
    rows: Offsets,
    lines: Offsets,
    columns: Offsets,
    weights: Vector,
    features: Vector,
) -> None:
    """From the last row back, add its moves' payoffs to its features, and those to its parent's."""
    for n in range(len(rows)):
        features[rows[n, 4] : rows[n, 4] + situations[rows[n, 0], 2]] = 0.0
    for n in range(len(rows) - 1, -1, -1):
        at, row, own = rows[n, 0], rows[n, 1], features[rows[n, 4] :]
        for outlet in range(situations[at, 0], situations[at, 1]):
            chance = plan[outlets[outlet, 0] + row]
            if outlets[outlet, 1] == PAYS and chance != 0:
                for term in range(np.uint64(outlets[outlet, 3]), np.uint64(outlets[outlet, 4])):
                    own[columns[term]] += weights[term] * chance
        if n:
            link, parent = rows[n, 2], features[rows[n, 3] :]
            for term in range(np.uint64(outlets[link, 3]), np.uint64(outlets[link, 4])):
                parent[columns[term]] += weights[term] * own[lines[term]]
