"""The sides' orders, and how they are numbered."""

from functools import cache
from typing import Literal, Self, get_args

from ..core import Side, moves

OrderKind = Literal[
    "wait", "optical", "radar", "evade", "accuse", "hold", "shadow", "close", "withdraw"
]
STANDARD_KINDS = frozenset(get_args(OrderKind))


CURRENCIES = ("ISR", "fuel")  # by side
ECM = "ecm"  # an order's manner


class Order(moves.Order):
    """A standard order, or a card. SENTINELs are numbered from 1."""

    __slots__ = ()
    sentinel = moves.Order.target

    def __new__(cls, kind: str, sentinel: int | None = None, ecm: bool | str = False) -> Self:
        return tuple.__new__(cls, (kind, sentinel, ECM if ecm else ""))

    @property
    def ecm(self) -> bool:
        return bool(self.manner)

    @property
    def is_card(self) -> bool:
        return self.kind not in STANDARD_KINDS

    def __repr__(self) -> str:
        return f"Order(kind={self.kind!r}, sentinel={self.target}, ecm={self.ecm})"


class Attempt(moves.Attempt):
    """An exception, with the SENTINEL at which it is aimed."""

    __slots__ = ()
    sentinel = moves.Attempt.target

    def __new__(
        cls,
        effect: str,
        sentinel: int | None,
        chance: float,
        open: bool = False,
        stake: None = None,
    ) -> Self:
        return tuple.__new__(cls, (effect, sentinel, chance, open, stake))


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
    return (*plain, *(order._replace(manner=ECM) for order in plain))
