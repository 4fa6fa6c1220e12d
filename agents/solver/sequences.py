"""One side's tree of decisions, and how a vector over it is laid out.

An *information set* is all that a side has done and seen when it must decide. A *sequence* is an
information set and one move there. A strategy gives each sequence the chance of that move, and its
*plan* gives the product of those chances from the root. Red's expected score is xᵀAy, where x and y
are the two plans and A is the payoff matrix.

The tree has millions of sequences, but few different subtrees. So information sets with the same
moves and the same future share a *situation*, in which each is one *row*, and only the situations
and the links between them are stored. A link takes all of a situation's rows to a run of its
child's rows. A vector holds a block of moves × rows for each situation, so every sweep of the tree
runs over contiguous memory.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

START = -1  # the one move of situation 0, which stands for the empty sequence
Vector = NDArray[np.float64]
Words = tuple[str, ...]


class Link(NamedTuple):
    choice: int  # a place in the situation's moves
    words: Words  # the events that the side sees before its next decision
    child: int


class Situation(NamedTuple):
    moves: tuple[int, ...]
    links: tuple[Link, ...]


class Infoset(NamedTuple):
    situation: int
    row: int


class Sequences:
    """The layout of vectors over a side's sequences and information sets. Parents come first."""

    def __init__(self, situations: Sequence[Situation]) -> None:
        self.situations = tuple(situations)
        self.rows = [1] + [0] * (len(situations) - 1)
        self.first_rows: list[list[int]] = []  # where each link's rows start in its child
        self.follow: dict[tuple[int, int, Words], Infoset] = {}
        for at, (_, links) in enumerate(situations):
            self.first_rows.append([self._add(at, link) for link in links])
        blocks = (len(s.moves) * rows for s, rows in zip(situations, self.rows, strict=True))
        *self.first_sequence, self.size = accumulate(blocks, initial=0)
        *self.first_infoset, self.all_rows = accumulate(self.rows, initial=0)

    def _add(self, parent: int, link: Link) -> int:
        first = self.rows[link.child]
        self.follow[parent, link.choice, link.words] = Infoset(link.child, first)
        self.rows[link.child] += self.rows[parent]
        return first

    @property
    def infosets(self) -> int:
        return self.all_rows - 1

    def after(self, infoset: Infoset, move: int, words: Words) -> Infoset | None:
        """The side's next decision, or None if the tree has no such branch."""
        moves = self.situations[infoset.situation].moves
        if move not in moves:
            return None
        first = self.follow.get((infoset.situation, moves.index(move), words))
        return first and Infoset(first.situation, first.row + infoset.row)

    def block(self, vector: NDArray[np.generic], situation: int) -> Vector:
        """A situation's part of a vector, as a view of moves × rows."""
        start, moves = self.first_sequence[situation], len(self.situations[situation].moves)
        part: Vector = vector[start : start + moves * self.rows[situation]]  # type: ignore[assignment]
        return part.reshape(moves, -1)

    def blocks(self, vector: NDArray[np.generic]) -> Iterator[Vector]:
        return (self.block(vector, situation) for situation in range(len(self.situations)))

    def at(self, vector: Vector, infoset: Infoset) -> Vector:
        """An information set's entries, one for each of its moves."""
        return self.block(vector, infoset.situation)[:, infoset.row]

    def respond(self, payoffs: NDArray[np.floating]) -> float:
        """The value of a best response, given each sequence's expected payoff against the opponent.

        From the last decisions back, v(I, a) = payoff(I, a) + Σ max v(J, b), over the information
        sets J that follow move a at I. `payoffs` is overwritten with v.
        """
        best: dict[int, Vector] = {}
        for at in reversed(range(len(self.situations))):
            block, rows = self.block(payoffs, at), self.rows[at]
            for link, row in zip(self.situations[at].links, self.first_rows[at], strict=True):
                line = block[link.choice]
                line += best[link.child][row : row + rows]
            best[at] = np.maximum.reduce(block)
        return float(best[0][0])

    def normalised(self, weights: NDArray[np.generic]) -> Vector:
        """The strategy in proportion to `weights`; uniform where they are all zero."""
        strategy = weights.astype(np.float64)
        for block in self.blocks(strategy):
            total = block.sum(axis=0)
            if (empty := total <= 0).any():
                block[:, empty], total[empty] = 1, len(block)
            block /= total
        return strategy

    def uniform(self) -> Vector:
        return self.normalised(np.ones(self.size))

    @cached_property
    def levels(self) -> list[range]:
        """Runs of situations within which none leads to another."""
        starts, nearest = [0], len(self.situations)
        for at, (_, links) in enumerate(self.situations):
            if at >= nearest:
                starts.append(at)
                nearest = len(self.situations)
            nearest = min([nearest, *(link.child for link in links)])
        return [range(a, b) for a, b in zip(starts, [*starts[1:], len(self.rows)], strict=True)]
