"""The engine: the one place where a game's state changes."""

from collections.abc import Callable
from functools import lru_cache, partial
from operator import index
from typing import Any, NamedTuple, Self

from . import turns
from .events import Log
from .orders import Attempt, IllegalMoveError, Order, Side
from .position import Blue, Phase, Position, Red
from .scenario import DEFAULT_SCENARIO, Scenario, ScenarioSource, load_scenario
from .turns import Move
from .view import View

CACHED_POSITIONS = 2**16
_OVER = Phase.OVER  # looking a member up on its enum is slow
_AT_CHANCE = frozenset({Phase.DRAW, Phase.ROLL, Phase.REPORT})


class State(NamedTuple):
    """A game so far. It is immutable, so copies share it."""

    position: Position
    score: float = 0.0  # Red's, hidden from both sides until the end
    logs: tuple[Log, Log] = ((), ())
    history: tuple[Move, ...] = ()

    @property
    def mover(self) -> Side | None:
        return turns.MOVERS[self.position.phase]

    @property
    def over(self) -> bool:
        return self.position.phase is _OVER

    @property
    def at_chance(self) -> bool:
        return self.position.phase in _AT_CHANCE

    @property
    def returns(self) -> tuple[float, float]:
        """Blue's and Red's. Zero until the end, since a running score would give Red away."""
        # Rounding makes the sum independent of the order in which payoffs were added.
        score = round(self.score, 12) + 0.0 if self.over else 0.0
        return 0.0 - score, score

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


class Engine:
    """The rules bound to one scenario, with their answers cached."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.orders = tuple(scenario.orders(side) for side in Side)
        self.num_actions = max(map(len, self.orders))
        self.advance = lru_cache(CACHED_POSITIONS)(partial(turns.advance, scenario))
        self.chance_outcomes = lru_cache(CACHED_POSITIONS)(partial(turns.chance_outcomes, scenario))
        self._opening = State(turns.opening(scenario))
        self._legal = lru_cache(CACHED_POSITIONS)(self._find_legal)
        # Where Red has many ways to stand, moves seldom repeat, and keeping them costs time.
        stands = (1 + 2 * len(scenario.sentinels)) ** len(scenario.red.vehicles) * scenario.turns
        self._numbered: Callable[[Position, int], tuple[Move, turns.Step]] = self._find_numbered
        if stands <= CACHED_POSITIONS // 16:
            self._numbered = lru_cache(CACHED_POSITIONS)(self._find_shared)
        # One object for equal values: lookups then match by identity, and there is less to collect.
        self._shared: Callable[[Any], Any] = lru_cache(CACHED_POSITIONS)(lambda value: value)

    def __reduce__(self) -> tuple[Any, ...]:
        return _engine_from_json, (self.scenario.model_dump_json(),)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def opening(self) -> State:
        """The state before Red's target is drawn."""
        return self._opening

    def legal_actions(self, position: Position) -> tuple[int, ...]:
        """The mover's legal action numbers, ascending; none at a chance node or after the end."""
        if (side := turns.MOVERS[position.phase]) is None:
            return ()
        return self._legal(side, position.turn, position.slot, position.own(side))

    def _find_legal(self, side: Side, turn: int, slot: int, own: Blue | Red) -> tuple[int, ...]:
        return tuple(
            action
            for action, order in enumerate(self.orders[side])
            if turns.refusal(self.scenario, turn, slot, own, order) is None
        )

    def view(self, state: State, side: Side) -> View:
        position = state.position
        return View(
            scenario=self.scenario,
            side=side,
            turn=position.turn,
            slot=position.slot if state.mover is side else None,
            over=state.over,
            own=position.own(side),
            log=state.logs[side],
        )

    def apply(self, state: State, move: Move) -> State:
        """The state after an order, an exception, an action number or a chance outcome.

        Raises IllegalMoveError, with the reason, if the move is not allowed.
        """
        before, score, (blue_log, red_log), history = state
        if isinstance(move, (Order, Attempt)):
            move = self._checked(before, move)
            step = self.advance(before, move)
        else:
            move, step = self._numbered(before, whole_number(move))
        position, payoff, (blue_sees, red_sees) = step
        logs = (blue_log + blue_sees, red_log + red_sees)
        return State(position, score + payoff, logs, (*history, move))

    def _find_numbered(self, position: Position, number: int) -> tuple[Move, turns.Step]:
        """The move that an action number or a chance outcome stands for, and what it does."""
        side = turns.mover(position)
        move: Move = number
        if side is None:
            if not turns.can_happen(self.scenario, position, number):
                raise _nobodys_move(position, number)
        elif 0 <= number < len(self.orders[side]):
            move, own = self.orders[side][number], position.own(side)
            if refusal := turns.refusal(self.scenario, position.turn, position.slot, own, move):
                raise IllegalMoveError(refusal)
        else:
            last = len(self.orders[side]) - 1
            raise IllegalMoveError(f"{side.label}'s actions are 0 to {last}, not {number}.")
        return move, turns.advance(self.scenario, position, move)

    def _find_shared(self, position: Position, number: int) -> tuple[Move, turns.Step]:
        move, (after, payoff, (blue_sees, red_sees)) = self._find_numbered(position, number)
        share = self._shared
        after = share(after._replace(blue=share(after.blue), red=share(after.red)))
        return move, turns.Step(after, payoff, share((share(blue_sees), share(red_sees))))

    def _checked(self, position: Position, move: Order | Attempt) -> Order | Attempt:
        if (side := turns.mover(position)) is None:
            raise _nobodys_move(position, move)
        if refusal := self.view(State(position), side).refusal(move):
            raise IllegalMoveError(refusal)
        # Equal moves share a cache entry, so a NumPy 1 or a 1.0 must not get into other games.
        if isinstance(move, Order):
            return self.orders[side][self.orders[side].index(move)]
        sentinel = None if move.sentinel is None else int(move.sentinel)
        return Attempt(str(move.effect), sentinel, float(move.chance), bool(move.open))


def _nobodys_move(position: Position, move: Move) -> IllegalMoveError:
    over = position.phase is Phase.OVER
    return IllegalMoveError("The game is over." if over else f"Chance cannot give {move} here.")


def whole_number(action: Any) -> int:
    try:
        return index(action)
    except TypeError:
        raise IllegalMoveError(f"An action is a whole number, not {action!r:.60}.") from None


def load_engine(scenario: ScenarioSource = DEFAULT_SCENARIO) -> Engine:
    """The engine for a scenario. Equal scenarios share one, and with it its caches."""
    return _engine_from_json(load_scenario(scenario).model_dump_json())


@lru_cache(maxsize=8)
def _engine_from_json(text: str) -> Engine:
    return Engine(Scenario.model_validate_json(text))
