"""Dice keyed by seed, turn, side and purpose, so that no roll shifts another."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from .sides import Side


class Roll(NamedTuple):
    purpose: str
    value: float  # uniform on [0, 1)
    outcome: int


def uniform(seed: int, turn: int, side: Side, purpose: str) -> float:
    """A number in [0, 1) that depends on these four alone, on any machine."""
    digest = blake2b(f"{seed}/{turn}/{side.key}/{purpose}".encode(), digest_size=8).digest()
    return (int.from_bytes(digest) >> 11) / 2**53


def pick(outcomes: Iterable[tuple[int, float]], value: float) -> int:
    """The outcome on which a uniform `value` falls. One with no chance is never picked."""
    picked = None
    for outcome, p in outcomes:
        if p > 0:
            picked, value = outcome, value - p
            if value < 0:
                break
    if picked is None:
        raise ValueError("No outcome has a chance above zero.")
    return picked
