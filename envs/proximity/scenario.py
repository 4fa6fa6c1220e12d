"""This game's scenarios: every number in the rules, validated."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from .. import core
from ..core import Force
from ..core.effects import EffectName
from ..core.loading import without_preset
from ..core.scenario import Name
from ..files import (
    Chance,
    Count,
    Line,
    Payoff,
    Section,
    Turn,
)
from .changes import Effect
from .geometry import Geometry
from .names import Names, names_of

CLOSE_METRES = 500
MAX_STATIONS = 32
COMMS_PRESETS = {"none": 0.0, "light": 0.1, "heavy": 0.3}  # the chance that a report is lost
SentinelNumber = Annotated[int, Field(strict=True, ge=1)]


class Identity(Section):
    """All of a SENTINEL that does not follow from its orbit."""

    name: Name | None = None
    owner: Annotated[Line, Field(max_length=60)] = ""
    value: float = Field(1.0, strict=True, ge=0, le=100)  # multiplies what Red scores there


class Sentinel(Identity):
    blind_turns: tuple[Turn, ...] = ()


class Optical(Section):
    cost: Count
    contact: Chance
    false_alarm: Chance
    payoff: Payoff


class Station(Section):
    """One ground radar, and the SENTINELs that it sees on each turn with a pass."""

    name: Annotated[Line, Field(min_length=1, max_length=60)]
    # JSON writes a key as text, so these turns cannot be strict.
    passes: dict[Annotated[int, Field(ge=1, le=1000)], tuple[SentinelNumber, ...]]

    @field_validator("passes")
    @classmethod
    def _in_order(cls, passes: dict[int, tuple[int, ...]]) -> dict[int, tuple[int, ...]]:
        return {turn: tuple(sorted(set(seen))) for turn, seen in sorted(passes.items()) if seen}


class Radar(Section):
    cost: Count
    stations: tuple[Station, ...] = Field((), max_length=MAX_STATIONS)
    passes: tuple[Turn, ...] = Field(None, validate_default=True)
    shadowing: Chance
    close: Chance
    ecm_factor: Chance  # at the jammer's SENTINEL
    cover_factor: Chance | None = None  # at the others; None: the same
    payoff: Payoff

    @field_validator("passes", mode="wrap")
    @classmethod
    def _of_the_stations(
        cls, given: Any, checked: Callable[[Any], tuple[int, ...]], info: ValidationInfo
    ) -> tuple[int, ...]:
        if "stations" not in info.data:
            return ()  # their own fault is the one to report
        if not info.data["stations"]:
            if given is None:
                raise ValueError("give the turns with a pass, or `stations`")
            return checked(given)
        turns = sorted({turn for station in info.data["stations"] for turn in station.passes})
        if given is not None and set(checked(given)) != set(turns):
            raise ValueError(
                f"the stations have passes on turns {turns}. Give those, or `passes: null`"
            )
        return tuple(turns)


class Evade(Section):
    from_turn: Turn
    payoff: Payoff


class Accuse(Section):
    from_turn: Turn
    close: Payoff
    shadowing: Payoff
    elsewhere: Payoff


class BlueForce(Force):
    isr: Count
    burns: Count
    orders_per_turn: int = Field(strict=True, ge=1, le=12)
    sentinels: tuple[Sentinel, ...] = Field(min_length=1, max_length=12)
    optical: Optical
    radar: Radar
    evade: Evade
    accuse: Accuse

    @model_validator(mode="after")
    def _stations_see_sentinels(self) -> Self:
        for station in self.radar.stations:
            for turn, seen in station.passes.items():
                if seen[-1] > len(self.sentinels):
                    raise ValueError(
                        f"radar.stations: {station.name} sees SENTINEL-{seen[-1]} on turn {turn}, "
                        f"but the last is SENTINEL-{len(self.sentinels)}"
                    )
        return self


class Manoeuvre(Section):
    cost: Count


class Ecm(Section):
    payoff: Payoff


class RedForce(Force):
    fuel: Count
    vehicles: tuple[Name, ...] = Field(min_length=1, max_length=8)
    shadow: Manoeuvre
    close: Manoeuvre
    withdraw: Manoeuvre
    ecm: Ecm

    @field_validator("vehicles")
    @classmethod
    def _named_apart(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len({name.casefold() for name in names}) < len(names):
            raise ValueError("give each vehicle a name of its own")
        return names


class Score(Section):
    close_to_target: Payoff
    close_to_other: Payoff
    shadowing_target: Payoff


class Comms(Section):
    """Each of Blue's reports may be lost, and then reads as one that found nothing."""

    loss: Chance = 0.0

    @property
    def preset(self) -> str:
        """The preset's name or, for any other loss, its number."""
        names = {loss: name for name, loss in COMMS_PRESETS.items()}
        return names.get(self.loss, f"loss {self.loss:g}")


class Settings(core.Scenario):
    """The numbers of one version of the game. Signed ones are payoffs to Red."""

    game: Literal["proximity"] = "proximity"
    blue: BlueForce
    red: RedForce
    effects: dict[EffectName, Effect] = Field({}, max_length=40)
    score: Score
    comms: Comms = Comms()
    geometry: Geometry | None = None

    wording: ClassVar[Mapping[str, Any]] = {
        **core.Scenario.wording,
        "geometry": True,
        "red": {"name", "briefing"},
        "blue": {
            "name": True,
            "briefing": True,
            "sentinels": {"__all__": {"name", "owner"}},
            "radar": {"stations": {"__all__": {"name"}}},
        },
    }

    @field_validator("comms", mode="before")
    @classmethod
    def _preset(cls, given: Any) -> Any:
        if isinstance(given, dict | Comms):
            return given
        if not isinstance(given, str) or given.lower() not in COMMS_PRESETS:
            raise ValueError(f"give one of {', '.join(COMMS_PRESETS)}, or {{loss: CHANCE}}")
        return Comms(loss=COMMS_PRESETS[given.lower()])

    @model_validator(mode="after")
    def _named_apart(self) -> Self:
        self.names.check()
        return self

    @property
    def sentinels(self) -> range:
        """The SENTINELs' numbers, from 1."""
        return range(1, len(self.blue.sentinels) + 1)

    @property
    def names(self) -> Names:
        satellites = tuple(each.name for each in self.blue.sentinels)
        owners = tuple(each.owner for each in self.blue.sentinels)
        return names_of((self.blue.name, self.red.name), satellites, self.red.vehicles, owners)

    @property
    def close_metres(self) -> float:
        """The range within which a vehicle is close."""
        return max(CLOSE_METRES, 1000 * self.geometry.close_km) if self.geometry else CLOSE_METRES

    def numbers(self) -> dict[str, Any]:
        """Stored policies know a scenario by a hash of these, in this order."""
        wording: Any = self.wording
        data = self.model_dump(mode="json", exclude=wording, exclude_defaults=True)
        order = ("version", "turns", "blue", "red", "score", "effects", "cards", "comms")
        return {key: data[key] for key in order if key in data}

    def under(self, preset: str) -> Self:
        """This scenario with `none`, `light` or `heavy` comms, named as in `capstone+heavy`."""
        degraded = self.changed(comms=preset)
        if degraded.comms == self.comms:
            return self
        plain = without_preset(self.name)[0][:40]
        return degraded.changed(name=f"{plain}+{preset.lower()}" if degraded.comms.loss else plain)

    @property
    def preset(self) -> str:
        return self.comms.preset


def settings_of(holder: Any) -> Settings:
    """The scenario of an engine, a game, a view or a history of this game."""
    scenario: Settings = holder.scenario
    return scenario
