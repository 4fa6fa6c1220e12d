"""Running a kernel over tiles, level by level, on several threads where that pays."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .kernels import TILE_ROWS

LEAST_SHARE = 150_000  # cells for one thread, below which waking it costs more than it saves
MAX_THREADS = 8  # the loops are bound by memory beyond this


class Tile(NamedTuple):
    fields: tuple[int, ...]
    cost: int  # in cells touched


def default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


def row_spans(rows: int) -> list[tuple[int, int]]:
    """The first row and the width of each tile of a block."""
    return [(row, min(TILE_ROWS, rows - row)) for row in range(0, rows, TILE_ROWS)]


class Sweep:
    """The tiles of a level write to separate cells, so threads never change the result."""

    def __init__(self, levels: Sequence[Sequence[Tile]], threads: int) -> None:
        self._tiles = np.array([tile.fields for level in levels for tile in level], np.uint64)
        self._stages: list[list[tuple[int, int]]] = []
        start = 0
        for level in filter(None, levels):
            costs = np.cumsum([tile.cost for tile in level])
            shares = int(min(threads, max(1, costs[-1] // LEAST_SHARE)))
            cuts = np.searchsorted(costs, costs[-1] * np.arange(1, shares) / shares, "right")
            stage = list(pairwise(start + cut for cut in sorted({0, *cuts.tolist(), len(level)})))
            if len(stage) == 1 and self._stages and len(self._stages[-1]) == 1:
                stage = [(self._stages.pop()[0][0], stage[0][1])]
            self._stages.append(stage)
            start += len(level)

    def load(self, kernel: Callable[..., None], *arguments: Any) -> None:
        """Run the kernel on no tiles."""
        kernel(self._tiles, 0, 0, *arguments)

    def __call__(self, kernel: Callable[..., None], *arguments: Any) -> None:
        for stage in self._stages:
            if len(stage) == 1:
                kernel(self._tiles, *stage[0], *arguments)
                continue
            pool = _pool(os.getpid())
            others = [pool.submit(kernel, self._tiles, *span, *arguments) for span in stage[1:]]
            try:
                kernel(self._tiles, *stage[0], *arguments)
            finally:
                for other in others:
                    other.result()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(MAX_THREADS, "solver")
