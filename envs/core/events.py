"""Events: the only things that a side ever learns. Its log of them is its information set."""

from dataclasses import dataclass
from typing import Protocol

from .moves import Order
from .sides import Side


class Event(Protocol):
    """Immutable, and told from every other by its text. Turn 0 is before the story begins."""

    @property
    def turn(self) -> int: ...

    def __hash__(self) -> int: ...


Log = tuple[Event, ...]


@dataclass(frozen=True, slots=True)
class News:
    """Something that a side is told in so many words."""

    turn: int
    text: str

    def __str__(self) -> str:
        return f"t{self.turn} {self.text}"


@dataclass(frozen=True, slots=True)
class Ordered:
    """The side gave a standard order, or played a card."""

    turn: int
    slot: int
    order: Order

    def __str__(self) -> str:
        return f"t{self.turn} {self.order}"


@dataclass(frozen=True, slots=True)
class Attempted:
    """An exception was rolled. The opponent sees this only if it was open."""

    turn: int
    slot: int
    side: Side
    effect: str
    target: int | None
    open: bool
    succeeded: bool

    def __str__(self) -> str:
        return (
            f"t{self.turn}.{self.slot} {self.side.key} {self.effect} {self.target or '-'} "
            f"{'open' if self.open else 'secret'} {'succeeded' if self.succeeded else 'fell short'}"
        )


@dataclass(frozen=True, slots=True)
class CardRolled:
    """A card was rolled. The opponent sees this only if the card is open."""

    turn: int
    slot: int
    side: Side
    card: str
    target: int | None
    succeeded: bool

    def __str__(self) -> str:
        return (
            f"t{self.turn}.{self.slot} {self.side.key} card {self.card} {self.target or '-'} "
            f"{'succeeded' if self.succeeded else 'fell short'}"
        )
