"""Any game in OpenSpiel: a thin Game, State and Observer over the engine."""

import base64
import json
import zlib
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import pyspiel

from ..core import CHANCE, OVER, Scenario, View, load_scenario
from ..core.engine import Engine, State, load_engine
from ..core.games import scenario_from
from ..core.loading import DEFAULT_SCENARIO, ScenarioSource
from ..core.resample import resample
from ..files import MAX_FILE_BYTES, InputError, shipped_names
from ..tensors import layout_of

INLINE = "inline:"


def register_openspiel(game: type[Scenario]) -> None:
    factory = type(game.__name__, (Game,), {"usual": game.usual(), "rules": game})
    pyspiel.register_game(_game_type(game, 2), factory)


def _game_type(game: type[Scenario], sides: int) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name=game.interface_name(),
        long_name=game.title or game.__name__,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if sides == 2 else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=sides,
        min_num_players=sides,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"scenario": game.usual()},
    )


def load_game(scenario: "ScenarioSource | pyspiel.Game" = DEFAULT_SCENARIO) -> "Game":
    """The OpenSpiel game for a scenario's name, its path, a Scenario, or a `cached_tree` of it."""
    if isinstance(scenario, pyspiel.Game):
        return _unwrapped(scenario)
    scenario = load_scenario(scenario)
    scenario.check_listed()
    game: Game = pyspiel.load_game(scenario.interface_name(), {"scenario": _parameter(scenario)})
    return game


def _unwrapped(game: pyspiel.Game) -> "Game":
    while game.get_type().short_name == "cached_tree":
        inner = game.get_parameters()["game"]
        game = pyspiel.load_game(inner.pop("name"), inner)
    if not isinstance(game, Game):
        raise InputError(
            f"{game!s:.60} is not an ssa-wargame game. Give one, or a cached_tree of one."
        )
    return game


def _parameter(scenario: Scenario) -> str:
    """A shipped name, or else the whole scenario.

    OpenSpiel reloads a game from its string, where a path could be cut at a comma, or be missing
    on the machine that unpickles it.
    """
    if scenario.name in shipped_names("scenarios") and scenario == load_scenario(scenario.name):
        return scenario.name
    data = scenario.model_dump(mode="json", exclude_defaults=True) | {"game": scenario.game}
    packed = zlib.compress(json.dumps(data).encode())
    return INLINE + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def _scenario(parameter: str) -> Scenario:
    if not parameter.startswith(INLINE):
        return load_scenario(parameter)
    try:
        packed = base64.urlsafe_b64decode(parameter.removeprefix(INLINE) + "==")
        data = json.loads(zlib.decompressobj().decompress(packed, 4 * MAX_FILE_BYTES))
    except (ValueError, zlib.error):
        raise InputError("The game's inline scenario is damaged. Copy the whole string.") from None
    return scenario_from(data, "the game's inline scenario")


class Game(pyspiel.Game):
    """A player's number is its side's: 0 is Blue and 1 is Red."""

    usual, rules = DEFAULT_SCENARIO, Scenario  # each game registers a subclass with its own

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        scenario = _scenario((params or {}).get("scenario", self.usual))
        if not isinstance(scenario, self.rules):
            raise InputError(f"{scenario.name} is a scenario of another game, {scenario.game}.")
        engine, sides, self._bounds = load_engine(scenario), len(scenario.sides), scenario.bounds()
        info = pyspiel.GameInfo(
            num_distinct_actions=engine.num_actions,
            max_chance_outcomes=self._bounds.outcomes,
            num_players=sides,
            min_utility=-self._bounds.score,
            max_utility=self._bounds.score,
            utility_sum=0.0 if sides == 2 else None,
            max_game_length=self._bounds.decisions,
        )
        super().__init__(
            _game_type(type(scenario), sides), info, {"scenario": _parameter(scenario)}
        )
        self.engine: Engine = engine
        self.scenario: Scenario = scenario

    def __reduce__(self) -> tuple[Any, ...]:
        return load_game, (self.scenario,)

    def new_initial_state(self) -> "GameState":
        return GameState(self, self.engine.opening())

    def wrap(self, state: State) -> "GameState":
        """An engine state as an OpenSpiel state, to show to a policy. It may hold exceptions.

        Its `history()` starts empty; the moves so far are in `state.history`.
        """
        return GameState(self, state)

    def own_state(self, state: pyspiel.State) -> "GameState":
        """A state of this game, or of its `cached_tree`, as one that has views."""
        if isinstance(state, GameState):
            return state
        return self.wrap(reduce(self.engine.apply, state.history(), self.engine.opening()))

    def max_chance_nodes_in_history(self) -> int:
        return self._bounds.rolls

    def make_py_observer(
        self, iig_obs_type: Any = None, params: dict[str, Any] | None = None
    ) -> "Observer":
        if isinstance(iig_obs_type, dict):  # OpenSpiel passes the parameters alone by default
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ValueError(f"The observer takes no parameters, and was given {params}.")
        return Observer(
            self.engine, iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        )


