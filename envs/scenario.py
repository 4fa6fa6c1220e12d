"""Scenarios: every number in the rules, validated."""

import hashlib
import json
from collections.abc import Callable
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from .catalogue import Card, Effect, EffectName, Terms
from .extending import check_removals, extended
from .facts import Fact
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
from .geometry import Geometry
from .orders import STANDARD_KINDS, Order, Side, numbered_orders

DEFAULT_SCENARIO = "capstone"
MAX_STATIONS = 32
MAX_CARDS = 40
MAX_FACTS = 500
COMMS_PRESETS = {"none": 0.0, "light": 0.1, "heavy": 0.3}  # the chance that a report is lost
Name = Annotated[str, Field(pattern=r"^\w[\w .-]*$", max_length=40)]
SentinelNumber = Annotated[int, Field(strict=True, ge=1)]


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


class Comms(Section):
    """Each of Blue's reports may be lost, and then reads as one that found nothing."""

    loss: Chance = 0.0

    @property
    def preset(self) -> str:
        """The preset's name or, for any other loss, its number."""
        names = {loss: name for name, loss in COMMS_PRESETS.items()}
        return names.get(self.loss, f"loss {self.loss:g}")


class Scenario(Section):
    """One version of the game. Signed numbers are payoffs to Red."""

    version: Literal[1]
    name: str = Field(pattern=r"^\w[\w .+-]*$", max_length=48)
    description: Line = ""
    turns: int = Field(strict=True, ge=1, le=100)
    blue: BlueForce
    red: RedForce
    score: Score
    effects: dict[EffectName, Effect] = Field({}, max_length=40)
    cards: dict[EffectName, Card] = Field({}, max_length=MAX_CARDS)
    facts: dict[Name, Fact] = Field({}, max_length=MAX_FACTS)
    comms: Comms = Comms()
    geometry: Geometry | None = None

    @field_validator("comms", mode="before")
    @classmethod
    def _preset(cls, given: Any) -> Any:
        if isinstance(given, dict | Comms):
            return given
        if not isinstance(given, str) or given.lower() not in COMMS_PRESETS:
            raise ValueError(f"give one of {', '.join(COMMS_PRESETS)}, or {{loss: CHANCE}}")
        return Comms(loss=COMMS_PRESETS[given.lower()])

    @field_validator("effects", "cards")
    @classmethod
    def _not_named_as_orders(cls, named: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        # A look goes by the name of what bought it, so one called `radar` would cue Red.
        for name in named:
            if name in STANDARD_KINDS:
                what = str(info.field_name).removesuffix("s")
                raise ValueError(f"{name!r} is a standard order. Give the {what} another name.")
        return named

    @model_validator(mode="after")
    def _cards_have_effects(self) -> Self:
        for name, card in self.cards.items():
            if card.effect not in self.effects:
                raise ValueError(
                    f"cards.{name}.effect: the catalogue has no {card.effect!r}. "
                    f"Its effects are: {', '.join(self.effects) or 'none'}."
                )
        return self

    @model_validator(mode="after")
    def _facts_name_effects(self) -> Self:
        for name, fact in self.facts.items():
            for key in ("helps", "hinders"):
                if unknown := [e for e in getattr(fact, key) or () if e not in self.effects]:
                    raise ValueError(
                        f"facts.{name}.{key}: the catalogue has no {unknown[0]!r}. "
                        f"Its effects are: {', '.join(self.effects) or 'none'}."
                    )
        return self

    @property
    def sentinels(self) -> range:
        """The SENTINELs' numbers, from 1."""
        return range(1, len(self.blue.sentinels) + 1)

    def card(self, name: str) -> Terms:
        card = self.cards[name]
        return card.terms(self.effects[card.effect])

    def orders(self, side: Side) -> tuple[Order, ...]:
        """A side's actions by number: its standard orders, then its cards."""
        standard = numbered_orders(side, len(self.blue.sentinels))
        if not self.cards:
            return standard
        return standard + tuple(
            Order(name, k)
            for name, card in self.cards.items()
            if (effect := self.effects[card.effect]).side == side.key
            for k in (self.sentinels if effect.needs_sentinel else [None])
        )

    @property
    def digest(self) -> str:
        """A hash of the rules. Rewording a scenario, or changing its facts, leaves it the same."""
        wording: Any = {
            "name": True,
            "description": True,
            "geometry": True,
            "facts": True,
            "blue": {"radar": {"stations": {"__all__": {"name"}}}},
            "effects": {"__all__": {"summary", "examples"}},
            "cards": {"__all__": {"summary"}},
        }
        text = json.dumps(self.model_dump(mode="json", exclude=wording, exclude_defaults=True))
        return hashlib.sha256(text.encode()).hexdigest()

    def changed(self, **changes: Any) -> "Scenario":
        """A validated copy with some values replaced: `changed(turns=4, red={"fuel": 5})`."""
        return validate(Scenario, extended(self.model_dump(), changes), self.name)

    def under(self, preset: str) -> "Scenario":
        """This scenario with `none`, `light` or `heavy` comms, named as in `capstone+heavy`."""
        degraded = self.changed(comms=preset)
        if degraded.comms == self.comms:
            return self
        plain = without_preset(self.name)[0][:40]
        return degraded.changed(name=f"{plain}+{preset.lower()}" if degraded.comms.loss else plain)


ScenarioSource = str | PathLike[str] | Scenario


def load_scenario(source: ScenarioSource = DEFAULT_SCENARIO, beside: Path = Path()) -> Scenario:
    """The scenario with this name, or in this file. `+heavy` after either sets its comms."""
    if isinstance(source, Scenario):
        return source
    path, preset = _located(source, beside)
    shipped = path.is_relative_to(CONFIGS) and without_preset(str(source))[0] == path.stem
    scenario = _shipped(path) if shipped else _read(path, ())
    return scenario.under(preset) if preset else scenario


def without_preset(text: str) -> tuple[str, str | None]:
    """A scenario's name or path, apart from the preset that follows it."""
    plain, _, preset = text.rpartition("+")
    return (plain, preset) if plain and preset.lower() in COMMS_PRESETS else (text, None)


def _located(source: str | PathLike[str], beside: Path) -> tuple[Path, str | None]:
    try:
        return locate(source, "scenarios", beside), None
    except InputError as error:
        plain, preset = without_preset(str(source))
        if preset:
            return locate(plain, "scenarios", beside), preset
        if "+" in Path(plain).name:
            raise InputError(f"{error} After +, give one of: {', '.join(COMMS_PRESETS)}.") from None
        raise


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
            parent_path, preset = _located(parent, path.parent)
        except InputError as error:
            raise InputError(f"{path}: extends: {error}") from None
        base = _read(parent_path, (*children, path.resolve()))
        base = base.under(preset) if preset else base
        inherited = base.model_dump() | {"name": "custom", "description": ""}
        check_removals(path, inherited)
        data = extended(inherited, data)
    return validate(Scenario, data, path)
