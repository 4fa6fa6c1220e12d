"""What a side can do: give an order, or attempt an exception."""

from typing import NamedTuple

from .stakes import Stake


class Order(NamedTuple):
    """One of a side's numbered actions. Its text, such as `patrol 2`, is what a player types."""

    kind: str
    target: int | None = None  # a place in the scenario's `targets`, from 1
    manner: str = ""  # a word for a variation on the order, such as `quietly`

    def __str__(self) -> str:
        return " ".join(str(part) for part in self if part)


class Attempt(NamedTuple):
    """An exception as it was ruled: one effect from the catalogue, and its chance of success.

    In a game with no catalogue, the `stake` says what a success does.
    """

    effect: str
    target: int | None
    chance: float
    open: bool = False
    stake: Stake | None = None

    def __str__(self) -> str:
        number = f" {self.target}" if self.target else ""
        return f"{self.effect}{number} p={self.chance}{' open' if self.open else ''}"


Move = Order | Attempt | int  # at a chance node, a move is the number of an outcome


class IllegalMoveError(ValueError):
    """The rules forbid this move here. The message uses only what the mover knows."""
