"""Events: the only things that a side ever learns. Its log of them is its information set."""

from dataclasses import dataclass

from .orders import Order, Side


@dataclass(frozen=True, slots=True)
class Briefed:
    """Red learns its target."""

    target: int

    def __str__(self) -> str:
        return f"target {self.target}"


@dataclass(frozen=True, slots=True)
class Ordered:
    """The side gave a standard order, or played a card."""

    turn: int
    slot: int
    order: Order

    def __str__(self) -> str:
        return f"t{self.turn} {self.order}"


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
class Attempted:
    """An exception was rolled. The opponent sees this only if it was open."""

    turn: int
    slot: int
    side: Side
    effect: str
    sentinel: int | None
    open: bool
    succeeded: bool

    def __str__(self) -> str:
        return (
            f"t{self.turn}.{self.slot} {self.side.key} {self.effect} {self.sentinel or '-'} "
            f"{'open' if self.open else 'secret'} {'succeeded' if self.succeeded else 'fell short'}"
        )


@dataclass(frozen=True, slots=True)
class CardRolled:
    """A card was rolled. The opponent sees this only if the card is open."""

    turn: int
    slot: int
    side: Side
    card: str
    sentinel: int | None
    succeeded: bool

    def __str__(self) -> str:
        return (
            f"t{self.turn}.{self.slot} {self.side.key} card {self.card} {self.sentinel or '-'} "
            f"{'succeeded' if self.succeeded else 'fell short'}"
        )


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


Event = Briefed | Ordered | Cued | Reported | Attempted | CardRolled | Drained | Learned
Log = tuple[Event, ...]
