"""The changes that this game's effects can make."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..core import Side, effects
from ..files import Chance, Count, Payoff, Section, Turn
from .orders import OrderKind, numbered_orders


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


class Effect(effects.Effect):
    side: Literal["blue", "red"]
    replaces: OrderKind | None = None
    success: Change  # type: ignore[assignment]
    shortfall: Change | None = None  # type: ignore[assignment]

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
    def aimed(self) -> bool:
        return any(
            isinstance(change, Move | ThrowBack | FalseContact)
            or (isinstance(change, Degrade) and change.sensor == "optical")
            for change in self.changes
        )
