"""The compiled loops. Each takes a table of tiles, and runs those from `lo` up to `hi`.

Offsets are unsigned, which spares the test for negative indices and lets the loops over a tile's
rows be vectorised.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.compiling import compiler
from .sequences import Vector

Offsets = NDArray[Any]
ZERO, ONE, TWO = np.uint64(0), np.uint64(1), np.uint64(2)
TILE_ROWS = 1024  # at most: enough for memory to be read ahead, and few enough to stay in cache
NARROW = 6  # rows, below which a vector loop costs more than it saves
# The average counts every information set as reached this often, so that play stays sound
# where a person has left the equilibrium's own path.
LEAST_REACH = 1e-9


compiled = compiler(fastmath=True)


@compiled
def combine(
    tiles: Offsets,
    lo: int,
    hi: int,
    starts: Offsets,
    targets: Offsets,
    sources: Offsets,
    weights: Vector,
    cells: Vector,
) -> None:
    """A sparse matrix times a dense one: each target line is a weighted sum of source lines."""
    for tile in range(lo, hi):
        row, width = tiles[tile, 2], tiles[tile, 3]
        for line in range(tiles[tile, 0], tiles[tile, 1]):
            out, term, end = targets[line] + row, starts[line], starts[line + ONE]
            if width < NARROW or term == end:
                for i in range(width):
                    total = 0.0
                    for n in range(term, end):
                        total += weights[n] * cells[sources[n] + row + i]
                    cells[out + i] = total
                continue
            a, p = sources[term] + row, weights[term]
            if (end - term) & ONE:
                for i in range(width):
                    cells[out + i] = p * cells[a + i]
                term += ONE
            else:
                b, q = sources[term + ONE] + row, weights[term + ONE]
                for i in range(width):
                    cells[out + i] = p * cells[a + i] + q * cells[b + i]
                term += TWO
            while term < end:
                a, p = sources[term] + row, weights[term]
                b, q = sources[term + ONE] + row, weights[term + ONE]
                for i in range(width):
                    cells[out + i] += p * cells[a + i] + q * cells[b + i]
                term += TWO


@compiled
def scatter(places: Offsets, plan: Vector, cells: Vector, start: int, end: int) -> None:
    """Subtract each of Red's sequences from its feature, since Blue gets the negative."""
    cells[start:end] = 0.0
    for sequence in range(len(places)):
        cells[places[sequence]] -= plan[sequence]


@compiled
def gather(places: Offsets, gradient: Vector, cells: Vector) -> None:
    for sequence in range(len(places)):
        gradient[sequence] = cells[places[sequence]]


@compiled
def descend(
    tiles: Offsets,
    lo: int,
    hi: int,
    links: Offsets,
    strategy: Vector,
    plan: Vector,
    reach: Vector,
    average: Vector,
    keep: float,
) -> None:
    """The realization plan of a strategy. It joins the average, unless `keep` is negative."""
    for tile in range(lo, hi):
        first, stride, moves = tiles[tile, 0], tiles[tile, 1], tiles[tile, 2]
        infoset, width, row = tiles[tile, 3], tiles[tile, 4], tiles[tile, 5]
        for move in range(moves):
            at = first + move * stride
            for i in range(width):
                plan[at + i] = reach[infoset + i] * strategy[at + i]
            if keep >= 0:
                for i in range(width):
                    weight = plan[at + i] + LEAST_REACH * strategy[at + i]
                    average[at + i] = keep * average[at + i] + weight
        for link in range(tiles[tile, 6], tiles[tile, 7]):
            at, child = first + links[link, 0] * stride, links[link, 1] + row
            for i in range(width):
                reach[child + i] = plan[at + i]


@compiled
def learn(
    tiles: Offsets,
    lo: int,
    hi: int,
    links: Offsets,
    gradient: Vector,
    value: Vector,
    strategy: Vector,
    regret: Vector,
    positive: float,
    negative: float,
    optimism: float,
) -> None:
    """Add this iteration's regrets, discount them by sign, and match the next strategy to them."""
    total = np.empty(TILE_ROWS)
    for tile in range(lo, hi):
        first, stride, moves = tiles[tile, 0], tiles[tile, 1], tiles[tile, 2]
        infoset, width = tiles[tile, 3], tiles[tile, 4]
        for link in range(tiles[tile, 6], tiles[tile, 7]):
            at, child = first + links[link, 0] * stride, links[link, 1] + tiles[tile, 5]
            for i in range(width):
                gradient[at + i] += value[child + i]
        for i in range(width):
            value[infoset + i], total[i] = 0.0, 0.0
        for move in range(moves):
            at = first + move * stride
            for i in range(width):
                value[infoset + i] += strategy[at + i] * gradient[at + i]
        for move in range(moves):
            at = first + move * stride
            for i in range(width):
                latest = gradient[at + i] - value[infoset + i]
                summed = regret[at + i] + latest
                summed *= positive if summed > 0 else negative
                # Discounted regrets would otherwise decay into slow subnormal numbers.
                regret[at + i] = summed if abs(summed) > 1e-200 else 0.0
                weight = max(summed + optimism * latest, 0.0)
                gradient[at + i] = weight
                total[i] += weight
        for i in range(width):
            total[i] = 1.0 / total[i] if total[i] > 1e-200 else 0.0
        for move in range(moves):
            at = first + move * stride
            for i in range(width):
                strategy[at + i] = gradient[at + i] * total[i] if total[i] else strategy[at + i]


@compiled
def fingerprint(links: Offsets, keys: Offsets, prints: Offsets) -> None:
    """Mix each link's source range into its target range. Zero stands for no payoff at all."""
    for link in range(len(links)):
        target, source, key = links[link, 0], links[link, 1], keys[link]
        for i in range(links[link, 2]):
            if prints[source + i] != ZERO:
                mixed = (prints[source + i] ^ key) * np.uint64(0xBF58476D1CE4E5B9)
                mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0x94D049BB133111EB)
                prints[target + i] += mixed ^ (mixed >> np.uint64(32))
