"""Bayes' rule: how likely each position is, given one side's history and the other's strategy."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...envs.tables import END, Signal
from .form import SequenceForm
from .sequences import START, Vector, Words

# A node, the opponent's latest situation and choice, what it has seen since, and how many of the
# side's words in this leg are explained.
Key = tuple[int, int, int, Signal, int]
Bundle = tuple[NDArray[np.int64], Vector]  # the opponent's rows, and the chance of each


def reach_by_node(
    form: SequenceForm, side: int, path: Sequence[tuple[int, Words]], opponent: Vector
) -> dict[int, float]:
    """The chance, from the dice and the opponent alone, of each node that fits the side's path."""
    edges, movers = form.tables.edges, form.tables.mover
    own, other = form.knowledge[side], form.knowledge[1 - side]
    tree = other.sequences
    arrived: dict[Key, list[Bundle]] = {(START, 0, 0, (), 0): [(np.zeros(1, int), np.ones(1))]}
    for own_move, words in path:
        stack = [((*key[:4], 0), _joined(parts), True) for key, parts in arrived.items()]
        arrived = defaultdict(list)
        while stack:
            key, (rows, weights), leaving = stack.pop()
            node, situation, choice, pending, explained = key
            mover = side if node == START else movers[node]
            if mover == side and not leaving:
                if explained == len(words):
                    arrived[key].append((rows, weights))
                continue
            if mover == 1 - side:
                situation, first = tree.follow[situation, choice, other.words(pending)]
                rows, pending = rows + first, ()
            branches = [(START, 1.0, 0.0, 0, ((), ()))] if node == START else edges[node]
            for at, (move, p, _, child, seen) in enumerate(branches):
                heard = own.words(seen[side])
                agrees = heard == words[explained : explained + len(heard)]
                if not agrees or movers[child] == END or (leaving and move != own_move):
                    continue
                after = weights * p
                if mover == 1 - side:
                    choice, after = at, weights * tree.block(opponent, situation)[at, rows]
                key = (child, situation, choice, pending + seen[1 - side], explained + len(heard))
                stack.append((key, (rows, after), False))
    reach: dict[int, float] = defaultdict(float)
    for key, parts in arrived.items():
        reach[key[0]] += sum(float(weights.sum()) for _, weights in parts)
    return dict(reach)


def _joined(parts: list[Bundle]) -> Bundle:
    rows, weights = zip(*parts, strict=True)
    return np.concatenate(rows), np.concatenate(weights)
