"""A game as tables: every position once, with the moves between them and what each side sees.

The tables are filled by asking the rules, so they hold no second copy of them.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .core.engine import Engine
from .core.stepping import MAX_POSITIONS
from .files import InputError

CHANCE, END = 2, 3  # movers, after players 0 and 1
Signal = tuple[int, ...]  # events, by their places in `Tables.events`


class Branch(NamedTuple):
    """One move out of a position."""

    move: int  # an action number or a chance outcome
    chance: float  # 1 for a player's move
    payoff: float  # to player 1
    seen: tuple[Sequence[Hashable], Sequence[Hashable]]  # events, for each player
    child: Any  # hashable


_branch: Any = partial(tuple.__new__, Branch)  # quicker than its constructor
Expand = Callable[[Any], tuple[int, list[Branch]]]  # a position's mover and branches
Edge = tuple[int, float, float, int, tuple[Signal, Signal]]  # move, chance, payoff, child, seen


class TooLargeError(InputError):
    """A game does not fit in tables, or its solver does not fit in memory."""


@dataclass(frozen=True, eq=False)
class Tables:
    """A two-player zero-sum game. Node 0 is the root, and every edge leads to a higher node.

    A player knows its own moves and the events that it has seen, in order, and nothing else.
    """

    positions: Sequence[Any]  # by node
    mover: NDArray[np.int8]  # by node
    first_edge: NDArray[np.int64]  # by node, and one more for the end
    move: NDArray[np.int32]  # this and the next four by edge
    chance: NDArray[np.float64]
    payoff: NDArray[np.float64]
    child: NDArray[np.int32]
    seen: NDArray[np.int32]  # edges × players: a place in `signals`
    signals: Sequence[Signal]
    events: Sequence[Any]

    @cached_property
    def edges(self) -> list[list[Edge]]:
        """Each node's edges as Python values, which a Python loop reads faster than arrays."""
        pairs, kinds = np.unique(self.seen @ [len(self.signals), 1], return_inverse=True)
        both = [divmod(pair, len(self.signals)) for pair in pairs.tolist()]
        signals = [(self.signals[first], self.signals[second]) for first, second in both]
        columns = (self.move, self.chance, self.payoff, self.child)
        seen = [signals[kind] for kind in kinds.tolist()]
        flat: list[Any] = list(zip(*(column.tolist() for column in columns), seen, strict=True))
        bounds = self.first_edge.tolist()
        return [flat[bounds[node] : bounds[node + 1]] for node in range(len(self.mover))]

    @cached_property
    def histories(self) -> int:
        """The number of nodes in the game tree that these tables fold up."""
        below = [1] * len(self.mover)
        for node in reversed(range(len(below))):
            for edge in self.edges[node]:
                below[node] += below[edge[3]]
        return below[0]

    def without(self, player: int, moves: Collection[int]) -> Self:
        """The game with some of a player's moves forbidden. Each position must keep one."""
        owner = np.repeat(self.mover, np.diff(self.first_edge))
        return self.keeping((owner != player) | ~np.isin(self.move, list(moves)))

    def keeping(self, kept: NDArray[np.bool_]) -> Self:
        """The game with only these edges."""
        first_edge = np.concatenate([[0], np.cumsum(kept)])[self.first_edge]
        if ((np.diff(first_edge) == 0) & (self.mover != END)).any():
            raise ValueError("Without these moves a position would have none.")
        names = ("move", "chance", "payoff", "child", "seen")
        return replace(self, first_edge=first_edge, **{n: getattr(self, n)[kept] for n in names})

    def counting_games(self) -> Self:
        """The game that pays 1 when it ends: the value of a set of plays is then its chance."""
        return replace(self, payoff=(self.mover[self.child] == END).astype(np.float64))


