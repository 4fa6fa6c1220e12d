"""Who commands each asset of a side that a person shares with a partner, and who is next."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from pydantic import Field

from ..adjudicator import Proposal
from ..envs.core import IllegalMoveError, InputError, Order, Scenario, Side, View
from ..envs.core.wording import listed
from ..envs.files import Line, Section
from .record.notes import Note


class Command(Section):
    """The assets that the person in a seat commands, and the policy that takes the others."""

    assets: tuple[Line, ...] = Field(min_length=1, max_length=20)
    partner: str = Field(min_length=1)


class Directive(Note):
    """A line that does more than give the order in hand. It lasts until the side's turn ends."""

    entry = "directive"
    text: str
    kept: dict[int, str | None] = Field({})  # words for a slot, or None to leave it to the partner
    lent: tuple[str, ...] = ()  # assets that the partner may also use
    open: bool = False  # its exceptions are to be declared
    publish: bool = False  # and the private facts that they cite
    manner: str = ""  # to be added to the orders that are still to be read


class Offer(Note):
    """A line as code read it, with no model: something to confirm, or why it comes to nothing."""

    entry = "offer"
    text: str
    lines: tuple[str, ...]  # what the player is shown
    order: Order | None = None
    directive: Directive | None = None
    needs: Order | None = None  # what it would be, once the player names a target


class Said(NamedTuple):
    """Words for one order, and how they were meant."""

    text: str
    open: bool = False
    publish: bool = False
    manner: str = ""


class Kept(NamedTuple):
    text: str | None  # None: the partner's. Empty: it was tried, so the person is asked
    open: bool = False
    publish: bool = False
    manner: str = ""


class Chain:
    """The chain of command, with what the side to move has directed for the rest of its turn.

    Here a side is one whole. A game whose sides have several assets subclasses it.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.commands: dict[Side, Command] = {}
        self.kept: dict[int, Kept] = {}
        self.lent: frozenset[str] = frozenset()

    def assets(self, side: Side) -> tuple[str, ...]:
        return ()

    def read_assets(self, lists: Iterable[str]) -> dict[Side, tuple[str, ...]]:
        """Each side's assets among some names as they were typed."""
        raise InputError(f"In {self.scenario.name} a side cannot be shared with a partner.")

    def spoken(self, assets: Iterable[str]) -> str:
        return listed([*assets] or ["nothing"])

    def check(self, commands: Mapping[Side, Command]) -> None:
        for side, command in commands.items():
            if not (every := self.assets(side)):
                self.read_assets(command.assets)
            if strange := [asset for asset in command.assets if asset not in every]:
                label = self.scenario.label(side)
                raise InputError(
                    f"{label} has no asset called {strange[0]!r:.60}. It has {listed(every)}."
                )

    def partner_is_up(self, view: View) -> bool:
        return False

    def partners_orders(self, view: View) -> list[Order]:
        return []

    def refusal(self, view: View, order: Order) -> str | None:
        """Why the person may not give an order, whatever the rules say."""
        return None

    def standing_aside(self, view: View, order: Order | None) -> Directive | None:
        """The directive that an order comes to, if it only leaves the turn to the partner."""
        return None

    def located(self, view: View, line: str) -> str:
        """A line with each asset that it describes called by its name."""
        return line

    def read_directive(self, view: View, line: str, open: bool = False) -> Directive | None:
        """None for a line that is only the order in hand. A faulty one raises IllegalMoveError."""
        return None

    def unit(self, view: View, slot: int) -> str | None:
        """The asset that takes one of the turn's orders, if each has its own."""
        return self.scenario.unit_up(replace(view, slot=slot))

    def own(self, view: View) -> tuple[str, ...]:
        """The person's assets."""
        command, every = self.commands.get(view.side), self.assets(view.side)
        return tuple(asset for asset in every if not command or asset in command.assets)

    def partners(self, view: View) -> tuple[str, ...]:
        """The partner's assets, with any lent for the turn."""
        own, lent = self.own(view), self.lent if view.slot is not None else ()
        return tuple(a for a in self.assets(view.side) if a not in own or a in lent)

    def due(self, view: View) -> Kept | None:
        """Words that the person has already given for the order in hand."""
        kept = None if view.slot is None else self.kept.get(view.slot)
        return kept if kept and kept.text else None

    def not_theirs(self, view: View, asset: str) -> str | None:
        if asset in (own := self.own(view)):
            return None
        return f"Your partner commands {self.spoken([asset])}. You command {self.spoken(own)}."

    def confined(self, view: View, proposal: Proposal) -> Proposal:
        reading = proposal.reading
        refusal = reading.order and self.refusal(view, Order(reading.order, reading.target))
        return proposal.refused(refusal) if refusal else proposal

    def free_slots(self, view: View) -> list[int]:
        """The order in hand, and the later ones of the turn for which nothing is kept."""
        assert view.slot is not None
        later = range(view.slot + 1, view.scenario.orders_this_turn(view))
        return [view.slot, *(slot for slot in later if slot not in self.kept)]

    def check_persons_move(self, view: View) -> None:
        if self.partner_is_up(view):
            raise IllegalMoveError(f"This order is for {view.label}'s partner to give.")

    # What the record's entries do

    def direct(self, view: View, directive: Directive) -> None:
        slots = range(view.slot or 0, view.scenario.orders_a_turn(view.side))
        hands_over = directive.lent or None in directive.kept.values()
        if not set(directive.kept) <= set(slots) or (hands_over and view.side not in self.commands):
            raise ValueError("a directive that the side could not have given")
        meant = directive.open, directive.publish, directive.manner
        self.kept |= {slot: Kept(text, *meant) for slot, text in directive.kept.items()}
        self.lent |= set(directive.lent)

    def take_up(self, slot: int) -> None:
        """Kept words get one try."""
        if slot in self.kept and self.kept[slot].text:
            self.kept[slot] = self.kept[slot]._replace(text="")

    def end_turn(self) -> None:
        self.kept, self.lent = {}, frozenset()
