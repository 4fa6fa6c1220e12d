"""The catalogue: the closed list of what an exception or a card can do."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from ..files import Chance, Count, Line, Payoff, Section
from .sides import Side

# Percent chance of 7 or more on 2d6, with a modifier from -4 to +4.
BaseRate = Literal[8, 17, 28, 42, 58, 72, 83, 92, 97]
EffectName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]


class Change(Section):
    """What a roll brings about. The game's `resolve` says what each `kind` does.

    The kind `story` changes nothing, and leaves the player's own words as a fact.
    """

    kind: EffectName
    amount: Payoff = 0.0
    aimed: bool = False  # at one of the scenario's targets
    text: Line = ""  # what players are told that it does


class Effect(Section):
    """One entry of the catalogue. A game may give `success` and `shortfall` types of its own."""

    side: str
    summary: Line
    cost: Count
    base_rate: BaseRate
    cap: Count
    open: bool = False
    replaces: str | None = None  # the kind of order for which it is offered, if that is illegal
    success: Change
    shortfall: Change | None = None
    examples: tuple[Line, ...] = Field((), max_length=20)

    @property
    def changes(self) -> tuple[Any, ...]:
        return (self.success, self.shortfall) if self.shortfall else (self.success,)

    @property
    def aimed(self) -> bool:
        """Whether it acts on one of the scenario's targets."""
        return any(change.aimed for change in self.changes)

    def belongs_to(self, side: Side) -> bool:
        return self.side == side.key


class Card(Section):
    """An effect as an ordinary action, known to both sides. What it leaves out is the effect's."""

    effect: EffectName
    summary: Line = ""
    cost: Count | None = None
    chance: Chance | None = None
    uses: int = Field(default=1, strict=True, ge=1, le=1000)
    open: bool = False

    def terms(self, effect: Effect) -> "Terms":
        return Terms(
            effect,
            self.summary or effect.summary,
            effect.cost if self.cost is None else self.cost,
            effect.base_rate / 100 if self.chance is None else self.chance,
            self.uses,
            self.open or effect.open,
        )


class Terms(NamedTuple):
    """A card with nothing left out."""

    effect: Effect
    summary: str
    cost: int
    chance: float
    uses: int
    open: bool
