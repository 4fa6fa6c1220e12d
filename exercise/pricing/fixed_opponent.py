"""The game as one side meets it, against an opponent who keeps to the equilibrium.

The opponent takes no notice of the side's exceptions. It drops any order that they have made
illegal, and meets a report that the equilibrium never gave as it would the most similar one.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from ...agents.policies.tactics import tactics_of
from ...agents.solver.policy import SolvedPolicy
from ...envs.core import OVER, Side, View
from ...envs.core.beliefs import Known, Numbered, Players, Signal, joined
from ...envs.core.events import Log
from ...envs.core.moves import Move

NEGLIGIBLE = 2e-3  # the chance of an order that is not worth following
BEAM = 2  # of the search for the most similar decision

Hidden = int  # the number of a node together with what the opponent remembers
# The side's expected payoff until its next decision, and the chance of each pair of what it sees
# on the way and what is then hidden.
Stretch = tuple[float, dict[tuple[Signal, Hidden], float]]


class FixedOpponent(Players):
    """A `tremble` is a weight that each of the opponent's legal orders gets, beside its chance."""

    strict = False  # the side may not know that the opponent made its exception

    def __init__(
        self, policy: SolvedPolicy, side: Side, known: Known | None = None, tremble: float = 0.0
    ) -> None:
        super().__init__(policy.game.engine, partial(_mix, policy, tremble), [side.opponent], known)
        self.side = side
        self._tactics = tactics_of(self.engine.scenario)
        self.hidden = Numbered()
        self._stretches: dict[Hidden, Stretch] = {}
        self._done: set[int] = set()  # nodes after which the opponent does not move

    def node(self, position: Any) -> int:
        """Positions that differ only in what can no longer matter share a number."""
        if self.engine.rules.mover(position) == OVER:
            return super().node(position)
        essentials, moves_again = self._tactics.essentials(position, self.side)
        node = super().node(essentials)
        if not moves_again:
            self._done.add(node)
        return node

    def memory(self, logs: Sequence[Log]) -> tuple[Signal, ...]:
        is_news = self._tactics.is_news
        return super().memory([tuple(e for e in log if is_news(e, self.side)) for log in logs])

    def stretch(self, node: int, memory: tuple[Signal, ...], move: Move) -> Stretch:
        """A move is made, and then the dice and the opponent play until the side is to move."""
        node, payoff, seen, noticed = self.edge(node, move)
        payoff, own, mover = payoff if self.side else -payoff, seen[self.side], self.movers[node]
        if mover == OVER:
            return payoff, {}
        memory = self.no_memory if node in self._done else joined(memory, noticed)
        hidden = self.hidden[node, memory]
        if mover == self.side:
            return payoff, {(own, hidden): 1.0}
        later, onward = self._stretches.get(hidden) or self._played_on(hidden)
        if own:
            onward = {(own + heard, then): p for (heard, then), p in onward.items()}
        return payoff + later, onward

    def _played_on(self, hidden: Hidden) -> Stretch:
        expected, (node, memory) = 0.0, self.hidden.listed[hidden]
        onward: dict[tuple[Signal, Hidden], float] = defaultdict(float)
        for move, p in self.choices(node, memory):
            payoff, after = self.stretch(node, memory, move)
            expected += p * payoff
            for key, q in after.items():
                onward[key] += p * q
        self._stretches[hidden] = expected, onward
        return expected, onward


def _mix(policy: SolvedPolicy, tremble: float, view: View) -> dict[int, float]:
    chances = policy.nearest(view, BEAM).tolist()
    legal = policy.game.engine.legal_at(view.side, view.turn, view.slot, view.own)
    weights = {a: chances[a] * (chances[a] > NEGLIGIBLE) + tremble for a in legal}
    total = sum(weights.values())
    return {a: weight / total for a, weight in weights.items() if weight} or {legal[0]: 1.0}
