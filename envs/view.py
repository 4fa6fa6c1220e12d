"""A side's view: what it knows, and nothing else."""

from dataclasses import dataclass
from typing import NamedTuple

from . import effects, rules, turns
from .events import Attempted, CardRolled, Log, Ordered, Reported
from .facts import Ledger
from .orders import Attempt, Order, Side
from .position import Blue, Red
from .scenario import Scenario


class Track(NamedTuple):
    """The latest look at one SENTINEL."""

    turn: int
    sensor: str
    contact: bool


class Approach(NamedTuple):
    turn: int
    sentinel: int


@dataclass(frozen=True, slots=True)
class View:
    """All that a player, a policy or a model is given."""

    scenario: Scenario
    side: Side
    turn: int
    slot: int | None  # which order or vehicle is up; None when it is not this side's move
    over: bool
    own: Blue | Red
    log: Log
    ledger: Ledger = Ledger()  # noqa: RUF009 (it is immutable)

    @property
    def final_call(self) -> bool:
        return self.turn > self.scenario.turns

    @property
    def budget(self) -> int:
        """Blue's ISR or Red's fuel."""
        return self.own.budget

    @property
    def reports(self) -> list[Reported]:
        return [event for event in self.log if isinstance(event, Reported)]

    @property
    def tracks(self) -> dict[int, Track]:
        """Blue's latest news of each SENTINEL that it has searched around."""
        return {
            k: Track(report.turn, report.sensor, k in report.contacts)
            for report in self.reports
            for k in rules.searched(self.scenario, report)
        }

    @property
    def approaches(self) -> list[Approach]:
        """Approaches seen: Blue's contacts, which carry no range, or each time Red went close."""
        if self.side is Side.BLUE:
            return [Approach(r.turn, k) for r in self.reports for k in r.contacts]
        approaches, near = [], {}
        for event in self.log:
            match event:
                case Ordered(order=Order("shadow", int(k))):
                    near[event.slot] = k
                case Ordered(order=Order("close")):
                    approaches.append(Approach(event.turn, near[event.slot]))
                case Attempted(sentinel=int(k)) | CardRolled(sentinel=int(k)):
                    change = effects.rolled_change(self.scenario, event)
                    if change and change.kind == "move":
                        near[event.slot] = k
                        if change.to == "close":
                            approaches.append(Approach(event.turn, k))
        return approaches

    @property
    def in_sight(self) -> list[int]:
        return rules.in_sight(self.scenario, self.turn)

    @property
    def swept(self) -> list[int]:
        """The SENTINELs that a radar sweep would cover this turn."""
        return rules.swept(self.scenario, self.turn)

    @property
    def coming_passes(self) -> list[int]:
        return rules.coming_passes(self.scenario, self.turn)

    @property
    def orders(self) -> tuple[Order, ...]:
        """All of the side's standard orders and cards, by action number."""
        return self.scenario.orders(self.side)

    @property
    def legal_orders(self) -> list[Order]:
        return [order for order in self.orders if self.refusal(order) is None]

    def refusal(self, move: Order | Attempt) -> str | None:
        """Why the side may not make this move now, or None if it may."""
        if self.slot is None:
            return "The game is over." if self.over else f"It is not {self.side.label}'s move."
        if isinstance(move, Order) and move not in self.orders:
            return f"'{move}' is not one of {self.side.label}'s orders."
        return turns.refusal(self.scenario, self.turn, self.slot, self.own, move)
