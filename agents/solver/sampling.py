"""External-sampling Monte Carlo CFR (Lanctot et al., 2009), compiled, for any two-sided game.

An iteration plays one game for each side that learns, its *hero*. Chance and the opponent are
sampled. At the hero's decisions every move is tried, and with v(c) the sampled value of choice c
and s the strategy by regret matching, the regret of c grows by t · (v(c) − Σ s v) on iteration t.
The opponent's s, weighted by t or a power of it, is added to its average as it is met.

Four things suit it to a large game:

- Regrets belong to *choices* in *buckets*. The game says which bucket a decision is in, and which
  move each choice comes to. Choices that come to one move share one trial.
- Trying every move at each of n decisions takes time exponential in n. So the hero tries them all
  only in a `window` of consecutive decisions, placed at random, and is sampled elsewhere. A window
  that covers the whole game gives the textbook algorithm.
- What a bucket holds changes as the strategy does, so an old regret can mislead. Regrets have a
  floor, as in CFR+, but far enough below 0 that noise seldom reaches it.
- Each die is keyed by its moment in the game, so the branches of a trial share their luck. That
  biases no value, and takes most of the noise out of their differences.
"""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from ...envs.compiling import compiler, kernel
from ...envs.tables import CHANCE, END
from .bucket_strategy import BucketStrategy

REGRET, TOTAL, WORTH, WEIGHT = range(
    4
)  # a bucket's rows. WEIGHT has what WORTH is to be divided by
EMPTY, NO_MOVE = -1, -1
FIRST_CAPACITY = 2**12
DEEPEST = 60.0  # a regret's floor, in points on one trial
TRUSTED = 20  # trials, below which a bucket is left to the script


class Rules(NamedTuple):
    """A game, as plain functions that numba can compile. Each takes its numbers and a state.

    The state is one element of a structured array, and `play` changes it in place.
    """

    mover: Callable[..., int]  # 0, 1, CHANCE or END
    moment: Callable[..., int]  # a number that no other step of the same game has
    chances: Callable[..., int]  # (..., found): fills in the outcomes' chances, and counts them
    offer: Callable[..., int]  # (..., moves): fills in each choice's move or −1; returns the bucket
    script: Callable[..., None]  # (..., moves, weights): fills in the chance of each choice
    play: Callable[..., float]  # (..., move): returns the payoff to side 1


class SampledGame(NamedTuple):
    rules: Rules
    modules: tuple[ModuleType, ...]  # all those with a function that the rules call
    numbers: NDArray[Any]  # this and the next are structured arrays of one element
    opening: NDArray[Any]
    widths: tuple[int, int]  # each side's number of choices
    outcomes: int  # the most at a chance node
    decisions: tuple[int, int]  # the most in a game, for each side
    windows: tuple[int, int]
    # How often each side chooses at random, so that buckets off the beaten path are learned too:
    # as the opponent, and as the hero on the way to its window.
    slips: tuple[tuple[float, float], ...] = ((0.0, 0.0), (0.0, 0.0))
    emphasis: int = 1  # the power of t in the average. A higher one forgets early play sooner


class Table(NamedTuple):
    """One side's buckets, in a hash table with linear probing."""

    keys: NDArray[np.int64]
    trials: NDArray[np.int64]
    cells: NDArray[np.float64]  # places × the four rows × choices
    used: NDArray[np.int64]  # how many places


def empty_table(width: int, capacity: int = FIRST_CAPACITY) -> Table:
    cells = np.zeros((capacity, 4, width))
    return Table(
        np.full(capacity, EMPTY), np.zeros(capacity, np.int64), cells, np.zeros(1, np.int64)
    )


@kernel
def _scrambled(number: Any) -> Any:
    """The finaliser of SplitMix64."""
    x = np.uint64(number) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@kernel
def _die(stream: Any, moment: int) -> float:
    return (_scrambled(stream + np.uint64(moment)) >> np.uint64(11)) / 2.0**53


@kernel
def _place(keys: NDArray[np.int64], key: int) -> int:
    """Where the key is, or else where it would go."""
    at: Any = np.int64(_scrambled(key) >> np.uint64(1)) & (len(keys) - 1)
    while keys[at] != key and keys[at] != EMPTY:
        at = (at + 1) & (len(keys) - 1)
    return at


@kernel
def _insert(keys: NDArray[np.int64], new: NDArray[np.int64], places: NDArray[np.int64]) -> None:
    for number in range(len(new)):
        places[number] = _place(keys, new[number])
        keys[places[number]] = new[number]


@kernel
def _pick(weights: NDArray[np.float64], count: int, die: float) -> int:
    picked = 0
    for each in range(count):
        if weights[each] > 0:
            picked, die = each, die - weights[each]
            if die < 0:
                break
    return picked


