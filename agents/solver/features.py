"""The payoff matrix, factored along Blue's tree without ever being built.

A[s, t] is Red's payoff from the games in which Blue's last move is sequence s and Red's is t, each
times the chance of its dice. A is far too large to store, but its columns repeat in parts.

Take a *stop*, where Blue decides and Red has a certain past, and one of Red's sequences t from
there on. Their *feature* is the payoff that t brings to each of Blue's sequences from there on:

    feature(stop, t) = the payoff of each of Blue's moves, up to its next decision,
                       and after each move and what Blue then sees, Σ chance · feature(next stop, t)

At the root, that is A's column t. Most pairs have the same feature as many others, since most of
what Red does makes no difference to Blue. So `_terms` lists the terms of these sums,
`_fingerprints` hashes every feature from the last stop back, and `_factors` keeps one of each. The
result is a small sparse matrix for each of Blue's situations, which writes its features in terms of
payoffs and of its children's features.
"""

import struct
from collections import defaultdict
from functools import cache
from hashlib import blake2b
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...envs.tables import Signal
from .information import Information
from .kernels import fingerprint
from .memory import check_memory
from .sequences import START, Sequences, Vector

Indices = NDArray[np.int64]
# A node where Blue decides, Red's latest situation and choice, and what Red has seen since.
Stop = tuple[int, int, int, Signal]
PAYOFF = -1  # in place of a term's next stop


class Factor(NamedTuple):
    """One of Blue's situations: a sparse matrix from its features to its lines.

    The lines are the payoff of each move, and then the features of each link's child.
    """

    features: int
    line: Indices
    feature: Indices
    weight: Vector


class Factors(NamedTuple):
    factors: list[Factor]  # by Blue's situation
    red_feature: Indices  # by Red's sequence: its feature at the root


class _Terms(NamedTuple):
    """For each stop, what each of Blue's moves leads to."""

    first: Indices  # by stop, and one more
    label: Indices  # this and the next three by term
    following: Indices
    column: Indices  # where the next stop's columns start among this stop's
    weight: Vector
    labels: list[tuple[int, Any]]  # Blue's move, and the words it then sees or None for a payoff
    node: Indices  # this and the next by stop
    span: Indices


class _Features(NamedTuple):
    """The different features among some cells, numbered in the order in which they first come.

    Neighbours then mostly have neighbouring terms, so a product reads memory nearly in order.
    """

    cells: Indices  # by feature: one cell that has it
    prints: NDArray[np.uint64]  # in ascending order
    numbers: Indices  # by place in `prints`

    @classmethod
    def among(cls, prints: NDArray[np.uint64], cells: Indices) -> Self:
        known, first = np.unique(prints[cells], return_index=True)
        return cls(cells[np.sort(first)], known, np.argsort(np.argsort(first)))

    def numbered(self, prints: NDArray[np.uint64]) -> Indices:
        return self.numbers[np.searchsorted(self.prints, prints)]


class _Columns:
    """Red's sequences in depth-first order, where each subtree is one range of columns."""

    def __init__(self, red: Sequences) -> None:
        self.red = red
        self.span = [[1] * len(moves) for moves, _ in red.situations]
        self.offset: dict[tuple[int, int, Any], int] = {}  # of a link, within its choice's span
        for at in reversed(range(len(red.situations))):
            for choice, words, child in red.situations[at].links:
                self.offset[at, choice, words] = self.span[at][choice]
                self.span[at][choice] += sum(self.span[child])

    def of_sequences(self) -> Indices:
        red = self.red
        columns = np.zeros(red.size, np.int64)
        starts = [np.zeros(rows, np.int64) for rows in red.rows]
        for at, (_, links) in enumerate(red.situations):
            block = red.block(columns, at)
            block[:] = starts[at] + np.cumsum([0, *self.span[at][:-1]])[:, None]
            for (choice, words, child), row in zip(links, red.first_rows[at], strict=True):
                starts[child][row : row + red.rows[at]] = (
                    block[choice] + self.offset[at, choice, words]
                )
        return columns


def factorise(blue: Information, red: Information) -> Factors:
    columns = _Columns(red.sequences)
    terms = _terms(blue, red, columns)
    check_memory(8 * int(terms.span.sum()))
    base = np.cumsum([1, *terms.span])  # cell 0 is the source of every payoff
    prints = _fingerprints(terms, base)
    root = prints[base[0] : base[1]]
    features = _Features.among(prints, np.arange(base[0], base[1]))
    factors = _factors(blue.sequences, terms, base, prints, features.cells)
    return Factors(factors, features.numbered(root)[columns.of_sequences()])


