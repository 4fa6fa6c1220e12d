"""The schema of a run's config."""

from collections.abc import Callable, Hashable
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    WrapValidator,
    model_validator,
)

from ...envs.core.loading import DEFAULT_SCENARIO
from ...envs.core.scenario import Name
from ...envs.files import Chance, Line, Section

MAX_EPISODES = 2_000_000
NO_TALK = "none"
CHOSEN = "chosen"
OWN_PRESET = "own"  # whatever communications a scenario has
Item = TypeVar("Item", bound=Hashable)
SideKey = Literal["blue", "red"]


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _each_once(items: tuple[Item, ...]) -> tuple[Item, ...]:
    if repeated := [item for at, item in enumerate(items) if item in items[:at]]:
        raise ValueError(f"{repeated[0]!r} is listed twice")
    return items


Several = Annotated[
    tuple[Item, ...],
    Field(min_length=1, max_length=1000),
    BeforeValidator(_listed),
    AfterValidator(_each_once),
]
Seed = Annotated[int, Field(strict=True, ge=0, lt=2**21)]  # so that dice seeds fit 53 bits


def _share(given: Any, checked: Callable[[Any], Any]) -> Any:
    try:
        return checked(given)
    except ValidationError:
        raise ValueError(f"give a share from 0 to 1, or {CHOSEN}") from None


Share = Annotated[Chance | Literal["chosen"], WrapValidator(_share)]


class Talk(Section):
    """For each player that speaks, the share of its turns with a random exception.

    A speaker also says each exception that its policy chooses, and one that is `chosen` says only
    those. One with no share is silent: its orders reach the rules as they are.
    """

    agent: Share | None = None
    opponent: Share | None = None

    @model_validator(mode="before")
    @classmethod
    def _blank_is_silent(cls, given: Any) -> Any:
        return {} if given is None else given

    @property
    def shares(self) -> list[float]:
        """Of the players that put their orders into words."""
        return [share for share in (self.agent, self.opponent) if isinstance(share, int | float)]

    @property
    def speaks(self) -> bool:
        return (self.agent, self.opponent) != (None, None)


class Skip(Section):
    """Leaves out the cells that match every key given."""

    scenario: Several[Line] | None = None
    preset: Several[Line] | None = None
    talk: Several[Line] | None = None
    agent: Several[Line] | None = None
    opponent: Several[Line] | None = None
    side: Several[SideKey] | None = None


class RunConfig(Section):
    version: Literal[1] = 1
    description: Line = ""
    scenarios: Several[Line] = (DEFAULT_SCENARIO,)
    presets: Several[Line] = (OWN_PRESET,)
    agents: Several[Line]
    opponents: Several[Line] | None = None  # by default, the agents
    sides: Several[SideKey] = ("blue", "red")
    seeds: Several[Seed] = (0,)
    games: int = Field(default=100, strict=True, ge=1, le=MAX_EPISODES)  # for each cell and seed
    exact: bool = True
    talk: dict[Name, Talk] = Field({NO_TALK: Talk()}, min_length=1, max_length=100)
    phrasings: Line = "default"
    rulings: Literal["each", "once"] = "each"
    objections: bool = True
    skip: tuple[Skip, ...] = Field((), max_length=100)

    @model_validator(mode="after")
    def _within_the_limit(self) -> Self:
        episodes = self.games * len(self.seeds)
        for axis in self.axes.values():
            episodes *= len(axis)
        if episodes > MAX_EPISODES:
            raise ValueError(
                f"that makes {episodes:,} games, and a run may have {MAX_EPISODES:,}. "
                "Lower `games`, or split the config."
            )
        return self

    @property
    def axes(self) -> dict[str, tuple[str, ...]]:
        """The grid, in the order of a Cell's fields."""
        return {
            "scenario": self.scenarios,
            "preset": self.presets,
            "talk": tuple(self.talk),
            "agent": self.agents,
            "opponent": self.opponents or self.agents,
            "side": self.sides,
        }
