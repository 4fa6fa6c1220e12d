"""The batch environment on the compiled rules, for a scenario of any size."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core import IllegalMoveError, Side
from ...core.engine import Engine, State
from ...files import InputError
from ...interfaces.batch import NOBODY, BatchEnv, Games, Options
from ...local import local_layout
from ...tensors import Tensor, layout_of
from ..asset_observations import secrets_size
from ..assets import roster_of
from ..bounds import max_decisions
from ..orders import Attempt
from ..scenario import settings_of
from . import asset_tensors, records, rules, side_tensors


class CompiledBatchEnv(BatchEnv):
    """By asset, a step is one asset's choice, with the observation and actions that it has in
    the AEC environment. Rows are as wide as the wider side needs, and end in zeros.
    """

    def __init__(self, engine: Engine, games: int, seed: int | None, options: Options) -> None:
        super().__init__(engine, games, seed, options)
        self.by_asset = tuple(control == "asset" for control in options.controls)
        if any(self.by_asset) and (options.exceptions or options.talk):
            raise InputError("An exception takes the place of a side's order: use control='side'.")
        roster, scenario = roster_of(engine), settings_of(engine)
        sizes = [
            (local_layout(engine, side).size, roster.num_actions(side))
            if self.by_asset[side]
            else (self.observation_size, self.num_actions)
            for side in Side
        ]
        self.observation_size, self.num_actions = map(max, zip(*sizes, strict=True))
        self._numbers = records.numbers_of(engine, self.by_asset, self.attempts, options.tries)
        self._plan, self._local_plans = side_tensors.plan_of(engine), asset_tensors.plans_of(engine)
        self.positions = np.zeros(self.games, records.GAME)  # secrets included
        self.positions["row"] = self._all
        # A decision is at most an order, its roll, what that showed, and a report or a cue.
        rolls = bool(scenario.cards or options.exceptions or options.talk)
        room = (4 if rolls else 2) * max_decisions(scenario)
        self._logs = np.empty((self.games, 3, room), records.EVENT)
        self._memories = np.zeros((self.games, len(Side)), asset_tensors.MEMORY)
        self._replayed: dict[int, tuple[int, State]] = {}
        self._start()
        self._seed(seed)

    @property
    def side(self) -> NDArray[np.int8]:
        return self._sides.copy()

    @property
    def asset(self) -> NDArray[np.intp]:
        """By asset, who is up: Blue's radar is 0 and SENTINEL-k is k; Red's vehicles are from 0."""
        g = self.positions
        return np.where(g["phase"] == records.BLUE, g["up"], g["slot"]).astype(np.intp)

    @property
    def keys(self) -> NDArray[np.uint64]:
        keys: NDArray[np.uint64] = self.positions["key"].copy()
        if self.by_asset[Side.BLUE]:
            keys[:, Side.BLUE] += self.positions["up"].astype(np.uint64)
        return keys

    @property
    def score(self) -> NDArray[np.float64]:
        return np.array(self.positions["score"])

    def masks(self, games: Games | None = None) -> NDArray[np.bool_]:
        return self._masks.copy() if games is None else self._masks.take(games, axis=0)

    def observe(self, games: Games | None = None) -> Tensor:
        if not any(self.by_asset):
            return super().observe(games)
        games = self._all if games is None else self._checked(games)
        sides, rows = self.side[games], np.zeros((len(games), self.observation_size), np.float32)
        if all(self.by_asset):
            self._write_local(games, np.maximum(sides, 0), self.asset[games] * (sides >= 0), rows)
            rows[sides == NOBODY] = 0
            return rows
        for side in Side:
            own = games[at := np.flatnonzero(sides == side)]
            seen = self.local(side, own) if self.by_asset[side] else self.tensors(side, own)
            rows[at, : seen.shape[1]] = seen
        return rows

    def local(self, side: Side, games: Games, pasts: bool = False) -> Tensor:
        """The observation of the asset that is up, and with `pasts`, then each asset's past."""
        layout, games = local_layout(self.engine, Side(side)), self._checked(games)
        assets = self.asset[games]
        if (assets >= layout.assets).any():
            raise InputError(f"{side.label}'s assets are 0 to {layout.assets - 1}, one a game.")
        width = layout.size + pasts * layout.assets * (layout.past.stop - layout.past.start)
        rows = np.zeros((len(games), width), np.float32)
        self._write_local(games, np.full(len(games), side), assets, rows, pasts * layout.size)
        return rows

    def secrets(self, games: Games) -> Tensor:
        """For the critic of the asset that is up: the budgets, every vehicle, and Blue's evidence
        and the truth at two SENTINELs. They are Red's target and the asset's own.
        """
        rows = np.zeros((len(games), secrets_size(self.engine)), np.float32)
        batch = self._numbers, self._local_plans, self.positions, self._logs, self._memories
        asset_tensors.write_secrets(*batch, self._checked(games), rows)
        return rows

    def game_state(self, game: int) -> State:
        serial, count = self.positions["serial"][game], self.positions["logged"][game, -1]
        known, state = self._replayed.get(game, (None, self.engine.opening()))
        state = state if known == serial else self.engine.opening()
        for move in self._logs[game, records.MOVES, len(state.history) : count].tolist():
            state = self.engine.apply(state, self._move(move))
        self._replayed[game] = serial, state
        return state

    def _move(self, event: Sequence[int]) -> Any:
        kind, _, _, k, declared, what, value = event
        if kind == records.DRAWN:
            name, effect = list(self.engine.scenario.effects.items())[what]
            return Attempt(name, k or None, effect.base_rate / 100, bool(declared))
        return value if what == records.MOVES else self.move(Side(what), value)

    def _checked(self, games: Games) -> Games:
        """Compiled code would read past the end."""
        if games is self._all:
            return games
        if np.ndim(games) != 1 or np.asarray(games).dtype == bool:
            raise InputError("Name games by a list of their places in the batch.")
        return self._all[games]

    def _write_local(
        self, games: Games, sides: NDArray[Any], assets: Games, rows: Tensor, pasts_at: int = 0
    ) -> None:
        batch = self._numbers, self._local_plans, self.positions, self._logs, self._memories
        seats = sides.astype(np.intp), assets.astype(np.intp, copy=False)
        asset_tensors.write_observations(*batch, games, *seats, pasts_at, rows)

    def _start(self) -> None:
        rules.begin(self._numbers, self.positions)
        self._settle()

    def _settle(self) -> None:
        rules.settle(self._numbers, self.positions, self._logs, self._dice, self.exceptions)
        self._masks = np.zeros((self.games, self.num_actions), bool)
        self._sides = np.empty(self.games, np.int8)
        rules.write_masks(self._numbers, self.positions, self._masks, self._sides)

    def hindmost(self) -> NDArray[np.int8]:
        """Blue's assets take more steps in some turns than in others, so Red waits for them."""
        sides = self.side
        if self.by_asset[Side.BLUE] and (sides == 0).any():
            sides[sides == 1] = NOBODY
        return sides

    def catch_up(self, actions: NDArray[np.intp]) -> NDArray[np.float64]:
        return self._advance(self._numbers_in(actions), self.hindmost())[0]

    def _advance(
        self, actions: NDArray[np.intp], movers: NDArray[np.int8] | None = None
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        movers = self._sides if movers is None else movers
        scores, done = np.zeros(self.games), np.zeros(self.games, bool)
        batch, actions = (self._numbers, self.positions, self._logs, self._masks), np.array(actions)
        if (game := rules.act(*batch, actions, movers, bool(self.auto_reset), scores, done)) >= 0:
            self._refuse(game, int(actions[game]))
        self._settle()
        return scores, done

    def _refuse(self, game: int, action: int) -> None:
        number: int | None = action
        if self.side[game] == Side.BLUE and self.by_asset[Side.BLUE]:
            _, _, agent, own = roster_of(self.engine).assets[Side.BLUE][self.asset[game]]
            if not 0 <= action < len(own) or (number := own[action]) is None:
                raise IllegalMoveError(f"Game {game}, action {action}: {agent} has no such action.")
        self._played(game, action, number)
        raise AssertionError("The engine allows an action that the compiled rules refuse.")

    def _tensors(self, games: Games, sides: NDArray[Any]) -> Tensor:
        tensors = np.empty((len(games), layout_of(self.engine).size), np.float32)
        batch = self._numbers, self._plan, self.positions, self._logs
        side_tensors.write_tensors(*batch, self._checked(games), sides.astype(np.intp), tensors)
        return tensors

    def _legal_at(self, shares: NDArray[np.float64]) -> NDArray[np.intp]:
        picks = np.empty(self.games, np.intp)
        rules.write_picks(self._masks, shares, picks)
        return picks
