"""Bayes' rule, for any game: the chance of each game that fits what one side saw.

Take a position together with all that the players remember of how they got there. These *courses*
of play form a Markov chain, of which a side sees only its log. With P(c, m) the chance that the
dice or the mover make move m in course c, the forward algorithm takes one move at a time:

    w(d) = Σ w(c) · P(c, m)   over the c and m that lead to d and show the side what it saw next

Once the log is used up, w(d) is the chance of d and the log together, and the belief is w / Σ w.
The side's own choices scale every w alike, so it does not matter how they are modelled.

IS-MCTS, hints, solving again after an exception and the umpire's gate all call `forward`. They
differ in P, in what they keep as a weight, and in whether they drop the least likely courses.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from operator import add
from typing import Any, TypeVar

from .engine import Engine
from .events import Log, Ordered
from .moves import Attempt, Move
from .sides import Side
from .stepping import slot_of
from .view import View

W = TypeVar("W")  # a kind of weight
Signal = tuple[int, ...]  # a log, or a part of one, as the numbers of its events
# The number of a position, what the players remember, and how many of the events are explained.
Course = tuple[int, Any, int]
Courses = list[tuple[Course, W]]
# A move, its chance, the next position and memory, and what each side sees.
Onward = tuple[Move, Any, int, Any, Sequence[tuple[Hashable, ...]]]
Way = tuple[W, Move, Any]  # into a course: the weight before a move, the move, and its chance
# What a move does: the next position, Red's payoff, what each side sees, and what each remembers.
Edge = tuple[int, float, tuple[Signal, ...], tuple[Signal, ...]]
Weighted = list[tuple[Any, tuple[Log, ...], float]]  # positions and logs, with their chances
Known = Mapping[tuple[int, Side, int], int | Attempt]  # moves, by turn, side and slot


def forward(
    courses: Courses[W],
    onward: Callable[[int, Any], Iterable[Onward]],
    saw: tuple[int, tuple[Hashable, ...]] | None,
    there: Callable[[int], bool],
    weigh: Callable[[list[Way[W]]], W],
    beam: Callable[[Courses[W]], Courses[W]] = list,
) -> Courses[W]:
    """Play on from `courses`, until a side `saw` just these events and the position is `there`.

    `onward` gives P, and `weigh` takes the sum over the ways into a course. After each move, `beam`
    picks the courses that go on. With `saw` None, every course fits. To take a log in parts, give
    each part the result of the last.
    """
    side, log = saw or (0, ())
    if not log and all(there(node) for (node, _, _), _ in courses):
        return courses
    arrived: dict[Course, list[Way[W]]] = {}
    while courses:
        following: dict[Course, list[Way[W]]] = {}
        for (node, memory, start), weight in courses:
            for move, chance, child, later, seen in onward(node, memory):
                end = start
                if saw and (heard := seen[side]):
                    end += len(heard)
                    if heard != log[start:end]:
                        continue
                if end == len(log) and there(child):
                    arrived.setdefault((child, later, 0), []).append((weight, move, chance))
                else:
                    following.setdefault((child, later, end), []).append((weight, move, chance))
        courses = beam([(course, weigh(ways)) for course, ways in following.items()])
    return [(course, weigh(ways)) for course, ways in arrived.items()]


def summed(ways: list[Way[float]]) -> float:
    """The plainest weight: a chance."""
    total = 0.0
    for weight, _, chance in ways:
        total += weight * chance
    return total


def joined(memory: tuple[Signal, ...], noticed: tuple[Signal, ...]) -> tuple[Signal, ...]:
    if len(memory) == 2:  # the usual case, spelled out since it is three times as fast
        return memory[0] + noticed[0], memory[1] + noticed[1]
    return tuple(map(add, memory, noticed))


def own_orders(engine: Engine, side: Side, log: Log) -> Known:
    """The side's orders so far. Its log rules out all others, so trying them only costs time."""
    given = (event for event in log if isinstance(event, Ordered))
    return {(e.turn, side, e.slot): engine.orders[side].index(e.order) for e in given}


class Numbered(dict[Hashable, int]):
    """Values by number, since hashing positions and events would take most of the time."""

    def __init__(self) -> None:
        self.listed: list[Any] = []

    def __missing__(self, value: Hashable) -> int:
        self[value] = number = len(self.listed)
        self.listed.append(value)
        return number