@kernel
def _evenly(moves: NDArray[np.int64], width: int, found: NDArray[np.float64]) -> None:
    count = 0
    for choice in range(width):
        count += moves[choice] != NO_MOVE
    for choice in range(width):
        found[choice] = (moves[choice] != NO_MOVE) / count


@kernel
def _shares(row: NDArray[np.float64], moves: NDArray[np.int64], found: NDArray[np.float64]) -> None:
    """Regret matching: in proportion to the row's positive part, or else evenly."""
    total = 0.0
    for choice in range(len(row)):
        found[choice] = max(row[choice], 0.0) if moves[choice] != NO_MOVE else 0.0
        total += found[choice]
    if total > 0:
        for choice in range(len(row)):
            found[choice] /= total
    else:
        _evenly(moves, len(row), found)


@kernel
def _has_choice(moves: NDArray[np.int64], width: int) -> bool:
    seen = NO_MOVE
    for choice in range(width):
        if moves[choice] != NO_MOVE:
            if seen != NO_MOVE and seen != moves[choice]:
                return True
            seen = moves[choice]
    return False


@kernel
def _learn(cells: Any, moves: Any, shares: Any, values: Any, sign: int, weight: float) -> float:
    """Add one trial to a bucket, and return its value to side 1."""
    value = 0.0
    for choice in range(cells.shape[1]):
        if moves[choice] != NO_MOVE:
            value += shares[choice] * values[choice]
    for choice in range(cells.shape[1]):
        if moves[choice] != NO_MOVE:
            regret = cells[REGRET, choice] + weight * sign * (values[choice] - value)
            cells[REGRET, choice] = max(regret, -DEEPEST * weight)
            cells[WORTH, choice] += weight * sign * values[choice]
            cells[WEIGHT, choice] += weight
    return value


@cache
def _compiled(rules: Rules, modules: tuple[ModuleType, ...]) -> Callable[..., int]:
    mover, moment, chances, offer, script, play = rules
    for module in modules:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                register_jitable(_nrt=False, error_model="numpy")(function)
    # Numba's cache is keyed by what a closure holds, and would not notice another file's change.
    sources = (Path(inspect.getfile(module)).read_bytes() for module in modules)
    stamp = int.from_bytes(hashlib.sha256(b"".join(sources)).digest()[:7])

    def walk(
        numbers: Any,
        opening: Any,
        tables: Any,
        learns: Any,
        spans: Any,
        slips: Any,
        emphasis: int,
        seed: int,
        first: int,
        scores: Any,
        scratch: Any,
    ) -> int:
        """Play a game for each score, or until a table is half full. Returns how many it played.

        Game n is iteration n // 2 for the hero n % 2. The stack has a level for each open trial.
        """
        game = numbers[0]
        states, moves, shares, values, gains, places, trying = scratch
        for number in range(first, first + len(scores)):
            hero, weight = number % 2, 1.0 + number // 2 + 0 * stamp
            if not learns[hero] and learns[1 - hero]:
                continue
            for table in tables:
                if 2 * table.used[0] > len(table.keys):
                    return number - first
            stream = _scrambled(_scrambled(seed) + np.uint64(number))
            decisions, window = spans[hero, 0], spans[hero, 1] * learns[hero]
            skipped = int(_die(stream, -1) * (decisions + window - 1)) - window + 1
            skipped *= window < decisions
            window, level, value = window + min(skipped, 0), 0, 0.0
            states[0], gains[0] = opening[0], 0.0
            while level >= 0:
                state, offered, mix = states[level], moves[level], shares[level]
                side = mover(game, state)
                if side == CHANCE:
                    move = _pick(mix, chances(game, state, mix), _die(stream, moment(game, state)))
                    gains[level] += play(game, state, move)
                    continue
                if side == END:
                    level, value = level - 1, gains[level]
                else:
                    keys, trials, cells, count = tables[side]
                    key, width = offer(game, state, offered), cells.shape[2]
                    at, free = _place(keys, key), _has_choice(offered, width)
                    if keys[at] == EMPTY and learns[side] and free and 8 * count[0] < 7 * len(keys):
                        keys[at], count[0] = key, count[0] + 1
                    if trials[at] < TRUSTED:
                        script(game, state, offered, mix)
                    else:
                        _shares(cells[at, REGRET if learns[side] else TOTAL], offered, mix)
                    mine = side == hero and free and keys[at] != EMPTY
                    if not mine or skipped > 0 or level >= window:
                        early, skipped = mine and skipped > 0, skipped - mine
                        for choice in range(width if side != hero and learns[side] else 0):
                            cells[at, TOTAL, choice] += (
                                weight**emphasis * mix[choice] * (keys[at] >= 0)
                            )
                        die = _die(stream, moment(game, state))
                        slip = slips[side, int(side == hero)] * (
                            learns[side] and (side != hero or early)
                        )
                        if die < slip:
                            _evenly(offered, width, mix)
                        die = die / slip if die < slip else (die - slip) / (1 - slip)
                        move = offered[_pick(mix, width, die)]
                        gains[level] += play(game, state, move)
                        continue
                    places[level], trying[level] = at, NO_MOVE
                    values[level, :] = np.nan
                    trials[at] += 1
                # Go on to the next move that is untried, closing each trial that has none left.
                cells = tables[hero].cells
                while level >= 0:
                    offered, move = moves[level], NO_MOVE
                    for choice in range(cells.shape[2]):
                        if offered[choice] == trying[level]:
                            values[level, choice] = value
                        elif np.isnan(values[level, choice]):
                            move = max(move, offered[choice])
                    if move != NO_MOVE:
                        trying[level], level = move, level + 1
                        states[level] = states[level - 1]
                        gains[level] = play(game, states[level], move)
                        break
                    bucket, sign = cells[places[level]], 2 * hero - 1
                    value = _learn(bucket, offered, shares[level], values[level], sign, weight)
                    level, value = level - 1, value + gains[level]
            scores[number - first] = value
        return len(scores)

    return compiler(_nrt=False)(walk)


