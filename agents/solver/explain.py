"""A decision explained: what the side should believe, and what each order is worth to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...envs.core import InputError, Order, Side, View
from ...envs.core.beliefs import Courses, Onward, Way, forward
from ...envs.tables import Signal
from ..policies.tactics import tactics_of
from .answers import Answer, Foreseen, Past
from .form import SequenceForm, form_of
from .locating import legs, locate, nearest
from .memory import paused_collector
from .policy import SolvedPolicy
from .sequences import Infoset, Vector, Words

# The opponent is taken to slip this often, so that a report which the equilibrium thought
# impossible still has an explanation.
TREMBLE = 1e-7

_Histories = tuple[NDArray[np.int64], Vector]  # some of the opponent's rows, and the chance of each


class Option(NamedTuple):
    order: Order
    chance: float  # in the equilibrium
    value: float | None  # the side's expected score from here on; None if only an exception allows
    pattern: str


class Explanation(NamedTuple):
    beliefs: dict[str, dict[str, float]]  # for each hidden fact, the chance of each answer
    options: list[Option]  # the legal orders
    estimate: bool  # the figures are those of the nearest solved decision

    def cost(self, order: Order) -> float | None:
        """What an order gives up against the best one, before any dice are rolled."""
        values = {option.order: option.value for option in self.options if option.value is not None}
        return max(values.values()) - values[order] if order in values else None


class Analyst:
    """Values are against the equilibrium, for a side that plays its best after this order."""

    def __init__(self, policy: SolvedPolicy) -> None:
        self.policy = policy
        self._form = form_of(policy.game.engine)
        ours, theirs = policy.solution.sequences, self._form.sequences
        if [tree.situations for tree in ours] != [tree.situations for tree in theirs]:
            raise InputError(
                "The solved policy does not fit these rules. Solve the scenario again."
            )
        self._faced: dict[Side, tuple[Vector, Vector]] = {}

    def prepared(self) -> Self:
        """With the work done that would otherwise delay the first explanation."""
        for side in Side:
            self._facing(side)
        with paused_collector():
            _ = self._form.tables.edges
        return self

    def explain(self, view: View) -> Explanation:
        """It reads the view alone, so it tells a side nothing that the side could not work out."""
        side, sequences = view.side, self._form.sequences[view.side]
        infoset, path, estimate = self._found(view)
        values: dict[int, float] = {}
        beliefs: dict[str, dict[str, float]] = {}
        if infoset:
            opponent, move_values = self._facing(side)
            with paused_collector():
                reach = _reach(self._form, side, path, opponent)
            total, positions = sum(reach.values()), self._form.tables.positions
            moves = sequences.situations[infoset.situation].moves
            worth = (sequences.at(move_values, infoset) / total).tolist()
            values = dict(zip(moves, worth, strict=True))
            beliefs = _marginals(view, ((positions[n], p / total) for n, p in reach.items()))
        chances, pattern = self.policy.nearest(view), tactics_of(view.scenario).pattern
        options = [
            Option(order, float(chances[action]), values.get(action), pattern(view, order))
            for action, order in enumerate(view.orders)
            if view.refusal(order) is None
        ]
        return Explanation(beliefs, options, estimate)

    def answers(self, view: View, orders: Iterable[Order]) -> dict[Order, Answer]:
        """What an opponent who saw each order coming would make of it. The view alone is read."""
        side, (infoset, path, _) = view.side, self._found(view)
        if infoset is None:
            return {}
        theirs, past = self._facing(side)[0], Past()
        with paused_collector():
            reach = sum(_reach(self._form, side, path, theirs, past).values())
        ours = self.policy.solution.profile[side]
        decision = Foreseen(self._form, side, infoset, ours, theirs, past, reach)
        moves = self._form.sequences[side].situations[infoset.situation].moves
        numbers = {order: view.orders.index(order) for order in orders}
        return {o: decision.answer(moves.index(n)) for o, n in numbers.items() if n in moves}

    def misreadings(self, view: View, at: int) -> Iterator[View]:
        """The solved decisions that differ from the view in one event of its log."""
        log, sequences = view.log, self._form.sequences[view.side]
        for event in self._form.tables.events:
            if type(event) is type(log[at]) and event.turn == log[at].turn and event != log[at]:
                other = replace(view, log=(*log[:at], event, *log[at + 1 :]))
                if locate(sequences, legs(other)):
                    yield other

    def _found(self, view: View) -> tuple[Infoset | None, list[Words], bool]:
        """The solved decision, the way to it, and whether it is only the nearest."""
        if view.slot is None:
            raise InputError(f"It is not {view.label}'s move.")
        infoset = locate(self._form.sequences[view.side], own := legs(view))
        if infoset is None and (match := nearest(self.policy.solution, view)):
            return match.infoset, [words for _, words in match.path], True
        return infoset, [leg.words for leg in own], infoset is None

    def _facing(self, side: Side) -> tuple[Vector, Vector]:
        if side not in self._faced:
            solved = self.policy.solution.profile[side.opponent]
            opponent = self._form.sequences[side.opponent].normalised(solved + TREMBLE)
            self._faced[side] = opponent, self._form.move_values(side, opponent)
        return self._faced[side]


def _reach(
    form: SequenceForm, side: int, path: list[Words], opponent: Vector, past: Past | None = None
) -> dict[int, float]:
    """The chance, from the dice and the opponent alone, of each node that fits the side's log.

    The opponent has too many histories to take one by one. So it remembers only its latest
    situation and choice, and what it has seen since, and a weight has an entry for each row there.
    The decisions that it may have made on the way are put in `past`.
    """
    edges, movers = form.tables.edges, form.tables.mover
    other, tree = form.information[1 - side], form.sequences[1 - side]
    told = cache(lambda seen: tuple(map(other.words, seen)))

    def onward(node: int, memory: tuple[int, int, Signal]) -> Iterator[Onward]:
        situation, choice, pending = memory
        if movers[node] != 1 - side:
            for move, p, _, child, seen in edges[node]:
                yield move, p, child, (situation, choice, pending + seen[1 - side]), told(seen)
            return
        situation, first = tree.follow[situation, choice, other.words(pending)]
        block = tree.block(opponent, situation)
        for choice, (move, _, _, child, seen) in enumerate(edges[node]):
            memory = situation, choice, seen[1 - side]
            yield move, (first, block[choice], situation), child, memory, told(seen)

    def weigh(ways: list[Way[_Histories]]) -> _Histories:
        for (rows, _), _, p in ways:
            if past is not None and isinstance(p, tuple):
                past.setdefault(p[2], np.zeros(tree.rows[p[2]], bool))[rows + p[0]] = True
        return _joined(ways)

    courses: Courses[_Histories] = [((0, (0, 0, ()), 0), (np.zeros(1, int), np.ones(1)))]
    for words in path:
        courses = forward(courses, onward, (side, words), lambda n: movers[n] == side, weigh)
    reach: dict[int, float] = defaultdict(float)
    for (node, _, _), (_, chances) in courses:
        reach[node] += float(chances.sum())
    return reach


def _joined(ways: list[Way[_Histories]]) -> _Histories:
    """A move of the opponent's takes each row to a new situation, where it has its own chance."""
    parts = []
    for (rows, chances), _, p in ways:
        if isinstance(p, tuple):
            rows = rows + p[0]
            p = p[1][rows]
        parts.append((rows, chances * p))
    if len(parts) == 1:
        return parts[0]
    return np.concatenate([rows for rows, _ in parts]), np.concatenate([p for _, p in parts])


def _marginals(view: View, weighted: Iterable[tuple[Any, float]]) -> dict[str, dict[str, float]]:
    beliefs: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for position, p in weighted:
        for fact, answer in view.scenario.secrets(position, view.side).items():
            beliefs[fact][answer] += p
    return {
        fact: dict(sorted(answers.items(), key=lambda item: (-round(item[1], 9), item[0])))
        for fact, answers in beliefs.items()
    }
