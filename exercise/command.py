"""Who commands each asset of a side that a person shares with a partner, and whose order is next.

Red's orders of a turn belong to its vehicles. Blue's are shared: the person takes what they want
of them, and the partner gets those that are left.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pydantic import Field

from ..adjudicator import Proposal
from ..adjudicator.addressing import RADAR, orders_a_turn
from ..adjudicator.asset_names import radar_pattern, standard_vehicles
from ..adjudicator.mentions import standard_names
from ..adjudicator.text import clean
from ..envs import IllegalMoveError, InputError, Order, Scenario, Side, View
from ..envs.events import Ordered
from ..envs.files import Line, Section
from ..envs.rules import listed
from .notes import Note

WAIT = Order("wait")


class Command(Section):
    """The assets that the person in a seat commands, and the policy that takes the others."""

    assets: tuple[Line, ...] = Field(min_length=1, max_length=20)
    partner: str = Field(min_length=1)


class Directive(Note):
    """A line that does more than give the order in hand. It lasts until the side's turn ends."""

    entry = "directive"
    text: str
    kept: dict[int, str | None] = Field({})  # words for a slot, or None to leave it to the partner
    lent: tuple[str, ...] = ()  # Blue's assets that the partner may also use
    open: bool = False  # its exceptions are to be declared
    publish: bool = False  # and the private facts that they cite
    ecm: bool = False  # to be added to the orders that are still to be read


class Offer(Note):
    """A line as code read it, with no model: something to confirm, or why it comes to nothing."""

    entry = "offer"
    text: str
    lines: tuple[str, ...]  # what the player is shown
    order: Order | None = None
    directive: Directive | None = None
    needs: Order | None = None  # what it would be, once the player names a SENTINEL


class Said(NamedTuple):
    """Words for one order, and how they were meant."""

    text: str
    open: bool = False
    publish: bool = False
    ecm: bool = False


class Kept(NamedTuple):
    text: str | None  # None: the partner's. Empty: it was tried, so the person is asked
    open: bool = False
    publish: bool = False
    ecm: bool = False


def asset_names(scenario: Scenario, side: Side) -> tuple[str, ...]:
    if side is Side.RED:
        return scenario.red.vehicles
    return (*(f"SENTINEL-{k}" for k in scenario.sentinels), RADAR)


def spoken(assets: Iterable[str]) -> str:
    return listed(["the radar" if asset == RADAR else asset for asset in assets] or ["nothing"])


def blue_asset(order: Order) -> str | None:
    """None for an order that is the whole side's, such as an accusation."""
    if order.kind in ("optical", "evade"):
        return f"SENTINEL-{order.sentinel}"
    return RADAR if order.kind == "radar" else None


def read_assets(scenario: Scenario, lists: Iterable[str]) -> dict[Side, tuple[str, ...]]:
    """Each side's assets among names such as "nomad 8, S2 and the radar"."""
    every = [name for side in Side for name in asset_names(scenario, side)]
    found = set()
    for text in lists:
        for name in filter(None, map(str.strip, re.split(r"[,;]| and ", clean(text)))):
            spellings = [name, standard_names(name)]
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
    by_side = {side: tuple(a for a in asset_names(scenario, side) if a in found) for side in Side}
    return {side: assets for side, assets in by_side.items() if assets}


def check_commands(scenario: Scenario, commands: Mapping[Side, Command]) -> None:
    for side, command in commands.items():
        every = asset_names(scenario, side)
        if strange := [asset for asset in command.assets if asset not in every]:
            raise InputError(
                f"{side.label} has no asset called {strange[0]!r:.60}. It has {listed(every)}."
            )


class Chain:
    """The chain of command, with what the side to move has directed for the rest of its turn."""

    def __init__(self) -> None:
        self.commands: dict[Side, Command] = {}
        self.kept: dict[int, Kept] = {}
        self.lent: frozenset[str] = frozenset()

    def own(self, view: View) -> tuple[str, ...]:
        """The person's assets."""
        command, every = self.commands.get(view.side), asset_names(view.scenario, view.side)
        return tuple(asset for asset in every if not command or asset in command.assets)

    def partners(self, view: View) -> tuple[str, ...]:
        """The partner's assets, with any lent for the turn."""
        own, lent = self.own(view), self.lent if view.slot is not None else ()
        return tuple(a for a in asset_names(view.scenario, view.side) if a not in own or a in lent)

    def partner_is_up(self, view: View) -> bool:
        if view.side not in self.commands or view.slot is None or view.final_call:
            return False
        if view.slot in self.kept:
            return self.kept[view.slot].text is None
        partners = self.partners(view)
        if view.side is Side.RED:
            return view.scenario.red.vehicles[view.slot] in partners
        given = (e.order for e in view.log if isinstance(e, Ordered) and e.turn == view.turn)
        idle = set(self.own(view)) - {*partners, *map(blue_asset, given)}
        return bool(partners) and not idle

    def due(self, view: View) -> Kept | None:
        """Words that the person has already given for the order in hand."""
        kept = None if view.slot is None else self.kept.get(view.slot)
        return kept if kept and kept.text else None

    def partners_orders(self, view: View) -> list[Order]:
        """Never an accusation, or a card of Blue's: those are the person's to decide."""
        if view.side is Side.RED:
            return view.legal_orders
        partners = self.partners(view)
        return [o for o in view.legal_orders if o == WAIT or blue_asset(o) in partners]

    def refusal(self, view: View, order: Order) -> str | None:
        """Why the person may not give an order, whatever the rules say."""
        asset = blue_asset(order) if view.side is Side.BLUE else None
        return self.not_theirs(view, asset) if asset else None

    def not_theirs(self, view: View, asset: str) -> str | None:
        if asset in (own := self.own(view)):
            return None
        return f"Your partner commands {spoken([asset])}. You command {spoken(own)}."

    def confined(self, view: View, proposal: Proposal) -> Proposal:
        reading = proposal.reading
        refusal = reading.order and self.refusal(view, Order(reading.order, reading.target))
        return proposal.refused(refusal) if refusal else proposal

    def standing_aside(self, view: View, order: Order | None) -> Directive | None:
        """When the person's Blue assets wait, that spends none of the partner's orders."""
        if order != WAIT or view.final_call or not self.partners(view):
            return None
        return Directive(text=str(WAIT), kept=dict.fromkeys(self.free_slots(view)))

    def free_slots(self, view: View) -> list[int]:
        """The order in hand, and the later ones of the turn for which nothing is kept."""
        assert view.slot is not None
        later = range(view.slot + 1, orders_a_turn(view.scenario, view.side))
        return [view.slot, *(slot for slot in later if slot not in self.kept)]

    def check_persons_move(self, view: View) -> None:
        if self.partner_is_up(view):
            raise IllegalMoveError(f"This order is for {view.side.label}'s partner to give.")

    # What the record's entries do

    def direct(self, view: View, directive: Directive) -> None:
        slots = range(view.slot or 0, orders_a_turn(view.scenario, view.side))
        hands_over = directive.lent or None in directive.kept.values()
        if not set(directive.kept) <= set(slots) or (hands_over and view.side not in self.commands):
            raise ValueError("a directive that the side could not have given")
        meant = directive.open, directive.publish, directive.ecm
        self.kept |= {slot: Kept(text, *meant) for slot, text in directive.kept.items()}
        self.lent |= set(directive.lent)

    def take_up(self, slot: int) -> None:
        """Kept words get one try."""
        if slot in self.kept and self.kept[slot].text:
            self.kept[slot] = self.kept[slot]._replace(text="")

    def end_turn(self) -> None:
        self.kept, self.lent = {}, frozenset()
