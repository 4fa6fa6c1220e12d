"""The fast batch for any small game: each game is a node of the tables and a few words of bits.

Events write little but zeros and ones into a side's past, so the past is kept packed, and a
tensor is unpacked only when it is asked for. The few other amounts are kept beside it.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core import Side
from ..core.engine import Engine, State
from ..core.stepping import slot_of
from ..tables import CHANCE, END, Tables, engine_tables
from ..tensors import Tensor, layout_of
from .batch import NOBODY, BatchEnv, Games, Options, log_key

ILLEGAL = -1  # in place of an edge
ROWS_IN_CACHE = 512


class Lookups:
    """The tables, laid out for gathers. One extra edge for each final node leads back to it."""

    present_bits: NDArray[np.uint64]

    def __init__(self, engine: Engine) -> None:
        tables = engine_tables(engine)
        nodes, edges = len(tables.mover), len(tables.move)
        counts = np.diff(tables.first_edge)
        owner = np.repeat(np.arange(nodes), counts)
        ends = np.flatnonzero(tables.mover == END)

        def padded(column: NDArray[Any], dtype: type) -> NDArray[Any]:
            return np.concatenate([column, np.zeros((len(ends), *column.shape[1:]))]).astype(dtype)

        self.mover = tables.mover
        self.side = np.where(tables.mover < CHANCE, tables.mover, NOBODY).astype(np.int8)
        self.first_edge = tables.first_edge[:-1].astype(np.intp)
        self.first_edge[ends] = edges + np.arange(len(ends))
        self.counts = counts.astype(np.float64)
        self.move = padded(tables.move, np.intp)
        self.payoff = padded(tables.payoff, np.float64)
        self.child = np.concatenate([tables.child, ends]).astype(np.intp)
        self.depth = _depth(tables, owner)

        ordered = np.flatnonzero(tables.mover[owner] < CHANCE)
        self.edge_of = np.full((nodes, engine.num_actions), ILLEGAL, np.int32)
        self.edge_of[owner[ordered], tables.move[ordered]] = ordered
        self.masks = self.edge_of != ILLEGAL
        self.edge_of[ends] = self.first_edge[ends, None]
        self.ceiling = _ceilings(tables)

        pairs, kind = np.unique(padded(tables.seen, np.intp), axis=0, return_inverse=True)
        self.kind = kind.ravel()  # by edge: a row of the arrays that follow
        written, self.key = _signal_cells(engine, tables, pairs)
        self.kept, self.raised = _packed(written != 0), _packed(written == 1)
        amounts = np.where((written > 0) & (written < 1), written, 0)
        self.amount_columns = np.flatnonzero(amounts.any(axis=(0, 1)))
        self.amounts = amounts[..., self.amount_columns]
        self.orders_write_amounts = bool(self.amounts[self.kind[ordered]].any())
        self.rolls_end_games = bool(
            (self.mover[tables.child[self.mover[owner] == CHANCE]] == END).any()
        )
        self._lay_out_present(engine, tables)
        # The tensor ends with the exceptions' parts, which stay zero here and need no bits.
        ever = np.bitwise_or.reduce(np.vstack([*self.raised, self.present_bits]))
        self.width = int(np.unpackbits(ever.view(np.uint8)).nonzero()[0][-1]) + 1
        self.kept, self.raised, self.present_bits = (
            bits[..., : -(-self.width // 64)].copy()
            for bits in (self.kept, self.raised, self.present_bits)
        )

    def _lay_out_present(self, engine: Engine, tables: Tables) -> None:
        layout = layout_of(engine)
        rows: dict[Any, int] = {}
        numbers = [
            rows.setdefault(
                (
                    side,
                    p.turn,
                    slot_of(p) if mover == side else None,
                    mover == END,
                    engine.rules.own(p, side),
                ),
                len(rows),
            )
            for p, mover in zip(tables.positions, tables.mover.tolist(), strict=True)
            for side in (Side.BLUE, Side.RED)
        ]
        present = np.zeros((len(rows), layout.size), np.float32)
        for row, facts in zip(present, rows, strict=True):
            layout.write_present(row, *facts)
        self.present_row = np.array(numbers, np.intp)  # by 2 × node + side
        self.present_bits = _packed(present == 1)
        fractional = np.flatnonzero(((present != 0) & (present != 1)).any(axis=0))
        self.fractions = [(int(column), present[:, column].copy()) for column in fractional]


def _depth(tables: Tables, owner: NDArray[np.intp]) -> int:
    """The most moves in a game."""
    nodes, depth = np.arange(len(tables.mover)) == 0, 0
    while len(children := tables.child[nodes[owner]]):
        nodes = np.bincount(children, minlength=len(nodes)) > 0
        depth += 1
    return depth


def _ceilings(tables: Tables) -> NDArray[np.float64]:
    """By edge: a roll at or above this passes on to the node's next edge."""
    ceiling = np.full(len(tables.move), np.inf)
    nodes = np.flatnonzero(tables.mover == CHANCE)
    edge, last = tables.first_edge[nodes], tables.first_edge[nodes + 1] - 1
    total = np.zeros(len(nodes))
    while (going := edge < last).any():
        edge, last = edge[going], last[going]
        ceiling[edge] = total = total[going] + tables.chance[edge]
        edge = edge + 1
    return ceiling


