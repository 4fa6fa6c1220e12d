"""Scenario files: finding one, and laying it over the one that it extends."""

from functools import lru_cache
from os import PathLike
from pathlib import Path

from ..files import CONFIGS, InputError, locate, read_yaml, validate
from .extending import check_removals, extended
from .games import known_games, scenario_from
from .scenario import Scenario

DEFAULT_SCENARIO = "capstone"
PRESETS = ("none", "light", "heavy")  # of communications

ScenarioSource = str | PathLike[str] | Scenario


def load_scenario(source: ScenarioSource = DEFAULT_SCENARIO, beside: Path = Path()) -> Scenario:
    """The scenario with this name, or in this file. `+heavy` after either sets its comms.

    A game's name stands for its usual scenario.
    """
    if isinstance(source, Scenario):
        return source
    try:
        path, preset = _located(source, beside)
    except InputError:
        if (game := known_games().get(str(source))) is None:
            raise
        if game.usual() != source:
            return load_scenario(game.usual())
        return validate(game, {"version": 1, "name": source}, source)
    shipped = path.is_relative_to(CONFIGS) and without_preset(str(source))[0] == path.stem
    scenario = _shipped(path) if shipped else _read(path, ())
    return scenario.under(preset) if preset else scenario


def without_preset(text: str) -> tuple[str, str | None]:
    """A scenario's name or path, apart from the preset that follows it."""
    plain, _, preset = text.rpartition("+")
    return (plain, preset) if plain and preset.lower() in PRESETS else (text, None)


def _located(source: str | PathLike[str], beside: Path) -> tuple[Path, str | None]:
    try:
        return locate(source, "scenarios", beside), None
    except InputError as error:
        plain, preset = without_preset(str(source))
        if preset:
            return locate(plain, "scenarios", beside), preset
        if "+" in Path(plain).name:
            raise InputError(f"{error} After +, give one of: {', '.join(PRESETS)}.") from None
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
        if data.get("game", base.game) != base.game:
            raise InputError(f"{path}: game: it extends a scenario of {base.game}.")
        return validate(type(base), extended(inherited, data), path).reworded_from(base)
    return scenario_from(data, path)
