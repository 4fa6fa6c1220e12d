"""The games that are known. A file can name one of them, and can never bring its own code."""

import copyreg
import inspect
import os
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar, cast

from ..files import InputError, validate
from .scenario import Scenario
from .user_code import imported_module

DEFAULT_GAME = "proximity"
ENTRY_POINTS = "ssa_wargame.games"
PLUGINS = "SSA_WARGAME_PLUGINS"  # by which worker processes learn of each `--plugin`

GameT = TypeVar("GameT", bound=type[Scenario])
ExtensionT = TypeVar("ExtensionT")

_games: dict[str, type[Scenario]] = {}
on_register: list[Callable[[type[Scenario]], object]] = []


class UnknownGameError(InputError):
    """A file names a game that has not been registered."""


def register(game: GameT) -> GameT:
    """Make a game known to scenario files, OpenSpiel, PettingZoo and Gymnasium. A decorator."""
    name, title = game.game_name(), game.__name__
    if not (isinstance(name, str) and name.isidentifier()):
        raise InputError(f'{title} needs a name of one word, as in: game: str = "my_game"')
    if taken := sorted(cast(Any, game).model_fields.keys() & dir(Scenario)):
        raise InputError(f"{title}: {taken[0]} is the name of a method. Give that key another.")
    if plain := [name for name in ("sides", "targets") if inspect.isfunction(getattr(game, name))]:
        raise InputError(f"{title}: put @property above {plain[0]}.")
    if missing := sorted(game.__abstractmethods__):
        raise InputError(f"{title} lacks these methods: {', '.join(missing)}.")
    if (known := _games.get(name)) and _source(known) != _source(game):
        raise InputError(f"{known.__module__} and {game.__module__} both have a game {name}.")
    _games[name] = game
    for callback in on_register:
        callback(game)
    return game


def load_plugin(source: str) -> None:
    """Import a module that registers games, given by its name or its file. This runs its code."""
    name, path = source, Path(source)
    if path.suffix == ".py":
        if not path.is_file():
            raise InputError(f"{source}: no such file.")
        name, source = path.stem, str(path.resolve())
        if (folder := str(path.resolve().parent)) not in sys.path:
            sys.path.append(folder)
    module = imported_module(name, source)
    found = Path(getattr(module, "__file__", None) or "").resolve()
    if path.suffix == ".py" and found != path.resolve():
        raise InputError(
            f"{source}: the module {name} is installed, at {found}. "
            "Leave out --plugin, or rename this file."
        )
    if source not in (plugins := _plugins()):
        os.environ[PLUGINS] = os.pathsep.join([*plugins, source])
    for game in _games.values():
        if _source(game) == found:
            copyreg.pickle(game, partial(_pickled, source))


def _pickled(plugin: str, scenario: Scenario) -> tuple[Any, ...]:
    """A cluster's workers inherit nothing from this process, so a scenario names its plugin."""
    return _unpickled, (plugin, scenario.game, scenario.model_dump_json())


def _unpickled(plugin: str, game: str, text: str) -> Scenario:
    load_plugin(plugin)
    return game_named(game).model_validate_json(text)


def _plugins() -> list[str]:
    return list(filter(None, os.environ.get(PLUGINS, "").split(os.pathsep)))


def known_games() -> dict[str, type[Scenario]]:
    """Every installed game is loaded, whichever one is wanted."""
    _load_installed()
    return _games


@cache
def _load_installed() -> None:
    for plugin in _plugins():
        load_plugin(plugin)
    for point in entry_points(group=ENTRY_POINTS):
        try:
            import_module(point.module)
        except Exception as error:  # one broken package must not stop every other game
            print(f"The installed game {point.name} cannot be loaded: {error}", file=sys.stderr)


def game_named(name: object) -> type[Scenario]:
    if isinstance(name, str) and (game := _games.get(name) or known_games().get(name)):
        return game
    raise UnknownGameError(
        f"game: there is no game {name!r:.60} here. Give one of {', '.join(known_games())}, "
        "or load it first: ssa-wargame --plugin MODULE ..."
    )


def scenario_from(data: Any, source: object) -> Scenario:
    """Plain data as a scenario of the game that it names."""
    if not isinstance(data, dict):
        raise InputError(f"{source}: not a scenario.")
    try:
        game = game_named(data.get("game", DEFAULT_GAME))
    except InputError as error:
        raise UnknownGameError(f"{source}: {error}") from None
    try:
        return validate(game, data, source)
    except InputError as error:
        if (
            "game" in data
            or "score" in data
            or not (others := known_games().keys() - {DEFAULT_GAME})
        ):
            raise
        hint = f"If this is a scenario of {' or '.join(sorted(others))}, say so under `game`."
        raise InputError(f"{source}: {hint}\n{error}") from None


def is_built_in(scenario: Scenario | type[Scenario]) -> bool:
    return scenario.__module__.startswith("ssa_wargame.")


def built_in_games() -> list[type[Scenario]]:
    return list(filter(is_built_in, _games.values()))


def _source(game: type[Scenario]) -> Path | None:
    try:
        path = Path(inspect.getfile(game)).resolve()
    except (TypeError, OSError):
        return None
    return path if path.is_file() else None


def extension(
    game: Scenario | type[Scenario], layer: str, usual: type[ExtensionT]
) -> type[ExtensionT]:
    """The game's own subclass of one layer's `usual` class, if it has one."""
    reference = game.extensions.get(layer)
    return _resolved(reference) if reference else usual


_resolved = cache(resolve_name)
