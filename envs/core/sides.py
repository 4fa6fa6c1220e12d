"""The sides of a game."""

from enum import IntEnum
from functools import cache, cached_property
from typing import Any


class Side(IntEnum):
    """A side. Its number is its OpenSpiel player. Two sides are always Blue and Red."""

    BLUE = 0
    RED = 1

    _all: tuple["Side", ...]

    @staticmethod
    def several(*keys: str) -> tuple["Side", ...]:
        """The sides of a game that has more than two."""
        return _several(keys)

    @cached_property
    def key(self) -> str:
        """The name in files, in records and in PettingZoo, such as `blue`."""
        return self._name_.lower()

    @property
    def label(self) -> str:
        """What it is called unless the scenario names it. Players are shown `scenario.label`."""
        return self._name_.replace("_", " ").title()

    @property
    def opponent(self) -> "Side":
        """Who answers its arguments: the other side or, among several, the next."""
        return self._all[(self + 1) % len(self._all)]

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _one_of, (tuple(side.key for side in self._all), int(self))


TWO_SIDES = Side.BLUE._all = Side.RED._all = (Side.BLUE, Side.RED)


@cache
def _several(keys: tuple[str, ...]) -> tuple[Side, ...]:
    if keys == ("blue", "red"):
        return TWO_SIDES
    sides = tuple(int.__new__(Side, number) for number in range(len(keys)))
    for side, key in zip(sides, keys, strict=True):
        side._name_, side._value_, side._all = key.upper(), int(side), sides
    return sides


def _one_of(keys: tuple[str, ...], number: int) -> Side:
    return _several(keys)[number]
