"""The two products with the payoff matrix that CFR and a best response need."""

from itertools import accumulate
from typing import Any

import numpy as np
from scipy import sparse

from . import kernels
from .features import Factors
from .memory import check_memory
from .sequences import Sequences, Vector
from .sweeps import Sweep, Tile, row_spans

TILE_COST = 50_000  # cells, so that a situation with few rows can still be shared among threads


class PayoffMatrix:
    """`cells` holds Blue's vector, then a block of features × rows for each of its situations.

    Going down Blue's tree gives Blue's gradient. The transposed factors, going up, give Red's.
    """

    def __init__(self, blue: Sequences, factored: Factors, threads: int) -> None:
        factors = factored.factors
        sizes = (factor.features * rows for factor, rows in zip(factors, blue.rows, strict=True))
        *first, size = accumulate(sizes, initial=blue.size)
        check_memory(8 * size)
        self.cells = np.zeros(size)
        self.blue = self.cells[: blue.size]
        self._root = (first[0], first[0] + factors[0].features)
        self._red_cells = (first[0] + factored.red_feature).astype(np.uint32)

        features = [
            start + rows * np.arange(factor.features)
            for start, rows, factor in zip(first, blue.rows, factors, strict=True)
        ]
        down, up = [], []
        for at, (moves, links) in enumerate(blue.situations):
            payoffs = blue.first_sequence[at] + blue.rows[at] * np.arange(len(moves))
            children = zip(links, blue.first_rows[at], strict=True)
            lines = np.concatenate([payoffs, *(features[k.child] + row for k, row in children)])
            count, line, feature, weight = factors[at]
            matrix = sparse.csr_array((weight, (line, feature)), (len(lines), count))
            down.append((matrix, lines, features[at]))
            up.append((matrix.T.tocsr(), features[at], lines))
        self._down = _Pass(blue, blue.levels, down, threads)
        self._up = _Pass(blue, blue.levels[::-1], up, threads)

    def for_blue(self, red_plan: Vector) -> None:
        """Put Blue's payoff for each of its sequences in `self.blue`."""
        kernels.scatter(self._red_cells, red_plan, self.cells, *self._root)
        self._down.sweep(kernels.combine, *self._down.arrays, self.cells)

    def for_red(self, gradient: Vector) -> None:
        """Put Red's payoffs against the plan in `self.blue` in `gradient`."""
        self._up.sweep(kernels.combine, *self._up.arrays, self.cells)
        kernels.gather(self._red_cells, gradient, self.cells)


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
            for row, width in row_spans(blue.rows[at]):
                cost = (lines + terms) * (width + 8)
                pieces = 1 + cost // TILE_COST
                cuts = [first_line[at] + lines * n // pieces for n in range(pieces + 1)]
                found += [
                    Tile((*cuts[n : n + 2], row, width), cost // pieces) for n in range(pieces)
                ]
            return found

        self.sweep = Sweep([[t for at in level for t in tiles(at)] for level in levels], threads)
