"""A position: all that the future of a game depends on, and nothing of its past."""

from enum import IntEnum
from typing import NamedTuple

from ..core import Attempt, Side
from .changes import Degrade, ExtraLook, FalseContact, Harden


class Range(IntEnum):
    LURKING = 0
    SHADOWING = 1
    CLOSE = 2


class Place(NamedTuple):
    range: Range
    sentinel: int | None = None

    def __str__(self) -> str:
        return ("lurking", "shadowing SENTINEL-{}", "close to SENTINEL-{}")[self.range].format(
            self.sentinel
        )


LURKING = Place(Range.LURKING)


class Look(NamedTuple):
    """A search that Blue has ordered this turn."""

    slot: int
    sensor: str  # "optical", "radar", or the name of the effect that bought it
    sentinel: int | None = None  # None: a sweep
    extra: ExtraLook | None = None


class Blue(NamedTuple):
    """Blue's part of the position. Blue knows all of it."""

    isr: int
    burns: int
    looks: tuple[Look, ...] = ()
    evading: tuple[int, ...] = ()  # SENTINELs that burn this turn
    tried: tuple[str, ...] = ()  # effects, once for each try
    played: tuple[str, ...] = ()  # cards, once for each use

    @property
    def budget(self) -> int:
        return self.isr


class Red(NamedTuple):
    """Red's part of the position. Red knows all of it."""

    fuel: int
    places: tuple[Place, ...]  # one for each vehicle
    target: int | None = None
    cued: bool = False  # the radar is on this turn
    thrown: tuple[int, ...] = ()  # vehicles thrown back this turn
    jamming: tuple[int, ...] = ()  # SENTINELs at which a vehicle has ECM on this turn
    tried: tuple[str, ...] = ()
    played: tuple[str, ...] = ()

    @property
    def budget(self) -> int:
        return self.fuel


class Condition(NamedTuple):
    """A lasting change to Blue's sensors, made by an exception."""

    change: Degrade | Harden | FalseContact
    sentinel: int | None
    last_turn: int


class DueReport(NamedTuple):
    """A look from the turn just ended, waiting for its roll."""

    look: Look
    chances: tuple[float, ...]  # of a contact at each SENTINEL


class Phase(IntEnum):
    DRAW = 0  # chance: Red's target
    BLUE = 1
    RED = 2
    ROLL = 3  # chance: an exception's or a card's success
    REPORT = 4  # chance: what a look found
    OVER = 5


class Position(NamedTuple):
    turn: int  # from 1; one past the last turn is Blue's final call
    phase: Phase
    slot: int  # which of Blue's orders this turn, or which of Red's vehicles, from 0
    blue: Blue
    red: Red
    conditions: tuple[Condition, ...] = ()
    attempt: Attempt | None = None
    reports: tuple[DueReport, ...] = ()
    card: str | None = None  # the card that `attempt` stands for, if it is no exception

    def own(self, side: Side) -> Blue | Red:
        """The part that a side knows."""
        return self.red if side else self.blue
