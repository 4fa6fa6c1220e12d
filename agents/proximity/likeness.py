"""How like a side's own history a solved one is, in contacts and in Red's places."""

from dataclasses import replace

from ...envs.core import View
from ...envs.core.events import Attempted, CardRolled, Log, Ordered
from ...envs.proximity import effects, rules
from ...envs.proximity.changes import Move
from ...envs.proximity.events import Cued, Reported
from ...envs.proximity.names import Words
from ...envs.proximity.position import LURKING, Place, Red
from ..policies.tactics import Likeness
from ..solver.locating import OTHER_NEWS
from ..solver.sequences import START

LOST_CONTACT, OTHER_PLACE, OTHER_RANGE = 2.0, 6.0, 4.0


class ProximityLikeness(Likeness):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._places = view.own.places if isinstance(view.own, Red) else ()
        self.start = (LURKING,) * len(self._places)

    def wording(self, events: Log) -> tuple[set[str], list[tuple[set[str], float]]]:
        fitting, needed = set(map(str, events)), []
        for event in events:
            if isinstance(event, Reported):
                ways = {
                    str(replace(event, sensor=sensor, contacts=contacts))
                    for sensor in ("optical", "radar")
                    for contacts in {event.contacts, *((k,) for k in event.contacts)}
                }
                fitting |= ways
                needed += [(ways, LOST_CONTACT)] * bool(event.contacts)
            elif isinstance(event, CardRolled):
                needed.append(({str(event)}, OTHER_NEWS))
        return fitting, needed

    def moved(
        self, events: Log, places: tuple[Place, ...], move: int, roll: Words
    ) -> tuple[Place, ...]:
        """`roll` is what the solved history says of a card's roll, if the move is a card."""
        view, after = self.view, list(places)
        if places and move != START:
            own = events[0]
            assert isinstance(own, Ordered | Attempted)
            order = view.orders[move]
            after[own.slot] = rules.destination(places[own.slot], order)
            if roll:
                won = CardRolled(own.turn, own.slot, view.side, order.kind, order.target, True)
                rolled = replace(won, succeeded=roll == (str(won),))
                if isinstance(change := view.scenario.rolled_change(rolled), Move):
                    after[own.slot] = effects.place_of(change, order.target)
        for event in events:
            for vehicle in event.thrown if isinstance(event, Cued) else ():
                after[vehicle] = LURKING
        return tuple(after)

    def distance(self, places: tuple[Place, ...]) -> float:
        return sum(
            OTHER_PLACE * (a.sentinel != b.sentinel) + OTHER_RANGE * abs(a.range - b.range)
            for a, b in zip(places, self._places, strict=True)
        )
