"""The schema of the effect catalogue: the closed list of what an exception or a card can do."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from .files import Chance, Count, Line, Payoff, Section, Turn
from .orders import OrderKind, Side, numbered_orders

# Percent chance of 7 or more on 2d6, with a modifier from -4 to +4.
BaseRate = Literal[8, 17, 28, 42, 58, 72, 83, 92, 97]

EffectName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]


class ExtraLook(Section):
    """One passive sweep of every SENTINEL, reported at the end of the turn."""

    kind: Literal["look"]
    shadowing: Chance
    close: Chance
    false_alarm: Chance


class Degrade(Section):
    """Multiplies a sensor's chance of a true contact, from this turn on."""

    kind: Literal["degrade"]
    sensor: Literal["optical", "radar"]
    factor: Chance
    turns: Turn


class Harden(Section):
    """Blue's sensors ignore ECM and degradation, from this turn on."""

    kind: Literal["harden"]
    turns: Turn


class FalseContact(Section):
    """Any look at one SENTINEL may report a contact that is not Red."""

    kind: Literal["false_contact"]
    chance: Chance
    turns: Turn


class Budget(Section):
    """The mover gains ISR or fuel, or the opponent loses some."""

    kind: Literal["gain", "drain"]
    amount: Count


class Learn(Section):
    """The mover learns Red's target, or what is left of the opponent's budget."""

    kind: Literal["learn"]
    fact: Literal["target", "budget"]


class Move(Section):
    """Red's vehicle goes to a SENTINEL from wherever it is."""

    kind: Literal["move"]
    to: Literal["shadowing", "close"]


class ThrowBack(Section):
    """A SENTINEL throws back whatever is near it, as `evade` does."""

    kind: Literal["throw_back"]


class ScoreShift(Section):
    kind: Literal["score"]
    payoff: Payoff


class Story(Section):
    kind: Literal["story"]


Change = Annotated[
    ExtraLook
    | Degrade
    | Harden
    | FalseContact
    | Budget
    | Learn
    | Move
    | ThrowBack
    | ScoreShift
    | Story,
    Field(discriminator="kind"),
]


def _only_for(change: Change) -> str | None:
    match change:
        case ExtraLook() | Harden() | ThrowBack() | Learn(fact="target"):
            return "blue"
        case Degrade() | FalseContact() | Move():
            return "red"
    return None


class Effect(Section):
    """One entry of the catalogue."""

    side: Literal["blue", "red"]
    summary: Line
    cost: Count
    base_rate: BaseRate
    cap: Count
    open: bool = False
    replaces: OrderKind | None = None
    success: Change
    shortfall: Change | None = None
    examples: tuple[Line, ...] = Field((), max_length=20)

    @model_validator(mode="after")
    def _fits_its_side(self) -> Self:
        for change in self.changes:
            if _only_for(change) not in (None, self.side):
                raise ValueError(f"side: {self.side} cannot have this {change.kind!r} change")
        kinds = {order.kind for order in numbered_orders(self.mover, 1)}
        if self.replaces and self.replaces not in kinds:
            raise ValueError(f"replaces: {self.replaces!r} is not one of {self.side}'s orders")
        return self

    @property
    def mover(self) -> Side:
        return Side[self.side.upper()]

    @property
    def changes(self) -> tuple[Change, ...]:
        return (self.success, self.shortfall) if self.shortfall else (self.success,)

    @property
    def needs_sentinel(self) -> bool:
        return any(
            isinstance(change, Move | ThrowBack | FalseContact)
            or (isinstance(change, Degrade) and change.sensor == "optical")
            for change in self.changes
        )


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
