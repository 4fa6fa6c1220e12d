"""The batch environment that asks the engine at every move: slower, but for any game at all."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core import Attempt, Side, View, dice
from ..core.engine import Engine, State
from ..core.events import Attempted
from ..tensors import RunningTensor, Tensor, layout_of
from .batch import DECLARED, NOBODY, BatchEnv, Games, Options, log_key, may_choose

REMEMBERED = 2**12


class EngineBatchEnv(BatchEnv):
    """With the same seed, it plays the same games as the faster paths do."""

    def __init__(self, engine: Engine, games: int, seed: int | None, options: Options) -> None:
        super().__init__(engine, games, seed, options)
        self._allowed: dict[Any, list[list[Attempt]]] = {}
        self._start()
        self._seed(seed)

    @property
    def side(self) -> NDArray[np.int8]:
        return np.array([NOBODY if s.over else s.mover for s in self._states], np.int8)

    @property
    def keys(self) -> NDArray[np.uint64]:
        keys = [[log_key(self.engine, log) for log in state.logs] for state in self._states]
        return np.array(keys, np.uint64)

    @property
    def score(self) -> NDArray[np.float64]:
        return np.array([state.score for state in self._states])

    def masks(self, games: Games | None = None) -> NDArray[np.bool_]:
        games = self._all if games is None else games
        masks = np.zeros((len(games), self.num_actions), bool)
        for mask, game in zip(masks, games.tolist(), strict=True):
            mask.put(self._legal(self._states[game]), True)
        return masks

    def game_state(self, game: int) -> State:
        return self._states[game]

    def _legal(self, state: State) -> tuple[int, ...]:
        orders, side = self.engine.legal_actions(state.position), state.mover
        if side is None or not self.attempts[side]:
            return orders
        view, chosen = self.engine.view(state, side), enumerate(self.attempts[side])
        return orders + tuple(
            self.engine.num_actions + place
            for place, attempt in chosen
            if may_choose(view.log, side, attempt, self._tries) and not view.refusal(attempt)
        )

    def _start(self) -> None:
        self._states = [self.engine.opening()] * self.games
        self._running = [self._blank_tensors() for _ in range(self.games)]
        self._roll()
        spare = np.zeros(self.games), np.zeros(self.games, bool)
        while self.auto_reset and self._end(self._all.tolist(), *spare):
            self._roll()

    def _blank_tensors(self) -> list[RunningTensor]:
        return [RunningTensor(layout_of(self.engine), side) for side in Side]

    def _advance(self, actions: NDArray[np.intp]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        before = self._states
        self._states = [
            before[game] if before[game].over else self._played(game, action)
            for game, action in enumerate(actions.tolist())
        ]
        scores, done = np.zeros(self.games), np.zeros(self.games, bool)
        going = [game for game, state in enumerate(before) if not state.over]
        self._end(going, scores, done)
        self._roll()
        while self._end([g for g in going if self.auto_reset or not done[g]], scores, done):
            self._roll()  # a roll ended some games
        return scores, done

    def _end(self, games: list[int], scores: NDArray[np.float64], done: NDArray[np.bool_]) -> bool:
        """Score those of the games that are over, and say if there are any."""
        ended = [game for game in games if self._states[game].over]
        for game in ended:
            if not done[game]:  # or else it is a new one, which chance ended before any order
                scores[game], done[game] = self._states[game].returns[Side.RED], True
            if self.auto_reset:
                self._states[game] = self.engine.opening()
                self._running[game] = self._blank_tensors()
        return bool(ended)

    def _roll(self) -> None:
        """Play chance's moves and the random exceptions, until a side is to move in every game."""
        states, engine, games = self._states, self.engine, list(range(self.games))
        while games := [game for game in games if states[game].at_chance or self._excepted(game)]:
            for game, roll in zip(games, self._dice.random(len(games)).tolist(), strict=True):
                outcomes = engine.chance_outcomes(states[game].position)
                states[game] = engine.apply(states[game], dice.pick(outcomes, roll))

    def _excepted(self, game: int) -> bool:
        """Perhaps make a random exception the mover's move, which leaves its roll to come."""
        state, draw = self._states[game], self._dice.random
        if not self.exceptions or (side := state.mover) is None or draw() >= self.exceptions:
            return False
        view = self.engine.view(state, side)
        tried = tuple(e.effect for e in view.log if type(e) is Attempted and e.side is side)
        if (key := (side, view.turn, view.slot, view.own, tried)) not in self._allowed:
            if len(self._allowed) > REMEMBERED:
                self._allowed.clear()
            self._allowed[key] = _allowed(view)
        effects = self._allowed[key]
        if not effects:
            return False
        aims = effects[int(draw() * len(effects))]
        attempt = aims[int(draw() * len(aims))]._replace(open=draw() < DECLARED)
        self._states[game] = self.engine.apply(state, attempt)
        return True

    def _tensors(self, games: Games, sides: NDArray[Any]) -> Tensor:
        pairs = zip(games.tolist(), sides.tolist(), strict=True)
        rows = [self._running[game][side].at(self._states[game]) for game, side in pairs]
        return np.array(rows, np.float32).reshape(len(games), self.observation_size)

    def _legal_at(self, shares: NDArray[np.float64]) -> NDArray[np.intp]:
        legal = (self._legal(state) or (0,) for state in self._states)
        pairs = zip(legal, shares.tolist(), strict=True)
        return np.array([actions[int(share * len(actions))] for actions, share in pairs], np.intp)


def _allowed(view: View) -> list[list[Attempt]]:
    """For each effect that the side may try, the ways to aim it."""
    by_effect = (
        [
            attempt
            for k in (view.scenario.target_numbers if effect.aimed else [None])
            if not view.refusal(attempt := Attempt(name, k, effect.base_rate / 100))
        ]
        for name, effect in view.scenario.effects_of(view.side).items()
    )
    return [aims for aims in by_effect if aims]