class Sampler:
    """The regrets of the sides that learn. A side that is given a strategy keeps to it.

    The same game, seed and number of iterations give the same strategies.
    """

    def __init__(
        self,
        game: SampledGame,
        seed: int = 0,
        fixed: Sequence[BucketStrategy | None] = (None, None),
    ) -> None:
        self.game, self.seed, self.iterations = game, seed, 0
        self._learns = np.array([strategy is None for strategy in fixed])
        self._tables = [
            empty_table(width) if strategy is None else _table_of(strategy)
            for width, strategy in zip(game.widths, fixed, strict=True)
        ]
        self._walk = _compiled(game.rules, game.modules)
        self._spans = np.array([game.decisions, game.windows]).T.copy()
        self._slips = np.array(game.slips, np.float64)
        levels, width = max(game.windows) + 1, max(*game.widths, game.outcomes)
        self._scratch = (
            np.zeros(levels, game.opening.dtype),
            np.zeros((levels, width), np.int64),
            *(np.zeros((levels, width)) for _ in range(2)),
            np.zeros(levels),
            *(np.zeros(levels, np.int64) for _ in range(2)),
        )

    @property
    def infosets(self) -> int:
        """The buckets that have been met."""
        return sum(int(table.used[0]) for table in self._tables)

    def iterate(self, count: int = 1) -> None:
        self._play(2 * self.iterations, 2 * count)
        self.iterations += count

    def scores(self, games: int) -> NDArray[np.float64]:
        """Side 1's, in games between two fixed strategies."""
        assert not self._learns.any()
        return self._play(0, games)

    def _play(self, first: int, games: int) -> NDArray[np.float64]:
        scores, done, game = np.zeros(games), 0, self.game
        while True:
            known = game.numbers, game.opening, tuple(self._tables), self._learns, self._spans
            done += self._walk(
                *known,
                self._slips,
                game.emphasis,
                self.seed,
                first + done,
                scores[done:],
                self._scratch,
            )
            if done == games:
                return scores
            self._tables = list(map(_roomier, self._tables))

    def strategy(self, side: int) -> BucketStrategy:
        """The average strategy. It is the latest where there is none, as against a fixed side."""
        keys, trials, cells, _ = self._tables[side]
        places = np.flatnonzero(trials >= TRUSTED)
        places = places[np.argsort(keys[places])]
        regret, total, worth, weight = cells[places].transpose(1, 0, 2)
        weights = np.where(total.any(axis=1, keepdims=True), total, np.maximum(regret, 0))
        kept = weights.any(axis=1)
        worth = np.divide(worth, weight, out=np.full_like(worth, -np.inf), where=weight > 0)
        costs = np.where(weight > 0, worth.max(axis=1, keepdims=True) - worth, 0)
        return BucketStrategy.of(keys[places][kept], weights[kept], costs[kept])


def _filled(keys: NDArray[np.int64], width: int) -> tuple[Table, NDArray[np.int64]]:
    """A table that is at most a third full of these keys, and their places in it."""
    table = empty_table(width, max(FIRST_CAPACITY, 1 << (3 * len(keys)).bit_length()))
    _insert(table.keys, keys, places := np.zeros(len(keys), np.int64))
    table.used[0] = len(keys)
    return table, places


def _roomier(old: Table) -> Table:
    if 2 * old.used[0] <= len(old.keys):
        return old
    used = old.keys != EMPTY
    table, places = _filled(old.keys[used], old.cells.shape[2])
    table.trials[places], table.cells[places] = old.trials[used], old.cells[used]
    return table


def _table_of(strategy: BucketStrategy) -> Table:
    table, places = _filled(np.array(strategy.keys), strategy.levels.shape[1])
    table.trials[places], table.cells[places, TOTAL] = TRUSTED, strategy.levels
    return table