class Players:
    """P, from the rules: the dice, and sides that choose among their legal orders.

    The sides in `following` play `policy`, so their logs are the memory. The others pick uniformly.
    A `known` move is made in place of either, wherever it is allowed. No course goes on to a
    position that is not `wanted`.
    """

    strict = True  # where a known move is not allowed, the course is ruled out

    def __init__(
        self,
        engine: Engine,
        policy: Callable[[View], Mapping[int, float]] | None = None,
        following: Collection[Side] = (),
        known: Known | None = None,
        wanted: Callable[[Any], bool] = lambda position: True,
    ) -> None:
        self.engine = engine
        self._policy, self._following, self._known = policy, following, known or {}
        self._nodes, self._events = Numbered(), Numbered()
        self.positions = self._nodes.listed
        self.movers: list[Any] = []  # by node: a side, CHANCE or OVER
        self._wanted, self._is_wanted = wanted, list[bool]()  # the list is by node
        self.no_memory: tuple[Signal, ...] = ((),) * len(engine.sides)
        self._edges: list[dict[Move, Edge]] = []  # by node
        self._fixed: dict[int, Sequence[tuple[Move, float]] | None] = {}
        self._mixes: dict[Hashable, Sequence[tuple[Move, float]]] = {}
        self._signals: dict[Any, tuple[tuple[Signal, ...], tuple[Signal, ...]]] = {}

    def opening(self) -> Course:
        return self.node(self.engine.opening().position), self.no_memory, 0

    def onward(self, node: int, memory: tuple[Signal, ...]) -> Iterable[Onward]:
        edges, is_wanted = self._edges[node], self._is_wanted
        for move, chance in self.choices(node, memory):
            child, _, seen, noticed = edges.get(move) or self.edge(node, move)
            if is_wanted[child]:
                yield move, chance, child, joined(memory, noticed), seen

    def choices(self, node: int, memory: tuple[Signal, ...]) -> Sequence[tuple[Move, float]]:
        """Each move that may be made, with its chance."""
        if node not in self._fixed:
            self._fixed[node] = self._find_fixed(node)
        if (fixed := self._fixed[node]) is not None:
            return fixed
        engine, position, side = self.engine, self.positions[node], self.movers[node]
        key = side, memory[side], engine.rules.own(position, side)
        if (mix := self._mixes.get(key)) is None:
            assert self._policy
            state = engine.state_at(position, tuple(map(self.log, memory)))
            chances = self._policy(engine.view(state, engine.sides[side]))
            mix = self._mixes[key] = list(chances.items())
        return mix

    def _find_fixed(self, node: int) -> Sequence[tuple[Move, float]] | None:
        """The choices, if they do not depend on the memory."""
        engine, position = self.engine, self.positions[node]
        if (side := self.movers[node]) < 0:
            return engine.chance_outcomes(position)
        legal, known = engine.legal_actions(position), (position.turn, side, slot_of(position))
        if isinstance(move := self._known.get(known), Attempt):
            if not engine.view(engine.state_at(position), engine.sides[side]).refusal(move):
                return [(move, 1.0)]
        elif move in legal:
            return [(move, 1.0)]
        if move is not None and self.strict:
            return []
        return None if side in self._following else [(action, 1 / len(legal)) for action in legal]

    def edge(self, node: int, move: Move) -> Edge:
        """What a move does. An order may be given by its action number."""
        if (edge := self._edges[node].get(move)) is None:
            mover = self.movers[node]
            made = self.engine.orders[mover][move] if mover >= 0 and type(move) is int else move
            position, payoff, seen = self.engine.advance(self.positions[node], made)
            if (signals := self._signals.get(seen)) is None:
                signals = self._signals[seen] = tuple(map(self.signal, seen)), self.memory(seen)
            edge = self._edges[node][move] = self.node(position), payoff, *signals
        return edge

    def belief(self, courses: Courses[float]) -> Weighted:
        """The courses spelled out, with chances that add up to 1."""
        total = sum(weight for _, weight in courses)
        return [
            (self.positions[node], tuple(map(self.log, memory)), weight / total)
            for (node, memory, _), weight in courses
        ]

    def node(self, position: Any) -> int:
        if (node := self._nodes[position]) == len(self.movers):
            self.movers.append(self.engine.rules.mover(position))
            self._edges.append({})
            self._is_wanted.append(self._wanted(position))
        return node

    def memory(self, logs: Sequence[Log]) -> tuple[Signal, ...]:
        """What the sides remember of their logs."""
        return tuple(
            self.signal(log) if side in self._following else () for side, log in enumerate(logs)
        )

    def signal(self, log: Log) -> Signal:
        return tuple([self._events[event] for event in log])

    def log(self, signal: Signal) -> Log:
        return tuple([self._events.listed[number] for number in signal])
