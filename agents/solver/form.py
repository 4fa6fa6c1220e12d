"""A game in sequence form: plans, gradients, values and best responses, in double precision."""

from functools import lru_cache
from math import inf, nan
from threading import RLock
from typing import NamedTuple, Self

import numpy as np

from ...envs.core import Engine
from ...envs.tables import Tables, TooLargeError, engine_tables
from . import kernels
from .features import factorise
from .information import Information
from .matrix import PayoffMatrix
from .memory import check_scenario, check_sequences, naming, paused_collector
from .sequences import Sequences, Vector
from .sweeps import Sweep, Tile, default_threads, row_spans

Profile = tuple[Vector, Vector]  # a strategy for each side: the chance of each sequence's last move


class Evaluation(NamedTuple):
    """All three are Red's scores. The game's value lies between the floor and the ceiling."""

    value: float  # when the two strategies meet
    floor: float  # Red's strategy against Blue's best response
    ceiling: float  # Red's best response against Blue's strategy

    @property
    def exploitability(self) -> float:
        """Half of NashConv."""
        return max(0.0, (self.ceiling - self.floor) / 2)


class Tree:
    """One side's sweeps, and the vectors that they work in."""

    def __init__(self, sequences: Sequences, work: Vector, threads: int) -> None:
        self.work = work  # by sequence: a plan on the way down, a gradient on the way up
        self.scratch = np.zeros(sequences.all_rows)  # by information set: reach, or value
        links: list[tuple[int, int]] = []
        tiles = []
        for at, (moves, own) in enumerate(sequences.situations):
            span, rows = (len(links), len(links) + len(own)), sequences.rows[at]
            for link, row in zip(own, sequences.first_rows[at], strict=True):
                links.append((link.choice, sequences.first_infoset[link.child] + row))
            first, infoset = sequences.first_sequence[at], sequences.first_infoset[at]
            tiles.append(
                [
                    Tile(
                        (first + row, rows, len(moves), infoset + row, width, row, *span),
                        (4 * len(moves) + len(own)) * (width + 8),
                    )
                    for row, width in row_spans(rows)
                ]
            )
        levels = [[tile for at in level for tile in tiles[at]] for level in sequences.levels]
        self.links = np.array(links, np.uint64).reshape(-1, 2)
        self.down, self.up = Sweep(levels, threads), Sweep(levels[::-1], threads)

    def realise(self, strategy: Vector, average: Vector | None = None, keep: float = -1.0) -> None:
        """Put the strategy's plan in `work`. An average is scaled by `keep`, and takes it in."""
        self.scratch[0] = 1.0
        average = self.work if average is None else average
        self.down(kernels.descend, self.links, strategy, self.work, self.scratch, average, keep)


class SequenceForm:
    """Any game in table form, compiled. Player 0 is called Blue, and player 1 Red."""

    def __init__(self, tables: Tables, threads: int | None = None, limit: float = inf) -> None:
        threads = threads or default_threads()
        self.tables = tables
        self.lock = RLock()  # every product uses the same vectors
        with paused_collector():
            self.information = (Information(tables, 0), Information(tables, 1))
            self.sequences = blue, red = tuple(known.sequences for known in self.information)
            if blue.size + red.size > limit:
                raise TooLargeError(f"over {limit:,} sequences")
            check_sequences(blue.size + red.size)
            self._matrix = PayoffMatrix(blue, factorise(*self.information), threads)
        self.trees = (
            Tree(blue, self._matrix.blue, threads),
            Tree(red, np.zeros(red.size), threads),
        )

    @classmethod
    def of(cls, engine: Engine, threads: int | None = None) -> Self:
        """A scenario's sequence form. One too large for memory raises InputError."""
        check_scenario(engine)
        with naming(engine), paused_collector():
            return cls(engine_tables(engine), threads)

    @property
    def infosets(self) -> int:
        return sum(sequences.infosets for sequences in self.sequences)

    def multiply(self, side: int, rooted: bool = True) -> None:
        """From the opponent's plan in its `work`, put the side's gradient in its own.

        A plan that is not `rooted` begins partway down its tree.
        """
        if side:
            self._matrix.for_red(self.trees[1].work, rooted)
        else:
            self._matrix.for_blue(self.trees[1].work)

    def _face(self, side: int, opponent: Vector) -> Tree:
        self.trees[1 - side].realise(opponent)
        self.multiply(side)
        return self.trees[side]

    def value(self, profile: Profile) -> float:
        """Red's expected score."""
        with self.lock:
            red = self._face(1, profile[0])
            gradient = red.work.copy()
            red.realise(profile[1])
            gradient *= red.work
            return float(gradient.sum())

    def bounds(self, profile: Profile) -> tuple[float, float]:
        """The floor and the ceiling of an Evaluation."""
        with self.lock:
            blue, red = self.sequences
            floor = -blue.respond(self._face(0, profile[1]).work)
            return floor, red.respond(self._face(1, profile[0]).work)

    def exploitability(self, profile: Profile) -> float:
        """The same figure as `evaluate` gives, without the product that the value costs."""
        return Evaluation(nan, *self.bounds(profile)).exploitability

    def evaluate(self, profile: Profile) -> Evaluation:
        return Evaluation(self.value(profile), *self.bounds(profile))

    def move_values(self, side: int, opponent: Vector) -> Vector:
        """Each sequence's counterfactual value to the side, if it plays its best afterwards."""
        with self.lock:
            values = self._face(side, opponent).work.copy()
        self.sequences[side].respond(values)
        return values

    def best_response(self, side: int, opponent: Vector) -> Vector:
        strategy = self.move_values(side, opponent)
        for block in self.sequences[side].blocks(strategy):
            block[:] = np.arange(len(block))[:, None] == block.argmax(axis=0)
        return strategy


@lru_cache(maxsize=2)
def form_of(engine: Engine) -> SequenceForm:
    """A scenario's sequence form, compiled once."""
    return SequenceForm.of(engine)
