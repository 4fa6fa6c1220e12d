"""The physics behind a built scenario's rules. It is public, and none of it affects play."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, field_validator

from ..files import Line, Section, Turn

Cause = Literal["eclipse", "earth", "sun", "lighting"]
CAUSES: dict[Cause, str] = {
    "eclipse": "Blind in the Earth's shadow",
    "earth": "Blind with the Earth in the telescope",
    "sun": "Blind with the Sun in the telescope",
    "lighting": "Blind with its surroundings lit from behind",
}
MAX_CONJUNCTIONS = 50

Second = Annotated[int, Field(ge=0, le=10**8)]  # from the start
Size = Annotated[float, Field(ge=0, le=1e6)]
Length = Annotated[float, Field(ge=0.001, le=1e6)]
Number = Annotated[int, Field(ge=1, le=12)]  # a SENTINEL's


class Orbit(Section):
    """An object as its elements have it, with no manoeuvre."""

    object: Line
    eclipsed: tuple[Turn, ...] = ()  # for at least half of the look
    behind_earth: dict[Line, tuple[Turn, ...]] = Field({})  # likewise, by SENTINEL


class SentinelOrbit(Orbit):
    blind: dict[Cause, tuple[Turn, ...]] = Field({})  # each under its longest cause
    closed: dict[Cause, tuple[tuple[Second, Second], ...]] = Field({})


class VehicleOrbit(Orbit):
    in_view: dict[Line, tuple[Turn, ...]] = Field({})  # passes, by station
    shadow_m_s: tuple[Size, ...]  # to join each SENTINEL


class Site(Section):
    name: Line
    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=360)
    mask_degrees: float = Field(ge=0, lt=90)
    passes: tuple[tuple[Number, Second, Second], ...] = ()


class Conjunction(Section):
    second: Second
    sentinel: Number
    object: Line
    miss_km: Size
    speed_km_s: Size


class DeltaV(Section):
    fuel_unit: Size
    shadow: Size
    close: Size
    withdraw: Size


class Geometry(Section):
    start: Line
    turns: Turn
    turn_minutes: int = Field(ge=1, le=10**5)
    look_minutes: int = Field(ge=1, le=10**5)  # the sensors look in the last part of each turn
    period_minutes: Length
    shadow_km: Length
    close_km: Length
    delta_v_m_s: DeltaV
    sentinels: tuple[SentinelOrbit, ...] = Field(max_length=12)
    vehicles: tuple[VehicleOrbit, ...] = Field(max_length=8)
    radars: tuple[Site, ...] = ()
    conjunctions: tuple[Conjunction, ...] = Field((), max_length=MAX_CONJUNCTIONS)

    @field_validator("start", mode="before")
    @classmethod
    def _as_text(cls, start: object) -> object:
        """YAML reads a time with no quotes as a value, which a record's JSON cannot hold."""
        return start.isoformat() if isinstance(start, datetime) else start

    def turn_at(self, second: float) -> int:
        return int(second // (60 * self.turn_minutes)) + 1

    def cause(self, sentinel: int, turn: int) -> Cause | None:
        """Why a SENTINEL is blind on a turn."""
        blind = self.sentinels[sentinel - 1].blind
        return next((cause for cause, turns in blind.items() if turn in turns), None)
