"""Many games stepped together, NumPy in and out: what every batch environment has in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core import Attempt, IllegalMoveError, Scenario, Side
from ..core.engine import Engine, State
from ..core.events import Attempted, Event, Log
from ..files import InputError
from ..tensors import Tensor, layout_of

Games = NDArray[np.intp]  # places in the batch
NOBODY = -1  # the mover in a game that is over
DECLARED = 0.25  # the share of random exceptions that are made open by choice
Talk = Mapping[str, float]  # each effect's chance


class Options(NamedTuple):
    """As `batch_env` describes them."""

    auto_reset: bool = True
    controls: tuple[str, str] = ("side", "side")
    exceptions: float = 0.0
    talk: Talk = {}  # noqa: RUF012
    tries: int = 1


class Batch(NamedTuple):
    """One row for each game. No array is reused, so a learner may keep them."""

    side: NDArray[np.int8]  # the mover: 0 is Blue, 1 is Red
    observation: Tensor  # the mover's information-state tensor
    action_mask: NDArray[np.bool_]
    rewards: NDArray[np.float64]  # Blue's and Red's, in the games that this step ended
    done: NDArray[np.bool_]  # whether this step ended the game


class BatchEnv(ABC):
    """Each step takes one action in every game, from whichever side is to move there.

    With `auto_reset`, a game that ends is replaced at once: its row holds the old game's rewards
    and the new game's first decision. Without it, the game stays over: its side is -1, its mask
    and observation are zero, and its action is ignored.

    `step` is `advance` and then `observe`. A learner can save most of its work by calling them
    apart, and observing only one game for each distinct key of the mover.
    """

    def __init__(self, engine: Engine, games: int, seed: int | None, options: Options) -> None:
        if not isinstance(games, int | np.integer) or games < 1:
            raise InputError(f"A batch needs a whole number of games, at least 1, not {games!r}.")
        if not 0 <= options.exceptions <= 1:
            raise InputError(f"exceptions is a chance, from 0 to 1, not {options.exceptions!r}.")
        if options.exceptions and not engine.scenario.effects:
            raise InputError(f"{engine.scenario.name} has no effects to draw exceptions from.")
        if options.exceptions and options.talk:
            raise InputError("Exceptions are random or chosen. Give `exceptions` or `talk`.")
        if not isinstance(options.tries, int | np.integer) or not 1 <= options.tries <= 1000:
            raise InputError(f"tries is a whole number, from 1 to 1,000, not {options.tries!r}.")
        self.engine = engine
        self.games = int(games)
        self.auto_reset, self.exceptions = options.auto_reset, float(options.exceptions)
        self.attempts = chosen_attempts(engine.scenario, options.talk)
        self.controls, self._tries = options.controls, options.tries
        self.observation_size = layout_of(engine).size
        self.num_actions = engine.num_actions + max(map(len, self.attempts))
        self._all: Games = np.arange(games)
        self._seed(seed)

    def reset(self, seed: int | None = None) -> Batch:
        """Start every game again. Without a seed, the dice carry on."""
        self.restart(seed)
        return self._batch(np.zeros(self.games), np.zeros(self.games, bool))

    def step(self, actions: ArrayLike) -> Batch:
        """An illegal action raises IllegalMoveError, with the reason, and changes no game."""
        return self._batch(*self.advance(actions))

    def restart(self, seed: int | None = None) -> None:
        """`reset`, without observing."""
        if seed is not None:
            self._seed(seed)
        self._start()

    def advance(self, actions: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """`step`, without observing: Red's reward in each game, and which games ended."""
        return self._advance(self._numbers_in(actions))

    def _numbers_in(self, actions: ArrayLike) -> NDArray[np.intp]:
        chosen = np.asarray(actions)
        if chosen.shape != (self.games,) or chosen.dtype.kind not in "iu":
            raise IllegalMoveError(
                f"Give {self.games:,} whole numbers, one for each game, not an array of "
                f"{chosen.dtype} with shape {chosen.shape}."
            )
        return chosen.astype(np.intp, copy=False)

    def hindmost(self) -> NDArray[np.int8]:
        """`side`, but -1 in any game that `catch_up` would hold back."""
        return self.side

    def catch_up(self, actions: NDArray[np.intp]) -> NDArray[np.float64]:
        """Red's rewards, from advancing the hindmost games. Games in step ask a network less."""
        return self.advance(actions)[0]

    def state(self, games: Games | None = None) -> Tensor:
        """Blue's tensor and then Red's, as in PettingZoo's `state()`. For critics, not players."""
        games = self._all if games is None else games
        return np.hstack([self.tensors(side, games) for side in Side])

    def tensors(self, side: Side, games: Games) -> Tensor:
        """One side's information-state tensor, whoever is to move."""
        return self._tensors(games, np.full(len(games), Side(side)))

    def move(self, side: Side, action: int) -> int | Attempt:
        """A side's action as the engine takes it."""
        chosen = action - self.engine.num_actions
        return self.attempts[side][chosen] if 0 <= chosen < len(self.attempts[side]) else action

    def observe(self, games: Games | None = None) -> Tensor:
        """The mover's tensor, in all games or in some."""
        games, sides = (self._all, self.side) if games is None else (games, self.side[games])
        tensors = self._tensors(games, np.maximum(sides, 0))
        if not self.auto_reset:
            tensors[sides == NOBODY] = 0
        return tensors

    def sample(self) -> NDArray[np.intp]:
        """A uniformly random legal action for each game. It does not disturb the dice."""
        return self._legal_at(self._choices.random(self.games))

    @property
    @abstractmethod
    def side(self) -> NDArray[np.int8]:
        """The mover in each game."""

    @property
    @abstractmethod
    def keys(self) -> NDArray[np.uint64]:
        """Games × sides: a hash of all that the side has seen, which is the same in every run."""

    @property
    @abstractmethod
    def score(self) -> NDArray[np.float64]:
        """Red's score so far, which neither side can see. For critics, not players."""

    @abstractmethod
    def masks(self, games: Games | None = None) -> NDArray[np.bool_]:
        """The mover's legal actions, in all games or in some."""

    @abstractmethod
    def game_state(self, game: int) -> State:
        """One game as the engine holds it, secrets included."""

    @abstractmethod
    def _start(self) -> None: ...

    @abstractmethod
    def _advance(
        self, actions: NDArray[np.intp]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]: ...

    @abstractmethod
    def _tensors(self, games: Games, sides: NDArray[Any]) -> Tensor: ...

    @abstractmethod
    def _legal_at(self, shares: NDArray[np.float64]) -> NDArray[np.intp]:
        """In each game, the action that lies this share of the way along the legal ones."""

    def _seed(self, seed: int | None) -> None:
        self._dice, self._choices = np.random.default_rng(seed).spawn(2)

    def _batch(self, scores: NDArray[np.float64], done: NDArray[np.bool_]) -> Batch:
        rewards = np.column_stack([0.0 - scores, scores])
        return Batch(self.side, self.observe(), self.masks(), rewards, done)

    def _played(self, game: int, action: int, number: int | None = None) -> State:
        """The engine's state after the action, or its refusal. An asset's has a side's `number`."""
        state = self.game_state(game)
        side = state.mover
        assert side is not None
        move, log = self.move(side, action if number is None else number), state.logs[side]
        try:
            if isinstance(move, Attempt) and not may_choose(log, side, move, self._tries):
                raise IllegalMoveError(f"Each effect has one try, and a side {self._tries} in all.")
            return self.engine.apply(state, move)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"Game {game}, action {action}: {error}") from None


