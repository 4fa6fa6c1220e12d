"""What a move is worth to a side that then plays its best against a fixed opponent.

With the opponent's strategy fixed, the game is one player's problem with hidden state. The side's
histories that leave it in the same state are the columns of one matrix, whose rows are what may be
hidden behind them. A pass forward fills the matrices, and a pass back picks the best moves.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...envs.core.moves import Move
from ...envs.core.stepping import slot_of
from ...envs.tables import TooLargeError
from .fixed_opponent import FixedOpponent, Hidden

MAX_CELLS = 10**8  # in one matrix

Array = NDArray[np.float32]


class _Group(NamedTuple):
    hidden: list[Hidden]
    reach: Array  # the chance of each hidden state together with each history


class _Branch(NamedTuple):
    """A group's histories, after one move and one observation."""

    parent: int
    choice: int
    # Side by side: a row of the parent, what is then hidden, and the chance of that.
    rows: list[int]
    hidden: list[Hidden]
    chances: list[float]


def move_values(
    game: FixedOpponent, belief: Mapping[Hidden, float], moves: Sequence[Move]
) -> list[float]:
    """The side's expected score from here on, after each move."""
    root = _Group(list(belief), np.array([[p] for p in belief.values()], np.float32))
    return [float(value) for value in _values(game, [root], moves)[0][:, 0]]


def _values(
    game: FixedOpponent, groups: list[_Group], first: Sequence[Move] | None = None
) -> list[Array]:
    """For each group, the worth of each move after each history, times that history's chance."""
    values: list[Array] = []
    by_own_state: dict[Hashable, dict[tuple[int, int, int], _Branch]] = defaultdict(dict)
    by_position: dict[int, dict[tuple[int, int, int], _Branch]] = {}
    for parent, (states, reach) in enumerate(groups):
        legal = game.engine.legal_actions(game.positions.listed[states[0][0]])
        moves = first or [game.engine.orders[game.side][action] for action in legal]
        payoffs = np.zeros((len(moves), len(states)), np.float32)
        for choice, move in enumerate(moves):
            for row, hidden in enumerate(states):
                payoffs[choice, row], onward = game.after(hidden, move)
                for (seen, then), p in onward.items():
                    if (alike := by_position.get(then[0])) is None:
                        now = game.positions.listed[then[0]]
                        own = now.turn, slot_of(now), game.engine.rules.own(now, game.side)
                        alike = by_position[then[0]] = by_own_state[own]
                    if (branch := alike.get(key := (parent, choice, seen))) is None:
                        branch = alike[key] = _Branch(parent, choice, [], [], [])
                    branch.rows.append(row)
                    branch.hidden.append(then)
                    branch.chances.append(p)
        values.append(payoffs @ reach)
    families = [list(alike.values()) for alike in by_own_state.values()]
    later = _values(game, [_gathered(groups, family) for family in families]) if families else []
    for family, worth in zip(families, later, strict=True):
        best, start = worth.max(axis=0), 0
        for parent, choice, *_ in family:
            end = start + groups[parent].reach.shape[1]
            values[parent][choice] += best[start:end]
            start = end
    return values


def _gathered(groups: list[_Group], family: list[_Branch]) -> _Group:
    """The branches' histories, side by side."""
    places: dict[Hidden, int] = {}
    targets = [[places.setdefault(then, len(places)) for then in b.hidden] for b in family]
    if len(places) * sum(groups[b.parent].reach.shape[1] for b in family) > MAX_CELLS:
        raise TooLargeError("too much of this game is left to weigh.")
    blocks = []
    for branch, rows in zip(family, targets, strict=True):
        before, chances = groups[branch.parent].reach, np.array(branch.chances, np.float32)
        blocks.append(
            csr_array((chances, (rows, branch.rows)), (len(places), len(before))) @ before
        )
    return _Group(list(places), np.concatenate(blocks, axis=1))
