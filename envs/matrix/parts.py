"""The parts of a matrix scenario's file."""

import re
import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from ..files import Payoff, Section, listed_if_one

MAX_STRENGTH = 1000
MAX_PROSE = 12_000


def printable(text: str) -> str:
    """Pasted prose has tabs, soft hyphens and marks of no width."""
    spaced = "\n".join(" ".join(line.split()) for line in text.strip().splitlines())
    return "".join(c for c in spaced if c == "\n" or unicodedata.category(c)[0] != "C")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _blank(given: Any) -> Any:
    return "" if given is None else given


def key_of(name: str) -> str:
    """A name as links and options spell it: `Harbour Board` is `harbour_board`."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[a-z0-9]+", plain.lower()))


Prose = Annotated[
    str, BeforeValidator(_blank), Field(max_length=MAX_PROSE), AfterValidator(printable)
]
Briefing = Annotated[Prose, Field(max_length=4000)]
Sentence = Annotated[Prose, Field(min_length=1, max_length=2000), AfterValidator(_one_line)]
Title = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=60, pattern=r"^[^\W_][\w .,'’&()/-]*$")
]
Whole = Annotated[int, Field(strict=True, ge=-(10**9), le=10**9)]


class Adviser(Section):
    """A role on a party's staff."""

    persona: Annotated[Briefing, Field(max_length=2000), AfterValidator(_one_line)] = ""
    goals: Annotated[tuple[Sentence, ...], BeforeValidator(listed_if_one), Field(max_length=8)] = ()


class Party(Section):
    public: Briefing = ""  # what every party knows of it
    briefing: Briefing = ""  # this and the rest are shown to the party alone
    aims: Annotated[
        tuple[Sentence, ...], BeforeValidator(listed_if_one), Field(min_length=1, max_length=8)
    ]
    score: dict[Title, Payoff] = Field({})  # what a rise of one in each track is worth to it
    called: Annotated[tuple[Title, ...], BeforeValidator(listed_if_one), Field(max_length=8)] = ()
    advisers: dict[Title, Adviser] = Field({}, max_length=8)


class Track(Section):
    start: Whole
    min: Whole = 0
    max: Whole = 10
    step: Annotated[Whole, Field(ge=1)] = 1  # the most that one action or inject moves it
    about: Annotated[Briefing, Field(max_length=200), AfterValidator(_one_line)] = ""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min >= self.max:
            raise ValueError(f"min, {self.min}, must be below max, {self.max}")
        if not self.min <= self.start <= self.max:
            raise ValueError(f"start must be from min, {self.min}, to max, {self.max}")
        return self

    def moved(self, value: int, by: int) -> int:
        return min(max(value + by, self.min), self.max)


class Unit(Section):
    """An entry under `forces`."""

    party: Title
    strength: int = Field(strict=True, ge=1, le=MAX_STRENGTH)
    quality: float = Field(1.0, strict=True, ge=0.01, le=100)  # the rate at which it causes losses


class Combat(Section):
    law: Literal["square", "linear"] = "square"
    breaks_at: float = Field(
        default=0.5, strict=True, gt=0, le=1
    )  # the share lost at which a force yields


class Inject(Section):
    """News at the start of a turn. A text alone is for every party."""

    text: Annotated[Briefing, Field(min_length=1)]
    to: Title | None = None
    tracks: dict[Title, Whole] = Field({})

    @model_validator(mode="before")
    @classmethod
    def _text_alone(cls, given: Any) -> Any:
        return {"text": given} if isinstance(given, str) else given


Injects = Annotated[tuple[Inject, ...], BeforeValidator(listed_if_one), Field(max_length=10)]
