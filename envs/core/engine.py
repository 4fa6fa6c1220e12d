"""The engine: the one place where a game's state changes."""

from collections.abc import Callable
from functools import lru_cache
from operator import add, index
from typing import Any, NamedTuple, Self

from .conformance import check_rules
from .dice import Roll
from .events import Log
from .games import is_built_in
from .loading import DEFAULT_SCENARIO, ScenarioSource, load_scenario
from .moves import Attempt, IllegalMoveError, Move, Order
from .scenario import CHANCE, OVER, Scenario, Step
from .sides import Side
from .stepping import slot_of
from .view import Present, View

CACHED_POSITIONS = 2**16

_Made = tuple[Move, Step, Side | None, bool]  # a move, what it does, who is then up, and if it ends


class State(NamedTuple):
    """A game so far. It is immutable, so copies share it."""

    position: Any
    mover: Side | None  # None at a chance node and after the end
    over: bool
    score: Any  # Red's, or one for each of several sides. It is hidden from all until the end
    logs: tuple[Log, ...]
    history: tuple[Move, ...]

    @property
    def turn(self) -> int:
        turn: int = self.position.turn
        return turn

    @property
    def slot(self) -> int:
        return slot_of(self.position)

    @property
    def at_chance(self) -> bool:
        return self.mover is None and not self.over

    @property
    def zero_sum(self) -> bool:
        return len(self.logs) == 2 and not isinstance(self.score, tuple)

    @property
    def scores(self) -> tuple[float, ...]:
        """Each side's so far."""
        # Rounding makes the sum independent of the order in which payoffs were added.
        if self.zero_sum:
            score = round(self.score, 12) + 0.0
            return 0.0 - score, score
        return tuple(round(each, 12) + 0.0 for each in self.score or [0.0] * len(self.logs))

    @property
    def returns(self) -> tuple[float, ...]:
        """Each side's. Zero until the end, since a running score would give secrets away."""
        return self.scores if self.over else (0.0,) * len(self.logs)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


