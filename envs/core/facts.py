"""Facts: what an argument can rest on. Each is a sentence with a source, known to some sides."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from ..files import Line, Section
from .effects import EffectName
from .sides import Side

EVERYONE = ("both", "all")
Source = Literal["fact", "rule", "doctrine", "log", "story", "umpire", "result"]


class Fact(Section):
    """An entry under a scenario's `facts`. With either list given, the two settle its bearing."""

    text: Annotated[Line, Field(min_length=1)]
    known_to: str  # a side's key, or a word for everyone
    helps: tuple[EffectName, ...] | None = None
    hinders: tuple[EffectName, ...] | None = None

    @field_validator("known_to", mode="before")
    @classmethod
    def _any_case(cls, given: object) -> object:
        return given.strip().lower() if isinstance(given, str) else given

    @field_validator("helps", "hinders", mode="before")
    @classmethod
    def _one_or_several(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if both := set(self.helps or ()) & set(self.hinders or ()):
            raise ValueError(f"it cannot both help and hinder {', '.join(sorted(both))}")
        return self


class Known(Section):
    """A fact in one game, from any source."""

    name: str  # the same for all who know it
    text: str
    source: Source
    public: bool
    author: int | None = None  # the side that is "we" in the text; None for whoever reads it
    helps: tuple[str, ...] | None = None
    hinders: tuple[str, ...] | None = None

    def bearing(self, effect: str) -> str | None:
        """What its author settled: `helps`, `hinders` or `none`. None if that is left open."""
        if self.helps is None and self.hinders is None:
            return None
        if effect in (self.helps or ()):
            return "helps"
        return "hinders" if effect in (self.hinders or ()) else "none"


class Ledger(NamedTuple):
    """What a game's rulings have left one side with."""

    learned: tuple[Known, ...] = ()  # from stories, the umpire, and publication
    spent: frozenset[str] = frozenset()  # those that have moved the chance of one of its moves

    def joined(self, later: "Ledger") -> "Ledger":
        return Ledger(self.learned + later.learned, self.spent | later.spent)


Ledgers = tuple[Ledger, ...]  # by side


def no_rulings(sides: Sequence[Side]) -> Ledgers:
    return (Ledger(),) * len(sides)


def joined(earlier: Ledgers, later: Ledgers) -> Ledgers:
    return tuple(map(Ledger.joined, earlier, later))
