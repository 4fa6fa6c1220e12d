"""Some random games of a user's own game, to catch the slips that would give wrong figures."""

import random
from math import isclose
from typing import TYPE_CHECKING, Any

from ..files import InputError
from .dice import pick
from .events import Event, Log
from .sides import Side

if TYPE_CHECKING:
    from .engine import Engine, State

GAMES = 200
MOVES = 20_000  # after which no further game is begun


def check_rules(engine: "Engine") -> None:
    """Raise InputError, with the moves that show it, at the first breach of the protocol."""
    referee, moves = _Referee(engine), 0
    for _ in range(GAMES):
        if moves < MOVES:
            moves += referee.play()


class _Referee:
    def __init__(self, engine: "Engine") -> None:
        self._engine, self._bounds = engine, engine.scenario.bounds()
        self._dice, self._state = random.Random(0), engine.opening()
        self._known: dict[tuple[Side, Log], tuple[int, int, Any]] = {}
        self._sequences: dict[tuple[Side, frozenset[Event]], Log] = {}
        for orders in engine.orders:
            self._require(len(set(map(str, orders))) == len(orders), "a side has two like orders")
            targets = {order.target for order in orders} - {None}
            named = targets <= set(engine.scenario.target_numbers)
            self._require(named, "an order's target is not a place in `targets`, counted from 1")

    def _require(self, holds: object, otherwise: str) -> None:
        if not holds:
            moves = ", ".join(map(str, self._state.history))
            when = f"After the moves [{moves:.400}], " if moves else "At the start, "
            raise InputError(f"The game {self._engine.scenario.game}: {when}{otherwise}.")

    def play(self) -> int:
        engine, bounds, rolls = self._engine, self._bounds, 0
        decided: set[tuple[Side, int, int]] = set()
        state = self._state = engine.opening()
        while not state.over:
            self._check_position(state)
            if state.mover is None:
                rolls, move = rolls + 1, self._roll(state)
            else:
                when = (state.mover, state.turn, state.slot)
                again = "a side decides twice in a turn. Number those in the position's `slot`"
                self._require(when not in decided, again)
                decided.add(when)
                move = self._decide(state, state.mover)
            self._require(rolls <= bounds.rolls, "there are more `rolls` than the bounds allow")
            within = len(decided) <= bounds.decisions
            self._require(within, "there are more `decisions` than the bounds allow")
            state = self._state = engine.apply(state, move)
        within = max(map(abs, state.returns)) <= bounds.score + 1e-9
        self._require(within, "the `score` is larger than the bounds allow")
        return len(state.history)

    def _check_hashable(self, value: Any, what: str) -> None:
        try:
            hash(value)
        except TypeError:
            self._require(False, f"{what} cannot be hashed. Use tuples, not lists or dicts")

    def _check_position(self, state: "State") -> None:
        self._check_hashable(state.position, "the position")
        for event in (event for log in state.logs for event in log[-4:]):
            # Named tuples of two kinds are equal if their values are.
            sound = hasattr(event, "turn") and not isinstance(event, tuple)
            self._require(sound, f"{event!r} is not a sentence or a frozen dataclass with a `turn`")
        last = self._engine.scenario.turns + 1
        self._require(1 <= state.turn <= last, f"the turn is not from 1 to {last}")

    def _roll(self, state: "State") -> int:
        outcomes = self._engine.chance_outcomes(state.position)
        total = sum(p for _, p in outcomes)
        self._require(isclose(total, 1, abs_tol=1e-9), f"the chances add up to {total:g}, not 1")
        numbers, limit = [outcome for outcome, _ in outcomes], self._bounds.outcomes
        self._require(
            len(set(numbers) & set(range(limit))) == len(numbers),
            f"the `outcomes` are not distinct numbers from 0 to {limit - 1}, as the bounds say",
        )
        return pick(outcomes, self._dice.random())

    def _decide(self, state: "State", side: Side) -> int:
        view = self._engine.view(state, side)
        known = (view.turn, state.slot, view.own)
        self._check_hashable(view.own, "what `own` returns")
        before = self._known.setdefault((side, view.log), known)
        self._require(
            before == known,
            f"{view.label} knows {known}, where the same log also gave {before}. Tell the side of "
            "what changed, in the step's `seen`, or leave it out of `own`",
        )
        sequence = self._sequences.setdefault((side, frozenset(view.log)), view.log)
        self._require(
            sequence == view.log and len(set(view.log)) == len(view.log),
            f"{view.label} is told the same things twice in a turn, or in two sequences. Word "
            "them so that they differ",
        )
        scenario, lines = view.scenario, view.scenario.status(view)
        self._require(isinstance(lines, list), "`status` does not return a list of lines")
        within = state.slot < scenario.orders_a_turn(side)
        self._require(
            within, f"{view.label} decides more often in a turn than `orders_a_turn` says"
        )
        legal = self._engine.legal_actions(state.position)
        self._require(legal, f"{view.label} has no legal order")
        return self._dice.choice(legal)
