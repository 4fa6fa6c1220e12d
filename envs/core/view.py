"""A side's view: what it knows, and nothing else."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from .events import Attempted, Log
from .facts import Ledger
from .moves import Attempt, Order
from .sides import Side

if TYPE_CHECKING:
    from .scenario import Scenario


class Present(NamedTuple):
    """A decision without its past. Which orders are legal depends on this alone."""

    side: Side
    turn: int
    slot: int  # which of the side's decisions of the turn, from 0
    own: Any


@dataclass(frozen=True, slots=True)
class View:
    """All that a player, a policy or a model is given."""

    scenario: "Scenario"
    side: Side
    turn: int
    slot: int | None  # None when it is not this side's move
    over: bool
    own: Any  # the part of the position that the side knows
    log: Log
    ledger: Ledger = Ledger()  # noqa: RUF009 (it is immutable)

    @property
    def label(self) -> str:
        """What the side is called."""
        return self.scenario.label(self.side)

    @property
    def final_call(self) -> bool:
        """Whether this decision comes after the last turn."""
        return self.turn > self.scenario.turns

    @property
    def budget(self) -> int:
        """What the side has left to pay for exceptions."""
        return self.scenario.budget(self.own)

    @property
    def orders(self) -> tuple[Order, ...]:
        """All of the side's orders, by action number."""
        return tuple(self.scenario.orders(self.side))

    @property
    def legal_orders(self) -> list[Order]:
        return [order for order in self.orders if self.refusal(order) is None]

    def tries_left(self, effect: str) -> int:
        tried = (e.effect for e in self.log if isinstance(e, Attempted) and e.side is self.side)
        return self.scenario.effects[effect].cap - list(tried).count(effect)

    def refusal(self, move: Order | Attempt) -> str | None:
        """Why the side may not make this move now, or None if it may."""
        if self.slot is None:
            return "The game is over." if self.over else f"It is not {self.label}'s move."
        if isinstance(move, Attempt):
            if not 0 <= move.chance <= 1:
                return f"A chance lies between 0 and 1, not at {move.chance}."
            if move.stake:
                return self.scenario.stake_refusal(self, move.stake)
            if move.effect not in self.scenario.effects_of(self.side):
                return f"{self.label} has no effect called {move.effect!r}."
            return self.scenario.exception_refusal(self, move)
        if move not in (orders := self.orders):
            return f"'{move}' is not one of {self.label}'s orders."
        present = Present(self.side, self.turn, self.slot, self.own)
        return self.scenario.refusal(present, orders[orders.index(move)])