def _signal_cells(
    engine: Engine, tables: Tables, pairs: NDArray[np.intp]
) -> tuple[Tensor, NDArray[np.uint64]]:
    """For each pair of signals and each side: what it writes, with NaN elsewhere, and a hash."""
    layout = layout_of(engine)
    written = np.full((len(pairs), 2, layout.size), np.nan, np.float32)
    keys = np.zeros((len(pairs), 2), np.uint64)
    for kind, pair in enumerate(pairs):
        for side in Side:
            log = tuple(tables.events[event] for event in tables.signals[pair[side]])
            layout.write_log(written[kind, side], side, log)
            keys[kind, side] = log_key(engine, log)
    return written, keys


def _packed(bits: NDArray[np.bool_]) -> NDArray[np.uint64]:
    spare = [(0, 0)] * (bits.ndim - 1) + [(0, -bits.shape[-1] % 64)]
    return np.packbits(np.pad(bits, spare), axis=-1).view(np.uint64)


@lru_cache(maxsize=2)
def lookups_of(engine: Engine) -> Lookups:
    return Lookups(engine)


class TableBatchEnv(BatchEnv):
    """Standard orders and cards, in a scenario small enough for tables."""

    def __init__(self, engine: Engine, games: int, seed: int | None, options: Options) -> None:
        super().__init__(engine, games, seed, options)
        self._tables = tables = lookups_of(engine)
        self._node = np.zeros(games, np.intp)
        self._score = np.zeros(games)
        self._past = np.zeros((games, *tables.kept.shape[1:]), np.uint64)
        self._keys = np.zeros((games, 2), np.uint64)
        # No amount's cell is written twice in a game, so adding writes it.
        self._amounts = np.zeros((games, *tables.amounts.shape[1:]), np.float32)
        # Each game's edges, in a row with one spare place for the steps that follow its end.
        self._trail = np.zeros(games * (tables.depth + 1), np.int32)
        self._trail_start = self._all * (tables.depth + 1)
        self._trail_end = self._trail_start.copy()
        self._start()
        self._seed(seed)

    @property
    def side(self) -> NDArray[np.int8]:
        return self._tables.side.take(self._node)

    @property
    def keys(self) -> NDArray[np.uint64]:
        return self._keys.copy()

    @property
    def score(self) -> NDArray[np.float64]:
        return self._score.copy()

    def masks(self, games: Games | None = None) -> NDArray[np.bool_]:
        return self._tables.masks.take(self._node if games is None else self._node[games], axis=0)

    def game_state(self, game: int) -> State:
        state = self.engine.opening()
        for edge in self._trail[self._trail_start[game] : self._trail_end[game]]:
            state = self.engine.apply(state, int(self._tables.move[edge]))
        return state

    def _start(self) -> None:
        self._clear(self._all)
        self._roll()
        every, spare = np.ones(self.games, bool), (np.zeros(self.games), np.zeros(self.games, bool))
        while self.auto_reset and self._end(every, *spare):
            self._roll()

    def _clear(self, games: Games) -> None:
        self._node[games] = self._score[games] = 0
        for array in (self._past, self._keys):
            _put(array, games, np.zeros_like(array[:1]))
        self._trail_end[games] = self._trail_start[games]
        if self._amounts.size:
            self._amounts[games] = 0

    def _advance(self, actions: NDArray[np.intp]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        tables = self._tables
        going = tables.mover.take(self._node) != END
        edges = self._edges(actions if self.auto_reset else actions * going)
        kinds = tables.kind.take(edges)
        self._node = tables.child.take(edges)
        self._score += tables.payoff.take(edges)
        self._past &= tables.kept.take(kinds, axis=0)
        self._past |= tables.raised.take(kinds, axis=0)
        self._keys += tables.key.take(kinds, axis=0)
        self._trail[self._trail_end] = edges
        self._trail_end += going

        if tables.orders_write_amounts:
            self._amounts += tables.amounts[kinds]

        scores, done = np.zeros(self.games), np.zeros(self.games, bool)
        self._end(going, scores, done)
        self._roll()
        while tables.rolls_end_games and self._end(going & (self.auto_reset | ~done), scores, done):
            self._roll()
        return scores, done

    def _end(
        self, games: NDArray[np.bool_], scores: NDArray[np.float64], done: NDArray[np.bool_]
    ) -> bool:
        """Score those of the games that are over, and say if there are any."""
        ended = np.flatnonzero(games & (self._tables.mover.take(self._node) == END))
        first = ended[~done[ended]]  # any other is new, and chance ended it before any order
        scores[first], done[first] = self._score[first].round(12) + 0.0, True
        if self.auto_reset:
            self._clear(ended)
        return bool(len(ended))

    def _edges(self, actions: NDArray[np.intp]) -> NDArray[np.intp]:
        edges = self._tables.edge_of.take(self._node * self.num_actions + actions, mode="clip")
        wrong = (edges == ILLEGAL) | (actions.view(np.uintp) >= self.num_actions)
        if wrong.any():
            game = int(wrong.argmax())
            self._played(game, int(actions[game]))
            raise AssertionError("The engine allows an action that the tables lack.")
        return edges.astype(np.intp)

    def _roll(self) -> None:
        """Play chance's moves until a side is to move in every game."""
        tables = self._tables
        games = np.flatnonzero(tables.mover.take(self._node) == CHANCE)
        while len(games):
            edges = tables.first_edge.take(self._node.take(games))
            rolls = self._dice.random(len(games))
            while (passed := rolls >= tables.ceiling.take(edges)).any():
                edges += passed
            kinds, nodes = tables.kind.take(edges), tables.child.take(edges)
            self._node[games] = nodes
            self._score[games] += tables.payoff.take(edges)
            past = self._past.take(games, axis=0)
            past &= tables.kept.take(kinds, axis=0)
            past |= tables.raised.take(kinds, axis=0)
            _put(self._past, games, past)
            _put(self._keys, games, self._keys.take(games, axis=0) + tables.key.take(kinds, axis=0))
            if self._amounts.size:
                self._amounts[games] += tables.amounts[kinds]
            self._trail[self._trail_end.take(games)] = edges
            self._trail_end[games] += 1
            games = games[tables.mover.take(nodes) == CHANCE]

    def _tensors(self, games: Games, sides: NDArray[Any]) -> Tensor:
        tables = self._tables
        rows = tables.present_row.take(2 * self._node.take(games) + sides)
        words = self._past.reshape(2 * self.games, -1).take(2 * games + sides, axis=0)
        words |= tables.present_bits.take(rows, axis=0)
        tensors = np.empty((len(games), self.observation_size), np.float32)
        for start in range(0, len(games), ROWS_IN_CACHE):
            part = slice(start, start + ROWS_IN_CACHE)
            bits = np.unpackbits(words[part].view(np.uint8)).reshape(len(words[part]), -1)
            tensors[part].view(np.uint8).fill(0)
            tensors[part, : tables.width] = bits[:, : tables.width]
            for column, values in tables.fractions:
                tensors[part, column] = values.take(rows[part])
        if self._amounts.size:
            tensors[:, tables.amount_columns] += self._amounts[games, sides]
        return tensors

    def _legal_at(self, shares: NDArray[np.float64]) -> NDArray[np.intp]:
        tables = self._tables
        places = (shares * tables.counts.take(self._node)).astype(np.intp)
        return tables.move.take(tables.first_edge.take(self._node) + places)


def _put(array: NDArray[Any], games: Games, rows: NDArray[Any]) -> None:
    """`array[games] = rows`, several times faster for short rows, as each moves as one item."""
    item = np.dtype((np.void, array[0].nbytes))
    array.reshape(len(array), -1).view(item).put(games, rows.reshape(len(rows), -1).view(item))
