"""What a move is worth to a side that then plays its best against a fixed opponent.

With its strategy fixed, the opponent is one more source of chance. What is left is the side's own
tree of decisions, and the expected payoff of each sequence in it. This finds both, and the solver's
best response does the rest.

The side's histories that leave it in the same state make one situation. They are the columns of a
matrix of chances, whose rows are what may be hidden behind them. Each move and observation carries
that matrix to a later situation's by a sparse product, and the payoffs are a product with it too.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...agents.solver.sequences import Link, Sequences, Situation
from ...envs.core.beliefs import Signal, Weighted
from ...envs.core.moves import Move
from ...envs.core.stepping import slot_of
from ...envs.tables import TooLargeError
from .fixed_opponent import FixedOpponent, Hidden

MAX_CELLS = 10**8  # in one matrix

Array = NDArray[np.float32]


class _Group(NamedTuple):
    """The histories in one situation."""

    hidden: list[Hidden]
    reach: Array  # the chance of each hidden state together with each history


# By a situation, a choice there and what is then seen. Side by side: a row of that situation's
# matrix, what is then hidden, and the chance of that.
_Ways = dict[tuple[int, int, Signal], tuple[list[int], list[Hidden], list[float]]]


def move_values(game: FixedOpponent, belief: Weighted, first: Sequence[Move]) -> list[float]:
    """The side's expected score from here on, after each of the `first` moves."""
    root: dict[Hidden, float] = defaultdict(float)
    for position, logs, p in belief:
        root[game.hidden[game.node(position), game.memory(logs)]] += p
    groups = {0: _Group(list(root), np.array([[p] for p in root.values()], np.float32))}
    moves: list[Sequence[Move]] = []  # this and the next two by situation
    links: list[list[Link]] = []
    payoffs: list[Array] = []
    while groups:
        families: dict[Hashable, _Ways] = defaultdict(dict)
        for at, (hidden, reach) in groups.items():
            states = [game.hidden.listed[number] for number in hidden]
            moves.append(game.engine.legal_actions(game.positions[states[0][0]]) if at else first)
            links.append([])
            payoffs.append((_stretched(game, at, states, moves[at], families) @ reach).ravel())
        following = dict(enumerate(families.values(), start=len(moves)))
        for child, ways in following.items():
            for parent, choice, seen in ways:
                links[parent].append(Link(choice, tuple(map(str, game.log(seen))), child))
        groups = {child: _gathered(groups, ways) for child, ways in following.items()}
    tree = Sequences(
        [Situation(tuple(range(len(m))), tuple(own)) for m, own in zip(moves, links, strict=True)]
    )
    tree.respond(values := np.concatenate(payoffs))
    return [float(value) for value in values[: len(first)]]


def _stretched(
    game: FixedOpponent,
    situation: int,
    states: list[tuple[int, tuple[Signal, ...]]],
    moves: Sequence[Move],
    families: dict[Hashable, _Ways],
) -> Array:
    """Each move's payoff in each hidden state. The ways on are filed under the side's own state."""
    payoffs = np.zeros((len(moves), len(states)), np.float32)
    by_node: dict[int, _Ways] = {}
    hidden = game.hidden.listed
    for choice, move in enumerate(moves):
        for row, (node, memory) in enumerate(states):
            payoffs[choice, row], onward = game.stretch(node, memory, move)
            for (seen, then), p in onward.items():
                if (ways := by_node.get(child := hidden[then][0])) is None:
                    now = game.positions[child]
                    own = now.turn, slot_of(now), game.engine.rules.own(now, game.side)
                    ways = by_node[child] = families[own]
                if (way := ways.get(key := (situation, choice, seen))) is None:
                    way = ways[key] = [], [], []
                way[0].append(row)
                way[1].append(then)
                way[2].append(p)
    return payoffs


def _gathered(groups: Mapping[int, _Group], ways: _Ways) -> _Group:
    """The histories that come by these ways, side by side."""
    places: dict[Hidden, int] = {}
    targets = [[places.setdefault(h, len(places)) for h in then] for _, then, _ in ways.values()]
    befores = [groups[parent].reach for parent, _, _ in ways]
    if len(places) * sum(before.shape[1] for before in befores) > MAX_CELLS:
        raise TooLargeError("too much of this game is left to weigh.")
    blocks = [
        csr_array((np.array(chances, np.float32), (to, rows)), (len(places), len(before))) @ before
        for (rows, _, chances), to, before in zip(ways.values(), targets, befores, strict=True)
    ]
    return _Group(list(places), np.concatenate(blocks, axis=1))
