"""The two products with the payoff matrix A that CFR and a best response need.

Against Red's plan y, Blue's sequences are worth -Ay. Against Blue's plan x, Red's are worth Aᵀx.
These are the sides' *gradients*. `features` gives A as a chain of sparse matrices, one for each of
Blue's situations. For Ay, add up y by each sequence's feature at the root. Each situation's matrix
then turns the amounts of its features into its moves' payoffs and the amounts of its children's
features, for all its rows at once. Aᵀx runs the same chain backwards, transposed.
"""

from itertools import accumulate
from typing import Any

import numpy as np
from scipy import sparse

from . import kernels
from .features import Factor, Factors, Indices
from .memory import check_memory
from .reached import ReachedProduct
from .sequences import Sequences, Vector
from .sweeps import Sweep, Tile, row_spans

TILE_COST = 50_000  # cells, so that a situation with few rows can still be shared among threads
LEAST_WORK = 2_000_000  # terms in a product, below which it is too quick to be worth shortening
ROW_BY_ROW = 8  # terms of the whole product that take as long as one of a single row's, at most


class PayoffMatrix:
    """`cells` holds Blue's vector, then a block of features × rows for each of its situations.

    Going down Blue's tree gives Blue's gradient. The transposed factors, going up, give Red's.
    """

    def __init__(self, blue: Sequences, factored: Factors, threads: int) -> None:
        matrices = _matrices(blue, factored.factors)
        # Most rows are last decisions, with more features than moves. Their payoffs come straight
        # from their parents' features, which saves a third of the traffic to memory.
        folded = [at > 0 and not links for at, (_, links) in enumerate(blue.situations)]
        counts = [0 if fold else m.shape[1] for fold, m in zip(folded, matrices, strict=True)]
        sizes = (count * rows for count, rows in zip(counts, blue.rows, strict=True))
        *first, size = accumulate(sizes, initial=blue.size)
        check_memory(8 * size)
        self.cells = np.zeros(size)
        self.blue = self.cells[: blue.size]
        self._root = (first[0], first[0] + counts[0])
        self._red_cells = (first[0] + factored.red_feature).astype(np.uint32)

        def features(at: int) -> Indices:
            return first[at] + blue.rows[at] * np.arange(counts[at])

        def payoffs(at: int) -> Indices:
            moves = len(blue.situations[at].moves)
            return blue.first_sequence[at] + blue.rows[at] * np.arange(moves)

        down, up = [], []
        for at, (moves, links) in enumerate(blue.situations):
            lines, onward = [payoffs(at)], [sparse.eye_array(len(moves))]
            for (_, _, child), row in zip(links, blue.first_rows[at], strict=True):
                lines.append((payoffs if folded[child] else features)(child) + row)
                onward.append(matrices[child] if folded[child] else sparse.eye_array(counts[child]))
            matrix = sparse.csr_array(sparse.block_diag(onward) @ matrices[at]).sorted_indices()
            targets = np.concatenate(lines)
            if folded[at]:
                matrix, targets = sparse.csr_array((0, 0)), targets[:0]
            down.append((matrix, targets, features(at)))
            up.append((matrix.T.tocsr(), features(at), targets))
        self._down = _Pass(blue, blue.levels, down, threads)
        self._up = _Pass(blue, blue.levels[::-1], up, threads)
        work = sum(part[0].nnz * rows for part, rows in zip(up, blue.rows, strict=True))
        budget = int(work / ROW_BY_ROW)
        self._reached = ReachedProduct(blue, matrices, budget) if work >= LEAST_WORK else None

    def for_blue(self, red_plan: Vector) -> None:
        """Put Blue's payoff for each of its sequences in `self.blue`."""
        kernels.scatter(self._red_cells, red_plan, self.cells, *self._root)
        self._down.sweep(kernels.combine, *self._down.arrays, self.cells)

    def for_red(self, gradient: Vector, rooted: bool = True) -> None:
        """Put Red's payoffs against the plan in `self.blue` in `gradient`."""
        reached = self._reached if rooted else None
        if not (reached and reached(self.blue, self.cells[len(self.blue) :])):
            self._up.sweep(kernels.combine, *self._up.arrays, self.cells)
        kernels.gather(self._red_cells, gradient, self.cells)


def _matrices(blue: Sequences, factors: list[Factor]) -> list[Any]:
    matrices = []
    for (moves, links), (count, line, feature, weight) in zip(
        blue.situations, factors, strict=True
    ):
        lines = len(moves) + sum(factors[link.child].features for link in links)
        matrices.append(sparse.csr_array((weight, (line, feature)), (lines, count)))
    return matrices


class _Pass:
    """Every situation's sparse matrix in one set of arrays, with cells for rows and columns."""

    def __init__(
        self, blue: Sequences, levels: list[range], parts: list[Any], threads: int
    ) -> None:
        counts = np.concatenate([np.diff(matrix.indptr) for matrix, _, _ in parts])
        self.arrays = (
            np.concatenate([[0], np.cumsum(counts)]).astype(np.uint64),
            np.concatenate([targets for _, targets, _ in parts]).astype(np.uint32),
            np.concatenate([cells[matrix.indices] for matrix, _, cells in parts]).astype(np.uint32),
            np.concatenate([matrix.data for matrix, _, _ in parts]),
        )
        first_line = list(accumulate((len(targets) for _, targets, _ in parts), initial=0))

        def tiles(at: int) -> list[Tile]:
            lines, terms = first_line[at + 1] - first_line[at], parts[at][0].nnz
            found = []
            for row, width in row_spans(blue.rows[at] if lines else 0):
                cost = (lines + terms) * (width + 8)
                pieces = 1 + cost // TILE_COST
                cuts = [first_line[at] + lines * n // pieces for n in range(pieces + 1)]
                found += [
                    Tile((*cuts[n : n + 2], row, width), cost // pieces) for n in range(pieces)
                ]
            return found

        self.sweep = Sweep([[t for at in level for t in tiles(at)] for level in levels], threads)