def _terms(blue: Information, red: Information, columns: _Columns) -> _Terms:
    edges, movers = blue.tables.edges, blue.tables.mover.tolist()
    stops: list[Stop] = [(START, 0, 0, ())]
    numbers: dict[Stop, int] = {}
    labels: dict[tuple[int, Signal | None], int] = {}
    first, rows = [0], []

    @cache
    def decide(situation: int, choice: int, seen: Signal) -> tuple[int, list[int]]:
        key = (situation, choice, red.words(seen))
        child = red.sequences.follow[key].situation
        return child, np.cumsum([columns.offset[key], *columns.span[child][:-1]]).tolist()

    for start, situation, choice, pending in stops:
        for move, _, payoff, child, seen in edges[start] if start >= 0 else _OPENING:
            payoffs = defaultdict(float, {0: payoff})
            stack = [(child, 1.0, 0, situation, choice, seen[0], pending + seen[1])]
            while stack:
                node, p, column, at, last, by_blue, by_red = stack.pop()
                if movers[node] == 0:
                    stop = (node, at, last, by_red)
                    if (number := numbers.setdefault(stop, len(stops))) == len(stops):
                        stops.append(stop)
                    rows.append(
                        (labels.setdefault((move, by_blue), len(labels)), number, column, p)
                    )
                elif movers[node] == 1:
                    at, offsets = decide(at, last, by_red)
                    for last, (_, _, payoff, child, seen) in enumerate(edges[node]):
                        here = column + offsets[last]
                        payoffs[here] += p * payoff
                        stack.append((child, p, here, at, last, by_blue + seen[0], seen[1]))
                else:
                    for _, q, payoff, child, seen in edges[node]:
                        payoffs[column] += p * q * payoff
                        logs = (by_blue + seen[0], by_red + seen[1])
                        stack.append((child, p * q, column, at, last, *logs))
            label = labels.setdefault((move, None), len(labels))
            rows.extend((label, PAYOFF, column, p) for column, p in payoffs.items() if p)
        first.append(len(rows))

    table = np.array(rows, np.float64).reshape(-1, 4)
    return _Terms(
        first=np.array(first),
        label=table[:, 0].astype(np.int64),
        following=table[:, 1].astype(np.int64),
        column=table[:, 2].astype(np.int64),
        weight=table[:, 3].copy(),
        labels=[(move, None if seen is None else blue.words(seen)) for move, seen in labels],
        node=np.array([stop[0] for stop in stops]),
        span=np.array([columns.span[stop[1]][stop[2]] for stop in stops]),
    )


_OPENING: list[Any] = [(START, 1.0, 0.0, 0, ((), ()))]


def _fingerprints(terms: _Terms, base: Indices) -> NDArray[np.uint64]:
    """64 bits for each column of each stop, equal where the features are."""
    stop = np.repeat(np.arange(len(terms.span)), np.diff(terms.first))
    pays = terms.following == PAYOFF
    links = np.column_stack(
        [
            base[stop] + terms.column,
            np.where(pays, 0, base[terms.following]),
            np.where(pays, 1, terms.span[terms.following]),
        ]
    )
    weights, weight_of = np.unique(terms.weight, return_inverse=True)
    kinds, kind_of = np.unique(terms.label * len(weights) + weight_of, return_inverse=True)
    packed = (struct.pack("qd", k // len(weights), weights[k % len(weights)]) for k in kinds)
    keys = np.frombuffer(b"".join(blake2b(p, digest_size=8).digest() for p in packed), np.uint64)
    last_first = np.argsort(-terms.node[stop], kind="stable")
    prints = np.zeros(base[-1], np.uint64)
    prints[0] = 1
    fingerprint(links[last_first].astype(np.uint64), keys[kind_of][last_first], prints)
    return prints


def _factors(
    blue: Sequences, terms: _Terms, base: Indices, prints: NDArray[np.uint64], root: Indices
) -> list[Factor]:
    """Follow one cell of each feature down Blue's tree, to find the features that it needs."""
    arriving: dict[int, list[Indices]] = defaultdict(list, {0: [root]})
    kept, entries = [], []
    for at, (moves, links) in enumerate(blue.situations):
        known = _Features.among(prints, np.sort(np.concatenate(arriving.pop(at))))
        feature, term, reached = _expanded(terms, base, prints, known.cells)
        outlets = {(move, None): n for n, move in enumerate(moves)} | {
            (moves[link.choice], link.words): len(moves) + n for n, link in enumerate(links)
        }
        outlet = np.array([outlets.get(label, -1) for label in terms.labels])[terms.label[term]]
        for n, link in enumerate(links):
            arriving[link.child].append(reached[outlet == len(moves) + n])
        kept.append(known)
        entries.append((feature, outlet, prints[reached], terms.weight[term]))

    factors = []
    for at, (moves, links) in enumerate(blue.situations):
        feature, outlet, reached_prints, weight = entries[at]
        line, first = outlet.copy(), len(moves)
        for n, link in enumerate(links):
            mine = outlet == len(moves) + n
            line[mine] = first + kept[link.child].numbered(reached_prints[mine])
            first += len(kept[link.child].cells)
        factors.append(Factor(len(kept[at].cells), line, feature, weight))
    return factors


def _expanded(
    terms: _Terms, base: Indices, prints: NDArray[np.uint64], cells: Indices
) -> tuple[Indices, Indices, Indices]:
    """Each term that bears on one of these cells: the cell's place, the term, the next cell."""
    order = np.argsort(cells)
    cells = cells[order]
    stops = np.unique(np.searchsorted(base, cells, "right") - 1)
    owner, term = _ranges(terms.first[stops], terms.first[stops + 1])
    following = terms.following[term]
    start = base[stops[owner]] + terms.column[term]
    end = start + np.where(following == PAYOFF, 1, terms.span[following])
    at, place = _ranges(np.searchsorted(cells, start), np.searchsorted(cells, end))
    reached = np.where(following[at] == PAYOFF, 0, (base[following] - start)[at] + cells[place])
    live = prints[reached] != 0
    return order[place[live]], term[at[live]], reached[live]


def _ranges(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Every number in some ranges, after the place of the range that it is in."""
    counts = ends - starts
    check_memory(64 * int(counts.sum()))
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (ends - np.cumsum(counts))[owner]
