"""What the sides learn, beside their own orders and rolls."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, slots=True)
class Briefed:
    """Red learns its target."""

    target: int
    turn: ClassVar[int] = 0

    def __str__(self) -> str:
        return f"target {self.target}"


@dataclass(frozen=True, slots=True)
class Cued:
    """What Red notices before it orders: the radar, and which vehicles were thrown back."""

    turn: int
    radar: bool
    thrown: tuple[int, ...]

    def __str__(self) -> str:
        cues = ["radar"] * self.radar + [f"thrown{vehicle + 1}" for vehicle in self.thrown]
        return f"t{self.turn} cue {'+'.join(cues) or 'none'}"


@dataclass(frozen=True, slots=True)
class Reported:
    """What one of Blue's looks found. `sentinel` is None for a sweep."""

    turn: int
    slot: int
    sensor: str
    sentinel: int | None
    contacts: tuple[int, ...]

    def __str__(self) -> str:
        return f"t{self.turn} {self.sensor} saw {'+'.join(map(str, self.contacts)) or 'none'}"


@dataclass(frozen=True, slots=True)
class Drained:
    """The side lost some of its budget during the opponent's `slot`."""

    turn: int
    slot: int
    amount: int

    def __str__(self) -> str:
        return f"t{self.turn}.{self.slot} lost {self.amount}"


@dataclass(frozen=True, slots=True)
class Learned:
    """The side's exception or card uncovered Red's `target` or the opponent's `budget`."""

    turn: int
    slot: int
    fact: str
    value: int

    def __str__(self) -> str:
        return f"t{self.turn} learned {self.fact} {self.value}"
