"""Sharing a side by asset.

Red's orders of a turn belong to its vehicles. Blue's are shared: the person takes what they want
of them, and the partner gets those that are left.
"""

import re
from collections.abc import Iterable
from typing import Any

from ...adjudicator.proximity.addressing import RADAR
from ...adjudicator.proximity.asset_names import radar_pattern, standard_vehicles
from ...adjudicator.proximity.reader import ProximityReader
from ...adjudicator.proximity.references import located
from ...adjudicator.reading.text import clean
from ...envs.core import Order, Side, View
from ...envs.core.events import Ordered
from ...envs.core.wording import listed
from ...envs.files import InputError
from ...envs.proximity.scenario import Settings
from ..command import Chain, Directive
from .directives import WAIT, read_directive


class ProximityChain(Chain):
    scenario: Settings

    def __init__(self, scenario: Settings) -> None:
        super().__init__(scenario)
        self.reader = ProximityReader(scenario)

    def assets(self, side: Side) -> tuple[str, ...]:
        return self.scenario.red.vehicles if side is Side.RED else (*self.scenario.targets, RADAR)

    def spoken(self, assets: Iterable[str]) -> str:
        return super().spoken("the radar" if asset == RADAR else asset for asset in assets)

    def blue_asset(self, order: Order) -> str | None:
        """None for an order that is the whole side's, such as an accusation."""
        if order.kind in ("optical", "evade") and order.target:
            return self.scenario.target_name(order.target)
        return RADAR if order.kind == "radar" else None

    def read_assets(self, lists: Iterable[str]) -> dict[Side, tuple[str, ...]]:
        """Each side's assets among names such as "nomad 8, S2 and the radar"."""
        scenario = self.scenario
        every = [name for side in Side for name in self.assets(side)]
        found = set()
        for text in lists:
            for name in filter(None, map(str.strip, re.split(r"[,;]| and ", clean(text)))):
                spellings = [name, self.reader.shown(self.reader.spelled(name))]
                spellings += [standard_vehicles(scenario, Side.BLUE, name)]
                if re.fullmatch(radar_pattern(scenario), name, re.IGNORECASE | re.VERBOSE):
                    spellings.append(RADAR)
                known = [a for s in spellings for a in every if a.casefold() == s.casefold()]
                if not known:
                    raise InputError(
                        f"{scenario.name} has no asset called {name!r:.60}. It has {listed(every)}."
                    )
                found.add(known[0])
        if not found:
            raise InputError(f"Name at least one asset to command. They are {listed(every)}.")
        by_side = {side: tuple(a for a in self.assets(side) if a in found) for side in Side}
        return {side: assets for side, assets in by_side.items() if assets}

    def partner_is_up(self, view: View) -> bool:
        if view.side not in self.commands or view.slot is None or view.final_call:
            return False
        if view.slot in self.kept:
            return self.kept[view.slot].text is None
        partners = self.partners(view)
        if view.side is Side.RED:
            return self.scenario.red.vehicles[view.slot] in partners
        given = (e.order for e in view.log if isinstance(e, Ordered) and e.turn == view.turn)
        idle = set(self.own(view)) - {*partners, *map(self.blue_asset, given)}
        return bool(partners) and not idle

    def partners_orders(self, view: View) -> list[Order]:
        """Never an accusation, or a card of Blue's: those are the person's to decide."""
        if view.side is Side.RED:
            return view.legal_orders
        partners = self.partners(view)
        return [o for o in view.legal_orders if o == WAIT or self.blue_asset(o) in partners]

    def refusal(self, view: View, order: Order) -> str | None:
        asset = self.blue_asset(order) if view.side is Side.BLUE else None
        return self.not_theirs(view, asset) if asset else None

    def standing_aside(self, view: View, order: Order | None) -> Directive | None:
        """When the person's Blue assets wait, that spends none of the partner's orders."""
        if order != WAIT or view.final_call or not self.partners(view):
            return None
        return Directive(text=str(WAIT), kept=dict.fromkeys(self.free_slots(view)))

    def located(self, view: Any, line: str) -> str:
        standard = self.reader.standard(line)
        with self.reader.under_its_names():
            named = located(view, standard)
        return line if named == standard else self.reader.shown(named)

    def read_directive(self, view: Any, line: str, open: bool = False) -> Directive | None:
        with self.reader.under_its_names():
            found = read_directive(self, view, self.reader.standard(line), open)
        if found is None:
            return None
        return found.model_copy(update={"kept": self.scenario.names.shown(found.kept)})
