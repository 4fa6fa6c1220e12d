"""A side's view as a tensor."""

from collections.abc import Iterable
from typing import Any

from ..core import Engine, Side
from ..core.events import Event, Ordered
from ..tensors import Cell, Layout
from .board import ATTACKER, BANDS, KINDS, NEUTRAL, READINGS, Raid, Site
from .doctrine import belief
from .events import FATES, Fate, FuelSeen, Sighted


class DroneLayout(Layout):
    """An exception, and whatever only an exception shows, mark their turn in `unforeseen`."""

    def __init__(self, engine: Engine, site: Site) -> None:
        self._site, places, tracks = site, 2 * site.lanes, site.lanes * (site.turns - 1)
        present = {
            "fuel": (site.effectors,),
            "in_hand": (places,),
            "sectors": (places, site.sectors),
            "beliefs": (places, len(KINDS) - 1),
            "drones": (1,),
            "bands": (site.sectors, len(BANDS)),
        }
        past = {
            "orders": (site.turns, places, engine.num_actions),
            "arrivals": (tracks, site.sectors),
            "readings": (tracks, 2, len(READINGS) - 1),
            "fates": (tracks, 2, len(FATES)),
            "fuel_seen": (site.turns, site.sectors, len(BANDS)),
            "unforeseen": (site.turns,),
        }
        super().__init__(engine, present, past)

    def own_cells(self, side: Side, own: Any) -> Iterable[Cell]:
        site = self._site
        if own.at >= 0:
            yield "in_hand", (own.at,), 1
        if isinstance(own, Raid):
            yield "drones", (0,), own.left / site.raid
            yield from (("bands", each, 1) for each in enumerate(own.bands))
            return
        yield from (("fuel", (k,), fuel / site.tank[k]) for k, fuel in enumerate(own.fuel))
        for at in (at for at, reading in enumerate(own.first) if reading):
            yield "sectors", (at, own.sector[at]), 1
            for kind in range(ATTACKER, NEUTRAL + 1):
                yield "beliefs", (at, kind - 1), belief(site, own, at, kind)

    def event_cells(self, side: Side, event: Event) -> Iterable[Cell]:
        turn = event.turn - 1
        if isinstance(event, Ordered):
            return [("orders", (turn, event.slot, self._engine.orders[side].index(event.order)), 1)]
        if isinstance(event, Sighted):
            reading = event.track - 1, int(event.inner), event.reading - 1
            return [("arrivals", (event.track - 1, event.sector), 1), ("readings", reading, 1)]
        if isinstance(event, Fate):
            return [("fates", (event.track - 1, int(event.inner), event.fate), 1)]
        if isinstance(event, FuelSeen):
            return [("fuel_seen", (turn, *each), 1) for each in enumerate(event.bands)]
        return [("unforeseen", (turn,), 1)]
