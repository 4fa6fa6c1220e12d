"""What follows from a side's view of this game."""

from dataclasses import dataclass
from typing import NamedTuple

from ..core import Side, View
from ..core.events import Attempted, CardRolled, Ordered
from . import rules
from .events import Reported
from .orders import Order
from .position import Blue, Red
from .scenario import Settings


class Track(NamedTuple):
    """The latest look at one SENTINEL."""

    turn: int
    sensor: str
    contact: bool


class Approach(NamedTuple):
    turn: int
    sentinel: int


@dataclass(frozen=True, slots=True)
class ProximityView(View):
    scenario: Settings
    own: Blue | Red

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
                case Attempted(target=int(k)) | CardRolled(target=int(k)):
                    change = self.scenario.rolled_change(event)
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