class Engine:
    """The rules bound to one scenario, with their answers cached."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.sides = scenario, scenario.sides
        self.rules = rules = scenario.stepper()
        self.orders = tuple(tuple(scenario.orders(side)) for side in self.sides)
        self.num_actions = max(map(len, self.orders))
        self.advance = lru_cache(CACHED_POSITIONS)(rules.step)
        self.chance_outcomes = lru_cache(CACHED_POSITIONS)(rules.outcomes)
        self.legal_at = lru_cache(CACHED_POSITIONS)(self._find_legal)
        self._opening = self.state_at(scenario.opening())
        self._numbered: Callable[[Any, int], _Made] = self._find_numbered
        if rules.positions_repeat:
            self._numbered = lru_cache(CACHED_POSITIONS)(self._find_shared)
        # One object for equal values: lookups then match by identity, and there is less to collect.
        self._shared: Callable[[Any], Any] = lru_cache(CACHED_POSITIONS, typed=True)(lambda x: x)
        if not is_built_in(scenario):
            check_rules(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _engine_from_json, (type(self.scenario), self.scenario.model_dump_json())

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def opening(self) -> State:
        """The state before any move or roll."""
        return self._opening

    def state_at(self, position: Any, logs: tuple[Log, ...] | None = None) -> State:
        """A state with no history."""
        return State(position, *self._up(position), 0.0, logs or ((),) * len(self.sides), ())

    def mover(self, position: Any) -> Side | None:
        """The side to move; None at a chance node and after the end."""
        return self._up(position)[0]

    def _up(self, position: Any) -> tuple[Side | None, bool]:
        mover = self.rules.mover(position)
        return self.sides[mover] if mover >= 0 else None, mover == OVER

    def legal_actions(self, position: Any) -> tuple[int, ...]:
        """The mover's legal action numbers, ascending; none at a chance node or after the end."""
        if (mover := self.rules.mover(position)) < 0:
            return ()
        side = self.sides[mover]
        slot = getattr(position, "slot", 0)
        return self.legal_at(side, position.turn, slot, self.rules.own(position, side))

    def _find_legal(self, side: Side, turn: int, slot: int, own: Any) -> tuple[int, ...]:
        present, refusal = Present(side, turn, slot, own), self.scenario.refusal
        return tuple(n for n, order in enumerate(self.orders[side]) if not refusal(present, order))

    def view(self, state: State, side: Side) -> View:
        return self.scenario.view_type(
            self.scenario,
            side,
            state.position.turn,
            slot_of(state.position) if state.mover is side else None,
            state.over,
            self.rules.own(state.position, side),
            state.logs[side],
        )

    def apply(self, state: State, move: Move) -> State:
        """The state after an order, an exception, an action number or a chance outcome.

        Raises IllegalMoveError, with the reason, if the move is not allowed.
        """
        before, _, _, score, logs, history = state
        if type(move) is int:
            move, step, mover, over = self._numbered(before, move)
        elif isinstance(move, (Order, Attempt)):
            step = self.advance(before, move := self._checked(state, move))
            mover, over = self._up(step.position)
        else:
            move, step, mover, over = self._numbered(before, whole_number(move))
        position, payoff, seen = step
        if len(logs) == 2:  # the usual case, spelled out since it is twice as fast
            logs = (logs[0] + seen[0], logs[1] + seen[1])
        else:
            logs = tuple(map(add, logs, seen))
        # Past NamedTuple's own constructor, which would take a third of the time.
        return tuple.__new__(State, (position, mover, over, score + payoff, logs, (*history, move)))

    def settle(self, state: State, seed: int) -> tuple[State, list[Roll]]:
        """Roll the seeded dice until a side is to move or the game is over."""
        rolls = []
        while state.mover is None and not state.over:
            rolls.append(roll := self.rules.roll(state.position, state.history, seed))
            state = self.apply(state, roll.outcome)
        return state, rolls

    def _find_numbered(self, position: Any, number: int) -> _Made:
        """The move that an action number or a chance outcome stands for, and what it does."""
        rules, mover = self.rules, self.rules.mover(position)
        move: Move = number
        if mover < 0:
            if mover != CHANCE or not rules.can_happen(position, number):
                raise _nobodys_move(mover == OVER, number)
        elif 0 <= number < len(self.orders[mover]):
            side, move = self.sides[mover], self.orders[mover][number]
            present = Present(side, position.turn, slot_of(position), rules.own(position, side))
            if refusal := self.scenario.refusal(present, move):
                raise IllegalMoveError(refusal)
        else:
            label, last = self.scenario.label(self.sides[mover]), len(self.orders[mover]) - 1
            raise IllegalMoveError(f"{label}'s actions are 0 to {last}, not {number}.")
        step = rules.step(position, move)
        mover = rules.mover(step.position)
        return move, step, self.sides[mover] if mover >= 0 else None, mover == OVER

    def _find_shared(self, position: Any, number: int) -> _Made:
        move, (after, payoff, seen), mover, over = self._find_numbered(position, number)
        share = self._shared
        if hasattr(after, "_make"):
            after = after._make([share(p) if hasattr(p, "_make") else p for p in after])
        return move, Step(share(after), payoff, share(tuple(map(share, seen)))), mover, over

    def _checked(self, state: State, move: Order | Attempt) -> Order | Attempt:
        if (side := state.mover) is None:
            raise _nobodys_move(state.over, move)
        if refusal := self.view(state, side).refusal(move):
            raise IllegalMoveError(refusal)
        # Equal moves share a cache entry, so a NumPy 1 or a 1.0 must not get into other games.
        if isinstance(move, Order):
            return self.orders[side][self.orders[side].index(move)]
        target = None if move.target is None else int(move.target)
        fields = (str(move.effect), target, float(move.chance), bool(move.open), move.stake)
        return self.scenario.attempt_type(*fields)


def _nobodys_move(over: bool, move: Move) -> IllegalMoveError:
    return IllegalMoveError("The game is over." if over else f"Chance cannot give {move} here.")


def whole_number(action: Any) -> int:
    try:
        return index(action)
    except TypeError:
        raise IllegalMoveError(f"An action is a whole number, not {action!r:.60}.") from None


def load_engine(scenario: ScenarioSource = DEFAULT_SCENARIO) -> Engine:
    """The engine for a scenario. Equal scenarios share one, and with it its caches."""
    scenario = load_scenario(scenario)
    return _engine_from_json(type(scenario), scenario.model_dump_json())


@lru_cache(maxsize=8)
def _engine_from_json(game: type[Scenario], text: str) -> Engine:
    return Engine(game.model_validate_json(text))