class GameState(pyspiel.State):
    """OpenSpiel deep-copies every attribute on clone; both of these copy as themselves."""

    def __init__(self, game: Game, state: State) -> None:
        super().__init__(game)
        self.engine = game.engine
        self.state = state

    def view(self, player: int | None = None) -> View:
        """What a player knows; by default the player to move. Policies should read only this."""
        return self.engine.view(self.state, self.engine.sides[self._player(player)])

    def current_player(self) -> int:
        mover = self.state.mover
        return int(mover) if mover is not None else OVER if self.state.over else CHANCE

    def _player(self, player: int | None) -> int:
        if (player := self.current_player() if player is None else player) < 0:
            raise ValueError("No player is to move. Name one.")
        return player

    def is_terminal(self) -> bool:
        return self.state.over

    def returns(self) -> list[float]:
        return list(self.state.returns)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(self.engine.chance_outcomes(self.state.position))

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.engine.legal_actions(self.state.position))

    def _apply_action(self, action: int) -> None:
        self.state = self.engine.apply(self.state, action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player >= 0:
            orders = self.engine.orders[player]
            return str(orders[action]) if action < len(orders) else f"unused {action}"
        return self.engine.scenario.describe_outcome(self.state.position, action)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "GameState":
        """A state that `player` cannot tell from this one, drawn from its view alone."""
        state: GameState = self.get_game().new_initial_state()
        for action in resample(self.engine, self.view(player), sampler):
            state.apply_action(action)
        return state

    def __str__(self) -> str:
        # Unique to the history, since OpenSpiel caches best responses by this string.
        moves = self.state.history
        return ", ".join(f"chance {m}" if isinstance(m, int) else str(m) for m in moves)


class Observer:
    """A side's whole log with perfect recall; without it, the present alone."""

    def __init__(self, engine: Engine, kind: Any) -> None:
        if kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            raise ValueError("Each observation is for one player, or public.")
        self._layout = layout_of(engine)
        self._recall = kind.perfect_recall
        self._private = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        size = self._layout.size if self._recall else self._layout.present_size
        self.tensor = np.zeros(size, np.float32)
        self.dict = self._layout.parts(self.tensor)

    def set_from(self, state: GameState, player: int) -> None:
        if self._private:
            self.tensor[:] = self._layout.encode(state.view(player))[: len(self.tensor)]
        else:
            self.tensor.fill(0)
            self.dict["turn"][state.state.position.turn - 1] = 1

    def string_from(self, state: GameState, player: int) -> str:
        view = state.view(player)
        if not self._private:
            return f"turn {view.turn}"
        return information_state(view) if self._recall else _observation(view)


def information_state(view: View) -> str:
    """The information-state string: equal for two views exactly when they are equal."""
    return "; ".join([_clock(view), *map(str, view.log)])


def _clock(view: View) -> str:
    status = "over" if view.over else "waiting" if view.slot is None else f"order {view.slot + 1}"
    return f"{view.side.key} turn {view.turn} {status}"


def _observation(view: View) -> str:
    return "; ".join([_clock(view), *view.scenario.observation(view)])
