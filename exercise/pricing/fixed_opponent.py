"""The game as one side meets it, against an opponent who keeps to the equilibrium.

The opponent takes no notice of the side's exceptions. It drops any order that they have made
illegal, and meets a report that the equilibrium never gave as it would the most similar one.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from ...agents.policies.tactics import tactics_of
from ...agents.solver.policy import SolvedPolicy
from ...envs.core import OVER, Attempt, Side
from ...envs.core.events import Log
from ...envs.core.moves import Move
from ...envs.core.stepping import slot_of

NEGLIGIBLE = 2e-3  # the chance of an order that is not worth following
BEAM = 2  # of the search for the most similar decision

Hidden = tuple[int, int]  # the numbers of a position, and of the opponent's log


class Leg(NamedTuple):
    """What lies between a point in the game and the side's next decision."""

    payoff: float  # the side's, expected
    onward: dict[tuple[int, Hidden], float]  # by the number of what it sees, and what is hidden


class Numbered(dict[Hashable, int]):
    """Values by number, since hashing positions and logs would take most of the time."""

    def __init__(self, *first: Hashable) -> None:
        self.listed: list[Any] = list(first)
        self.update((value, number) for number, value in enumerate(first))
        self._joined: dict[tuple[int, int], int] = {}

    def __missing__(self, value: Hashable) -> int:
        self[value] = number = len(self.listed)
        self.listed.append(value)
        return number

    def joined(self, first: int, second: int) -> int:
        """The number of one log followed by another."""
        if (first, second) not in self._joined:
            self._joined[first, second] = self[self.listed[first] + self.listed[second]]
        return self._joined[first, second]


class FixedOpponent:
    """`forced` holds the opponent's own exceptions so far, by turn and slot.

    A `tremble` is the share of each of its decisions that is spread over all legal orders.
    """

    def __init__(
        self,
        policy: SolvedPolicy,
        side: Side,
        forced: Mapping[tuple[int, int], Attempt],
        tremble: float = 0.0,
    ) -> None:
        self.engine, self.side = policy.game.engine, side
        self.positions, self.logs = Numbered(), Numbered(())
        self._policy, self._forced, self._tremble = policy, forced, tremble
        self._tactics = tactics_of(self.engine.scenario)
        self._edges: dict[tuple[int, Move], tuple[int, float, int, int]] = {}
        self._mixes: dict[Hashable, list[tuple[Move, float]]] = {}
        self._runs: dict[Hidden, Leg] = {}
        self._done: set[int] = set()  # positions after which the opponent does not move

    def hidden(self, position: Any, opponents_log: Log) -> Hidden:
        return self._numbered(position), self.logs[self._noticed(opponents_log)]

    def after(self, hidden: Hidden, move: Move) -> Leg:
        at, log = hidden
        if (edge := self._edges.get((at, move))) is None:
            before = self.positions.listed[at]
            position, payoff, seen = self.engine.rules.step(before, move)
            edge = self._edges[at, move] = (
                self._numbered(position),
                payoff if self.side is Side.RED else -payoff,
                self.logs[seen[self.side]],
                self.logs[self._noticed(seen[1 - self.side])],
            )
        at, payoff, own, other = edge
        later, onward = self.run((at, self.logs.joined(log, other) if other else log))
        if own:
            onward = {(self.logs.joined(own, seen), then): p for (seen, then), p in onward.items()}
        return Leg(payoff + later, onward)

    def run(self, hidden: Hidden) -> Leg:
        """The dice and the opponent play until the side is to move."""
        if (position := self.positions.listed[hidden[0]]) is None:
            return Leg(0.0, {})
        if hidden[0] in self._done:
            hidden = hidden[0], 0  # the opponent has made its last move, so its log is no matter
        if (mover := self.engine.mover(position)) is self.side:
            return Leg(0.0, {(0, hidden): 1.0})
        if hidden not in self._runs:
            payoff = 0.0
            onward: dict[tuple[int, Hidden], float] = defaultdict(float)
            by_chance = mover is None
            for move, p in (
                self.engine.chance_outcomes(position) if by_chance else self._mix(position, hidden)
            ):
                leg = self.after(hidden, move)
                payoff += p * leg.payoff
                for key, q in leg.onward.items():
                    onward[key] += p * q
            self._runs[hidden] = Leg(payoff, onward)
        return self._runs[hidden]

    def _mix(self, position: Any, hidden: Hidden) -> list[tuple[Move, float]]:
        opponent = self.side.opponent
        if (key := (hidden[1], self.engine.rules.own(position, opponent))) not in self._mixes:
            log = self.logs.listed[hidden[1]]
            view = self.engine.view(self.engine.state_at(position, (log, log)), opponent)
            forced = self._forced.get((position.turn, slot_of(position)))
            if forced and view.refusal(forced) is None:
                self._mixes[key] = [(forced, 1.0)]
            else:
                chances = self._policy.nearest(view, BEAM).tolist()
                weights = {
                    action: chances[action] * (chances[action] > NEGLIGIBLE) + self._tremble
                    for action in self.engine.legal_actions(position)
                }
                weights = {action: w for action, w in weights.items() if w} or {min(weights): 1.0}
                total = sum(weights.values())
                self._mixes[key] = [(view.orders[a], w / total) for a, w in weights.items()]
        return self._mixes[key]

    def _numbered(self, position: Any) -> int:
        """Positions that differ only in what can no longer matter share a number."""
        if self.engine.rules.mover(position) == OVER:
            return self.positions[None]
        essentials, moves_again = self._tactics.essentials(position, self.side)
        number = self.positions[essentials]
        if not moves_again:
            self._done.add(number)
        return number

    def _noticed(self, log: Log) -> Log:
        return tuple(event for event in log if self._tactics.is_news(event, self.side))
