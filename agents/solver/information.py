"""One side's tree of decisions, found from the game's tables without walking its histories.

After any history, a side knows only that the game is at one of a set of nodes: its *doubt*. Its
next move and what it then sees (together, a *label*) lead to the set of the nodes that these allow.
That depends on the doubt alone, and not on how it came about, so each doubt is followed just once.
This is the subset construction, which makes an automaton deterministic. Doubts whose moves and
futures are the same are then merged into the situations of `sequences`.
"""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from ...envs.tables import END, Signal, Tables
from .sequences import START, Link, Sequences, Situation

Label = tuple[int, Signal]  # a move, and all that the side sees until its next decision
Nodes = frozenset[int]


class Doubt(NamedTuple):
    """The nodes that fit some history of the side. Many histories share one."""

    nodes: Nodes
    moves: tuple[int, ...]
    following: dict[Label, int]  # places in `Information.doubts`


class Information:
    """The subset construction for one side. Doubt 0 stands before the root."""

    def __init__(self, tables: Tables, side: int) -> None:
        self.tables, self.side = tables, side
        self._steps = _steps(tables, side)
        self._legal = {n: tuple([edge[0] for edge in tables.edges[n]]) for n in self._steps}
        self._legal[START] = (START,)
        self._routes: dict[tuple[int, Label, int], tuple[int, tuple[int, ...]]] = {}
        self.doubts: list[Doubt] = []
        found: list[Nodes] = [frozenset({START})]
        numbers = {found[0]: 0}
        for nodes in found:
            reached: dict[Label, set[int]] = defaultdict(set)
            for node in nodes:
                for label, children in self._steps[node].items():
                    reached[label] |= children
            following = {}
            for label, children in reached.items():
                key = frozenset(children)
                if (number := numbers.setdefault(key, len(found))) == len(found):
                    found.append(key)
                following[label] = number
            self.doubts.append(Doubt(nodes, self._moves(nodes), following))

    def _moves(self, nodes: Nodes) -> tuple[int, ...]:
        choices = {self._legal[node] for node in nodes}
        if len(choices) > 1:
            raise ValueError(f"Player {self.side}'s legal moves depend on what it cannot see.")
        return choices.pop()

    @cached_property
    def sequences(self) -> Sequences:
        """The side's tree. Doubts with the same future share one situation."""
        merged: dict[Situation, int] = {}
        heights: list[int] = []
        number_of = [0] * len(self.doubts)
        # Edges lead to higher nodes, so this order puts each doubt after all that follow it.
        for at in sorted(range(len(self.doubts)), key=lambda n: -min(self.doubts[n].nodes)):
            _, moves, following = self.doubts[at]
            links = sorted(
                Link(moves.index(move), self.words(signal), number_of[child])
                for (move, signal), child in following.items()
            )
            number_of[at] = merged.setdefault(Situation(moves, tuple(links)), len(merged))
            if number_of[at] == len(heights):
                heights.append(1 + max((heights[link.child] for link in links), default=0))
        order = sorted(merged, key=lambda situation: -heights[merged[situation]])
        place = {merged[situation]: at for at, situation in enumerate(order)}
        return Sequences(
            [
                Situation(moves, tuple(link._replace(child=place[link.child]) for link in links))
                for moves, links in order
            ]
        )

    def words(self, signal: Signal) -> tuple[str, ...]:
        return tuple([self._names[event] for event in signal])

    @cached_property
    def _names(self) -> list[str]:
        return [str(event) for event in self.tables.events]

    def witness(self, trail: list[tuple[int, Label]]) -> list[int]:
        """The moves of one game in which the side goes through these doubts and labels."""
        doubt, label = trail[-1]
        node = min(self.doubts[self.doubts[doubt].following[label]].nodes)
        moves: tuple[int, ...] = ()
        for doubt, label in reversed(trail):
            if (key := (doubt, label, node)) not in self._routes:
                self._routes[key] = self._route(doubt, label, node)
            node, route = self._routes[key]
            moves = route + moves
        return list(moves)

    def _route(self, doubt: int, label: Label, goal: int) -> tuple[int, tuple[int, ...]]:
        """A node of the doubt, and the moves that lead from it to `goal` under this label."""
        tables, (own_move, signal) = self.tables, label
        start = min(n for n in self.doubts[doubt].nodes if goal in self._steps[n].get(label, ()))
        stack: list[tuple[int, Signal, tuple[int, ...]]] = [(max(start, 0), (), ())]
        while True:
            node, seen, route = stack.pop()
            first = node == start
            if node == goal and seen == signal:
                return start, route
            if first or (tables.mover[node] != self.side and seen == signal[: len(seen)]):
                stack.extend(
                    (child, seen + signals[self.side], (*route, move))
                    for move, _, _, child, signals in tables.edges[node]
                    if not first or move == own_move
                )


def _steps(tables: Tables, side: int) -> dict[int, dict[Label, set[int]]]:
    """For each of the side's nodes, the nodes at which it can next decide, by label."""
    movers = tables.mover.tolist()
    ahead: dict[int, dict[Signal, set[int]]] = {}
    steps: dict[int, dict[Label, set[int]]] = {}
    for node in reversed(range(len(movers))):
        if movers[node] == side:
            ahead[node] = {(): {node}}
            steps[node] = {
                (move, seen[side] + signal): nodes
                for move, _, _, child, seen in tables.edges[node]
                for signal, nodes in ahead[child].items()
            }
            continue
        here = ahead.setdefault(node, {})
        for _, _, _, child, seen in tables.edges[node] if movers[node] != END else ():
            for signal, nodes in ahead[child].items():
                key = seen[side] + signal
                here[key] = here[key] | nodes if key in here else nodes
    steps[START] = {(START, signal): nodes for signal, nodes in ahead[0].items()}
    return steps
