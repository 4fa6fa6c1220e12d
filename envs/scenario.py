"""Scenarios: every number in the rules, validated."""

import hashlib
import json
from collections.abc import Callable
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, ValidationInfo, field_validator, model_validator

from .catalogue import Effect
from .files import (
    CONFIGS,
    Chance,
    Count,
    InputError,
    Line,
    Payoff,
    Section,
    Turn,
    locate,
    read_yaml,
    validate,
)
from .orders import OrderKind

DEFAULT_SCENARIO = "capstone"
MAX_STATIONS = 32
Name = Annotated[str, Field(pattern=r"^\w[\w .-]*$", max_length=40)]
SentinelNumber = Annotated[int, Field(strict=True, ge=1)]
EffectName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]


class Sentinel(Section):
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
    passes: tuple[Turn, ...] = Field(None, validate_default=True)  # type: ignore[assignment]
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


class BlueForce(Section):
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


class RedForce(Section):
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


class Scenario(Section):
    """One version of the game. Signed numbers are payoffs to Red."""

    version: Literal[1]
    name: Name
    description: Line = ""
    turns: int = Field(strict=True, ge=1, le=100)
    blue: BlueForce
    red: RedForce
    score: Score
    effects: dict[EffectName, Effect] = Field({}, max_length=40)

    @field_validator("effects")
    @classmethod
    def _not_named_as_orders(cls, effects: dict[str, Effect]) -> dict[str, Effect]:
        # A look goes by the name of what bought it, so one called `radar` would cue Red.
        for name in effects:
            if name in get_args(OrderKind):
                raise ValueError(f"{name!r} is a standard order. Give the effect another name.")
        return effects

    @property
    def sentinels(self) -> range:
        """The SENTINELs' numbers, from 1."""
        return range(1, len(self.blue.sentinels) + 1)

    @property
    def digest(self) -> str:
        """A hash of all that affects play. Rewording a scenario leaves it the same."""
        wording: Any = {
            "name": True,
            "description": True,
            "blue": {"radar": {"stations": {"__all__": {"name"}}}},
            "effects": {"__all__": {"summary", "examples"}},
        }
        text = json.dumps(self.model_dump(mode="json", exclude=wording, exclude_defaults=True))
        return hashlib.sha256(text.encode()).hexdigest()

    def changed(self, **changes: Any) -> "Scenario":
        """A validated copy with some values replaced: `changed(turns=4, red={"fuel": 5})`."""
        return validate(Scenario, _merged(self.model_dump(), changes), self.name)


ScenarioSource = str | PathLike[str] | Scenario


def load_scenario(source: ScenarioSource = DEFAULT_SCENARIO) -> Scenario:
    """The scenario with this name, or in this file."""
    if isinstance(source, Scenario):
        return source
    path = locate(source, "scenarios")
    return (
        _shipped(path) if source == path.stem and path.is_relative_to(CONFIGS) else _read(path, ())
    )


@lru_cache
def _shipped(path: Path) -> Scenario:
    return _read(path, ())


def _read(path: Path, children: tuple[Path, ...]) -> Scenario:
    if path.resolve() in children:
        raise InputError(f"{path}: extends: the file extends itself.")
    data = read_yaml(path)
    if (parent := data.pop("extends", None)) is not None:
        if not isinstance(parent, str):
            raise InputError(f"{path}: extends: give one scenario's name or path.")
        try:
            parent_path = locate(parent, "scenarios", path.parent)
        except InputError as error:
            raise InputError(f"{path}: extends: {error}") from None
        base = _read(parent_path, (*children, path.resolve()))
        data = _merged(base.model_dump() | {"name": "custom", "description": ""}, data)
    return validate(Scenario, data, path)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Mappings merge key by key, `null` removes a key, and anything else replaces it."""
    merged = dict(base)
    for key, new in changes.items():
        old = base.get(key)
        if new is None and key in base:
            del merged[key]
        elif isinstance(old, dict) and isinstance(new, dict) and new:
            same_kind = new.get("kind", old.get("kind")) == old.get("kind")
            merged[key] = _merged(old, new) if same_kind else new
        else:
            merged[key] = new
    return merged
