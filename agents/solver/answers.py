"""The opponent's most damaging answer to one order, if it saw that order coming.

The opponent's earlier decisions stay those of the equilibrium, since they are made. It learns which
decision the side is at, and its order there, and from then on plays a best response. The side goes
on with the equilibrium. All of it is exact, for one product and three sweeps of the tree.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .form import SequenceForm
from .sequences import Infoset, Vector

Past = dict[int, NDArray[np.bool_]]  # by situation, the rows at which the opponent has decided


class Answer(NamedTuple):
    """Both scores are the side's, from here on."""

    unseen: float  # against the equilibrium
    seen: float  # against the answer
    first: int | None  # the action with which the answer gains most; None if it never moves again


class Foreseen(NamedTuple):
    form: SequenceForm
    side: int
    infoset: Infoset
    ours: Vector
    theirs: Vector
    past: Past
    reach: float  # the chance, from the dice and the opponent, of the side's decision

    def answer(self, choice: int) -> Answer:
        form, other = self.form, 1 - self.side
        with form.lock:
            self._plan(choice, form.trees[self.side].work)
            form.multiply(other, rooted=False)
            usual, worst = (form.trees[other].work.copy() for _ in range(2))
        usual_values, worst_values = self._values(usual, False), self._values(worst, True)
        tree, gains = form.sequences[other], Counter[int]()
        for at, reach in self._next_decisions().items():
            moves, best = tree.situations[at].moves, tree.block(worst, at).argmax(axis=0)
            gained = np.bincount(best, reach * (worst_values[at] - usual_values[at]), len(moves))
            gains.update(dict(zip(moves, gained.tolist(), strict=True)))
        unseen, seen = (-float(each[0][0]) / self.reach for each in (usual_values, worst_values))
        return Answer(unseen, seen, next((move for move, _ in gains.most_common(1)), None))

    def _plan(self, choice: int, plan: Vector) -> None:
        """The side's plan, given that it is at this decision and makes this choice."""
        tree, (start, row) = self.form.sequences[self.side], self.infoset
        plan[:] = 0
        tree.block(plan, start)[choice, row] = 1
        reach: dict[int, Vector] = {}
        for at in range(start, len(tree.situations)):
            block = tree.block(plan, at)
            if at in reach:
                block[:] = tree.block(self.ours, at) * reach[at]
            elif at != start:
                continue
            for link, first in zip(tree.situations[at].links, tree.first_rows[at], strict=True):
                if link.child not in reach:
                    reach[link.child] = np.zeros(tree.rows[link.child])
                reach[link.child][first : first + tree.rows[at]] = block[link.choice]

    def _values(self, payoffs: Vector, responds: bool) -> dict[int, Vector]:
        """As `Sequences.respond`, but a decision that is not free follows the equilibrium."""
        tree, values = self.form.sequences[1 - self.side], dict[int, Vector]()
        for at in reversed(range(len(tree.situations))):
            block = tree.block(payoffs, at)
            for link, first in zip(tree.situations[at].links, tree.first_rows[at], strict=True):
                block[link.choice] += values[link.child][first : first + tree.rows[at]]
            if responds and at not in self.past:
                values[at] = block.max(axis=0)
                continue
            values[at] = np.einsum("ij,ij->j", block, tree.block(self.theirs, at))
            if responds:
                values[at] = np.where(self.past[at], values[at], block.max(axis=0))
        return values

    def _next_decisions(self) -> dict[int, Vector]:
        """By situation and row, the opponent's own chance of each first decision to come."""
        tree = self.form.sequences[1 - self.side]
        past, reach = {0: np.ones(1, bool)} | self.past, {0: np.ones(1)}
        for at in sorted(past):
            block = tree.block(self.theirs, at) * (reach[at] * past[at])
            for link, first in zip(tree.situations[at].links, tree.first_rows[at], strict=True):
                if link.child not in reach:
                    reach[link.child] = np.zeros(tree.rows[link.child])
                reach[link.child][first : first + tree.rows[at]] = block[link.choice]
        return {at: p * ~past[at] if at in past else p for at, p in reach.items() if at}
