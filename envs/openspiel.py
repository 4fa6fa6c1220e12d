"""The OpenSpiel game `ssa_proximity`: a thin Game, State and Observer over the engine."""

import base64
import json
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel

from .bounds import max_chance_nodes, max_decisions, max_score
from .engine import Engine, State, load_engine
from .files import MAX_FILE_BYTES, InputError, shipped_names, validate
from .orders import Side
from .position import Blue, Phase
from .resample import resample
from .scenario import DEFAULT_SCENARIO, Scenario, ScenarioSource, load_scenario
from .tensors import layout_of
from .turns import lost_report
from .view import View

INLINE = "inline:"

GAME_TYPE = pyspiel.GameType(
    short_name="ssa_proximity",
    long_name="SSA Proximity Wargame",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification={"scenario": DEFAULT_SCENARIO},
)

_PLAYER = {
    Phase.BLUE: 0,
    Phase.RED: 1,
    Phase.DRAW: int(pyspiel.PlayerId.CHANCE),
    Phase.ROLL: int(pyspiel.PlayerId.CHANCE),
    Phase.REPORT: int(pyspiel.PlayerId.CHANCE),
    Phase.OVER: int(pyspiel.PlayerId.TERMINAL),
}


def load_game(scenario: ScenarioSource = DEFAULT_SCENARIO) -> "ProximityGame":
    """The OpenSpiel game for a scenario's name, its path, or a Scenario."""
    game: ProximityGame = pyspiel.load_game(
        GAME_TYPE.short_name, {"scenario": _parameter(load_scenario(scenario))}
    )
    return game


def _parameter(scenario: Scenario) -> str:
    """A shipped name, or else the whole scenario.

    OpenSpiel reloads a game from its string, where a path could be cut at a comma, or be missing
    on the machine that unpickles it.
    """
    if scenario.name in shipped_names("scenarios") and scenario == load_scenario(scenario.name):
        return scenario.name
    packed = zlib.compress(scenario.model_dump_json(exclude_defaults=True).encode())
    return INLINE + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def _scenario(parameter: str) -> Scenario:
    if not parameter.startswith(INLINE):
        return load_scenario(parameter)
    try:
        packed = base64.urlsafe_b64decode(parameter.removeprefix(INLINE) + "==")
        data = json.loads(zlib.decompressobj().decompress(packed, 4 * MAX_FILE_BYTES))
    except (ValueError, zlib.error):
        raise InputError("The game's inline scenario is damaged. Copy the whole string.") from None
    return validate(Scenario, data, "the game's inline scenario")


class ProximityGame(pyspiel.Game):
    """Player 0 is Blue and player 1 is Red."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        scenario = _scenario((params or {}).get("scenario", DEFAULT_SCENARIO))
        engine = load_engine(scenario)
        info = pyspiel.GameInfo(
            num_distinct_actions=engine.num_actions,
            max_chance_outcomes=2 ** len(scenario.sentinels) + bool(scenario.comms.loss),
            num_players=2,
            min_utility=-max_score(scenario),
            max_utility=max_score(scenario),
            utility_sum=0.0,
            max_game_length=max_decisions(scenario),
        )
        super().__init__(GAME_TYPE, info, {"scenario": _parameter(scenario)})
        self.engine: Engine = engine
        self.scenario: Scenario = scenario

    def __reduce__(self) -> tuple[Any, ...]:
        return load_game, (self.scenario,)

    def new_initial_state(self) -> "ProximityState":
        return ProximityState(self, self.engine.opening())

    def wrap(self, state: State) -> "ProximityState":
        """An engine state as an OpenSpiel state, to show to a policy. It may hold exceptions.

        Its `history()` starts empty; the moves so far are in `state.history`.
        """
        return ProximityState(self, state)

    def max_chance_nodes_in_history(self) -> int:
        return max_chance_nodes(self.scenario)

    def make_py_observer(
        self, iig_obs_type: Any = None, params: dict[str, Any] | None = None
    ) -> "ProximityObserver":
        if isinstance(iig_obs_type, dict):  # OpenSpiel passes the parameters alone by default
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ValueError(f"The observer takes no parameters, and was given {params}.")
        return ProximityObserver(
            self.engine, iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        )


class ProximityState(pyspiel.State):
    """OpenSpiel deep-copies every attribute on clone; both of these copy as themselves."""

    def __init__(self, game: ProximityGame, state: State) -> None:
        super().__init__(game)
        self.engine = game.engine
        self.state = state

    def view(self, player: int | None = None) -> View:
        """What a player knows; by default the player to move. Policies should read only this."""
        return self.engine.view(
            self.state, Side(self.current_player() if player is None else player)
        )

    def current_player(self) -> int:
        return _PLAYER[self.state.position.phase]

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
        if self.state.position.phase is Phase.DRAW:
            return f"target {action + 1}"
        if self.state.position.phase is Phase.ROLL:
            return "success" if action else "shortfall"
        if action == lost_report(self.engine.scenario):
            return "report lost"
        found = [str(k) for k in self.engine.scenario.sentinels if action >> (k - 1) & 1]
        return f"contact {'+'.join(found)}" if found else "no contact"

    def resample_from_infostate(
        self, player: int, sampler: Callable[[], float]
    ) -> "ProximityState":
        """A state that `player` cannot tell from this one, drawn from its view alone."""
        state: ProximityState = self.get_game().new_initial_state()
        for action in resample(self.engine, self.view(player), sampler):
            state.apply_action(action)
        return state

    def __str__(self) -> str:
        # Unique to the history, since OpenSpiel caches best responses by this string.
        moves = self.state.history
        return ", ".join(f"chance {m}" if isinstance(m, int) else str(m) for m in moves)


class ProximityObserver:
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

    def set_from(self, state: ProximityState, player: int) -> None:
        if self._private:
            self.tensor[:] = self._layout.encode(state.view(player))[: len(self.tensor)]
        else:
            self.tensor.fill(0)
            self.dict["turn"][state.state.position.turn - 1] = 1

    def string_from(self, state: ProximityState, player: int) -> str:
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
    own = view.own
    if isinstance(own, Blue):
        tracks = sorted(view.tracks.items())
        facts = [f"isr {own.isr}", f"burns {own.burns}"]
        facts += [f"{'contact' if track.contact else 'clear'} {k}" for k, track in tracks]
    else:
        facts = [f"fuel {own.fuel}", f"target {own.target}", *map(str, own.places)]
        facts += ["radar"] * own.cued + [f"thrown{vehicle + 1}" for vehicle in own.thrown]
    return "; ".join([_clock(view), *facts, *(f"played {card}" for card in own.played)])


pyspiel.register_game(GAME_TYPE, ProximityGame)
