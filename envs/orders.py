"""The two sides, what they can do, and how their orders are numbered."""

from enum import IntEnum
from functools import cache
from typing import Literal, NamedTuple, get_args

OrderKind = Literal[
    "wait", "optical", "radar", "evade", "accuse", "hold", "shadow", "close", "withdraw"
]
STANDARD_KINDS = frozenset(get_args(OrderKind))


class Side(IntEnum):
    """A side. Its number is its OpenSpiel player."""

    BLUE = 0
    RED = 1

    @property
    def key(self) -> str:
        """The name in files and in PettingZoo: `blue` or `red`."""
        return ("blue", "red")[self]

    @property
    def label(self) -> str:
        return self.name.title()

    @property
    def opponent(self) -> "Side":
        return Side(1 - self)

    @property
    def currency(self) -> str:
        return "ISR" if self is Side.BLUE else "fuel"


class Order(NamedTuple):
    """A standard order, or a card. SENTINELs are numbered from 1."""

    kind: str  # an OrderKind, or the name of one of the scenario's cards
    sentinel: int | None = None
    ecm: bool = False

    @property
    def is_card(self) -> bool:
        return self.kind not in STANDARD_KINDS

    def __str__(self) -> str:
        number = f" {self.sentinel}" if self.sentinel else ""
        return f"{self.kind}{number}{' ecm' if self.ecm else ''}"


class Attempt(NamedTuple):
    """An exception as it was ruled: one effect from the catalogue, and its chance of success."""

    effect: str
    sentinel: int | None
    chance: float
    open: bool = False

    def __str__(self) -> str:
        number = f" {self.sentinel}" if self.sentinel else ""
        return f"{self.effect}{number} p={self.chance}{' open' if self.open else ''}"


class IllegalMoveError(ValueError):
    """The rules forbid this move here. The message uses only what the mover knows."""


@cache
def numbered_orders(side: Side, sentinels: int) -> tuple[Order, ...]:
    """All of a side's standard orders. An order's index is its action number."""
    numbers = range(1, sentinels + 1)
    if side is Side.BLUE:
        return (
            Order("wait"),
            *(Order("optical", k) for k in numbers),
            Order("radar"),
            *(Order("evade", k) for k in numbers),
            *(Order("accuse", k) for k in numbers),
        )
    plain = (
        Order("hold"),
        *(Order("shadow", k) for k in numbers),
        Order("close"),
        Order("withdraw"),
    )
    return (*plain, *(order._replace(ecm=True) for order in plain))
