"""What a move is worth to a side that then plays its best against a fixed opponent.

With the opponent's strategy fixed, the game is one player's problem with hidden state. The side's
histories that leave it in the same state are the rows of one matrix, whose columns are what may be
hidden behind them. A pass forward fills the matrices, and a pass back picks each row's best move.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..envs import turns
from ..envs.tables import TooLargeError
from .fixed_opponent import FixedOpponent, Hidden

COLUMNS = 1200  # kept at each decision, over all matrices; any more are sampled
MAX_CELLS = 2 * 10**8

Array = NDArray[np.float32]


class _Group(NamedTuple):
    reach: Array  # by row and column
    columns: list[Hidden]


class _Branch(NamedTuple):
    """A group's rows, after one move and one observation."""

    parent: int
    choice: int
    chances: dict[tuple[int, Hidden], float]  # from a column of the parent to what is then hidden


def move_values(
    game: FixedOpponent, belief: Mapping[Hidden, float], moves: Sequence[turns.Move]
) -> list[float]:
    """The side's expected score from here on, after each move."""
    root = _Group(np.array([list(belief.values())], np.float32), list(belief))
    return [float(value) for value in _values(game, [root], moves)[0][:, 0]]


def _values(
    game: FixedOpponent, groups: list[_Group], first: Sequence[turns.Move] | None = None
) -> list[Array]:
    """For each group, the worth of each move in each row, weighted by the row's chance."""
    values: list[Array] = []
    branches: dict[Hashable, dict[tuple[int, int, int], _Branch]] = defaultdict(dict)
    states: dict[int, dict[tuple[int, int, int], _Branch]] = {}
    for parent, (reach, columns) in enumerate(groups):
        legal = game.engine.legal_actions(game.positions.listed[columns[0][0]])
        moves = first or [game.engine.orders[game.side][action] for action in legal]
        payoffs = np.zeros((len(moves), len(columns)), np.float32)
        for choice, move in enumerate(moves):
            for column, hidden in enumerate(columns):
                payoffs[choice, column], onward = game.after(hidden, move)
                for (seen, then), p in onward.items():
                    if (alike := states.get(then[0])) is None:
                        position = game.positions.listed[then[0]]
                        alike = states[then[0]] = branches[position.own(game.side)]
                    if (key := (parent, choice, seen)) not in alike:
                        alike[key] = _Branch(parent, choice, {})
                    alike[key].chances[column, then] = p
        values.append(payoffs @ reach.T)
    if not branches:
        return values
    families = [list(alike.values()) for alike in branches.values()]
    width = COLUMNS // len(families)
    rows = sum(len(groups[branch.parent].reach) for family in families for branch in family)
    if rows * width > MAX_CELLS:
        raise TooLargeError(f"{rows:,} histories to weigh")
    later = _values(game, [_gathered(groups, family, max(width, 16)) for family in families])
    for family, worth in zip(families, later, strict=True):
        best, row = worth.max(axis=0), 0
        for parent, choice, _ in family:
            size = len(groups[parent].reach)
            values[parent][choice] += best[row : row + size]
            row += size
    return values


def _gathered(groups: list[_Group], family: list[_Branch], width: int) -> _Group:
    """The branches' rows stacked, over a sample of the columns that keeps each one's mean."""
    weights: dict[Hidden, float] = defaultdict(float)
    for parent, _, chances in family:
        mass = groups[parent].reach.sum(axis=0).tolist()
        for (column, then), p in chances.items():
            weights[then] += mass[column] * p
    kept = _sampled(weights, width)
    places = {hidden: place for place, hidden in enumerate(kept)}
    blocks = []
    for parent, _, chances in family:
        step = np.zeros((len(groups[parent].columns), len(kept)), np.float32)
        for (column, then), p in chances.items():
            if then in kept:
                step[column, places[then]] = p * kept[then]
        blocks.append(groups[parent].reach @ step)
    return _Group(np.concatenate(blocks), list(kept))


def _sampled(weights: dict[Hidden, float], width: int) -> dict[Hidden, float]:
    """About `width` columns, each with the factor that makes up for those left out.

    The heavy ones are all kept, and the rest are drawn systematically, like ones side by side.
    """
    if len(weights) <= width:
        return dict.fromkeys(weights, 1.0)
    columns = sorted(weights)
    mass = np.array([weights[column] for column in columns]) + 1e-30
    least = mass.sum() / width
    for _ in range(8):
        least = mass[mass < least].sum() / max(width - int((mass >= least).sum()), 1) or least
    chances = np.minimum(mass / least, 1)
    drawn = np.diff(np.floor(np.cumsum(chances * (chances < 1)) + 0.5), prepend=0) > 0
    return {columns[at]: 1 / float(chances[at]) for at in np.flatnonzero(drawn | (chances == 1))}