def chosen_attempts(scenario: Scenario, talk: Talk) -> tuple[tuple[Attempt, ...], ...]:
    """For each side, the exceptions that follow the numbered orders as actions."""
    for name, chance in talk.items():
        if name not in scenario.effects:
            raise InputError(f"talk: {scenario.name} has no effect {name!r:.60}.")
        if not 0 <= chance <= 1:
            raise InputError(f"talk: {name} needs a chance, from 0 to 1, not {chance!r}.")
    return tuple(
        tuple(
            scenario.attempt_type(name, k, talk[name])
            for name, effect in scenario.effects_of(side).items()
            if name in talk
            for k in (scenario.target_numbers if effect.aimed else [None])
        )
        for side in Side
    )


def may_choose(log: Log, side: Side, attempt: Attempt, tries: int) -> bool:
    """A fact helps once in a game, so an effect has its best chance only once."""
    tried = [e.effect for e in log if type(e) is Attempted and e.side is side]
    return len(tried) < tries and attempt.effect not in tried


def log_key(engine: Engine, log: Log) -> int:
    """64 bits for a log. Events carry their turn and slot, so their order need not be hashed."""
    return sum(_event_key(engine, event) for event in log) % 2**64


@lru_cache(maxsize=2**14)
def _event_key(engine: Engine, event: Event) -> int:
    text = engine.rules.event_text(event)
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())
