"""The game as one side meets it, against an opponent who keeps to the equilibrium.

The opponent takes no notice of the side's exceptions. It drops any order that they have made
illegal, and meets a report that the equilibrium never gave as it would the most similar one.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from ..agents.solver.policy import SolvedPolicy
from ..envs import Attempt, Side, State, turns
from ..envs.events import Attempted, Drained, Log
from ..envs.position import Blue, Phase, Position, Red

NEGLIGIBLE = 2e-3  # the chance of an order that is not worth following
BEAM = 2  # of the search for the most similar decision
_ENDED = Position(0, Phase.OVER, 0, Blue(0, 0), Red(0, ()))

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
        # A drain is news to the equilibrium only where one of the side's cards could have made it.
        cards = map(self.engine.scenario.card, self.engine.scenario.cards)
        self._drains_expected = any(
            change.kind == "drain" and card.effect.mover is side
            for card in cards
            for change in card.effect.changes
        )
        self._edges: dict[tuple[int, turns.Move], tuple[int, float, int, int]] = {}
        self._mixes: dict[Hashable, list[tuple[turns.Move, float]]] = {}
        self._runs: dict[Hidden, Leg] = {}

    def hidden(self, position: Position, opponents_log: Log) -> Hidden:
        return self._numbered(position), self.logs[self._noticed(opponents_log)]

    def after(self, hidden: Hidden, move: turns.Move) -> Leg:
        at, log = hidden
        if (edge := self._edges.get((at, move))) is None:
            before = self.positions.listed[at]
            position, payoff, seen = turns.advance(self.engine.scenario, before, move)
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
        position: Position = self.positions.listed[hidden[0]]
        if self.side is Side.BLUE and position.turn > self.engine.scenario.turns:
            hidden = hidden[0], 0  # Red has made its last move, so what it knew no longer matters
        if position.phase is Phase.OVER:
            return Leg(0.0, {})
        if (mover := turns.mover(position)) is self.side:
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

    def _mix(self, position: Position, hidden: Hidden) -> list[tuple[turns.Move, float]]:
        opponent = self.side.opponent
        if (key := (hidden[1], position.own(opponent))) not in self._mixes:
            log = self.logs.listed[hidden[1]]
            view = self.engine.view(State(position, logs=(log, log)), opponent)
            forced = self._forced.get((position.turn, position.slot))
            if forced and view.refusal(forced) is None:
                self._mixes[key] = [(forced, 1.0)]
            else:
                chances = self._policy.nearest(view, BEAM).tolist()
                weights = {
                    action: chances[action] * (chances[action] > NEGLIGIBLE) + self._tremble
                    for action in self.engine.legal_actions(position)
                }
                weights = {action: w for action, w in weights.items() if w} or {0: 1.0}
                total = sum(weights.values())
                self._mixes[key] = [(view.orders[a], w / total) for a, w in weights.items()]
        return self._mixes[key]

    def _numbered(self, position: Position) -> int:
        """Positions that differ only in what can no longer matter share a number."""
        if position.phase is Phase.OVER:
            return self.positions[_ENDED]
        blue, red = position.blue, position.red
        if position.turn > self.engine.scenario.turns and self.side is Side.BLUE:
            # At the final call, only Red's places count.
            position = position._replace(blue=_ENDED.blue, red=Red(0, red.places), conditions=())
        elif blue.tried or red.tried:
            position = position._replace(blue=blue._replace(tried=()), red=red._replace(tried=()))
        return self.positions[position]

    def _noticed(self, log: Log) -> Log:
        return tuple(
            event
            for event in log
            if (self._drains_expected or not isinstance(event, Drained))
            and not (isinstance(event, Attempted) and event.side is self.side)
        )
