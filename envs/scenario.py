"""Scenarios: every number in the rules, validated."""

import hashlib
import json
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, field_validator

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
Name = Annotated[str, Field(pattern=r"^\w[\w .-]*$", max_length=40)]
EffectName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]


class Sentinel(Section):
    blind_turns: tuple[Turn, ...] = ()


class Optical(Section):
    cost: Count
    contact: Chance
    false_alarm: Chance
    payoff: Payoff


class Radar(Section):
    cost: Count
    passes: tuple[Turn, ...]
    shadowing: Chance
    close: Chance
    ecm_factor: Chance
    payoff: Payoff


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