def tabulate(root: Hashable, expand: Expand, limit: int = MAX_POSITIONS) -> Tables:
    """The tables of any finite game. Positions that are equal become one node."""
    found, movers, branches = _explore(root, expand, limit)
    order = _parents_first(branches)
    node_of = np.argsort(order).astype(np.int32)
    rows = [row for number in order for row in branches[number]]
    move, chance, payoff, seen, child = zip(*rows, strict=True)

    events: dict[Hashable, int] = {}
    signals: dict[Signal, int] = {(): 0}
    pairs: dict[Any, int] = {}
    kinds = [pairs.setdefault(pair, len(pairs)) for pair in seen]

    def signal(log: Sequence[Hashable]) -> int:
        numbers = tuple(events.setdefault(event, len(events)) for event in log)
        return signals.setdefault(numbers, len(signals))

    by_kind = np.array([[signal(log) for log in pair] for pair in pairs], np.int32)
    return Tables(
        positions=[found[number] for number in order],
        mover=np.array(movers, np.int8)[order],
        first_edge=np.cumsum([0, *(len(branches[number]) for number in order)]),
        move=np.array(move, np.int32),
        chance=np.array(chance, np.float64),
        payoff=np.array(payoff, np.float64),
        child=node_of[list(child)],
        seen=by_kind[kinds],
        signals=list(signals),
        events=list(events),
    )


def _explore(
    root: Hashable, expand: Expand, limit: int
) -> tuple[list[Any], list[int], list[list[Any]]]:
    found, numbers = [root], {root: 0}
    movers, branches = [], []
    for position in found:
        mover, moves = expand(position)
        rows = []
        for move, chance, payoff, seen, child in moves:
            if (number := numbers.setdefault(child, len(found))) == len(found):
                found.append(child)
            rows.append((move, chance, payoff, seen, number))
        movers.append(mover)
        branches.append(rows)
        if len(found) > limit:
            raise TooLargeError(f"over {limit:,} positions")
    return found, movers, branches


def _parents_first(branches: list[list[Any]]) -> list[int]:
    waiting = [0] * len(branches)
    for rows in branches:
        for row in rows:
            waiting[row[-1]] += 1
    order = [0] if not waiting[0] else []
    for number in order:
        for row in branches[number]:
            waiting[row[-1]] -= 1
            if not waiting[row[-1]]:
                order.append(row[-1])
    if len(order) < len(branches):
        raise ValueError("The game can return to a position, so it need never end.")
    return order


def engine_branches(engine: Engine, position: Any) -> tuple[int, list[Branch]]:
    """The numbered actions or the chance outcomes of a position."""
    rules, branches = engine.rules, list[Branch]()
    if (mover := rules.mover(position)) < 0:
        for outcome, chance in rules.outcomes(position):
            after, payoff, seen = rules.step(position, outcome)
            branches.append(_branch((outcome, chance, payoff, seen, after)))
        return CHANCE if branches else END, branches
    orders = engine.orders[mover]
    for action in engine.legal_actions(position):
        after, payoff, seen = rules.step(position, orders[action])
        branches.append(_branch((action, 1.0, payoff, seen, after)))
    return mover, branches


def check_two_sides(engine: Engine) -> None:
    engine.scenario.check_listed()
    if len(engine.sides) != 2:
        raise InputError(
            f"{engine.scenario.name} has {len(engine.sides)} sides. The solver, the learners and "
            "the batch environment are for two."
        )


def engine_tables(engine: Engine) -> Tables:
    """The tables of a scenario's standard orders and cards."""
    check_two_sides(engine)
    engine.rules.check_size(engine)
    expand = partial(engine_branches, engine)
    return tabulate(engine.opening().position, expand, engine.rules.max_positions)


def openspiel_tables(game: Any) -> Tables:
    """The tables of a small two-player zero-sum OpenSpiel game, with a node for each history."""
    states = {(): game.new_initial_state()}

    def expand(history: Any) -> tuple[int, list[Branch]]:
        if history is None:  # the first mover, too, must be told its information state
            return CHANCE, [branch(0, 1.0, (), states[()])]
        state = states.pop(history)
        if state.is_terminal():
            return END, []
        at_chance = state.is_chance_node()
        moves = state.chance_outcomes() if at_chance else [(a, 1.0) for a in state.legal_actions()]
        branches = [branch(a, p, (*history, a), state.child(a)) for a, p in moves]
        return (CHANCE if at_chance else state.current_player()), branches

    def branch(move: int, chance: float, history: Any, state: Any) -> Branch:
        states[history] = state
        first, second = (
            (state.information_state_string(player),) if state.current_player() == player else ()
            for player in (0, 1)
        )
        payoff = state.returns()[1] if state.is_terminal() else 0.0
        return Branch(move, chance, payoff, (first, second), history)

    return tabulate(None, expand)
