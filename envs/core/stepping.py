"""A game's rules, with what every game does alike: logging orders, and rolling for exceptions."""

from collections.abc import Mapping, Sequence
from numbers import Real
from operator import add
from typing import Any, NamedTuple

from ..files import InputError
from .dice import Roll, pick, uniform
from .events import Attempted, Log, News, Ordered
from .moves import Attempt, Move, Order
from .scenario import CHANCE, Scenario, Step
from .sides import Side

MAX_POSITIONS = 500_000  # in a game's tables


class Payoffs(tuple[float, ...]):
    """One for each side, where there are more than two. They add side by side."""

    def __add__(self, other: Any) -> "Payoffs":
        return Payoffs(map(add, self, other)) if other else self

    __radd__ = __add__


class Rolling(NamedTuple):
    """The chance node between an attempt and what comes of it."""

    position: Any
    attempt: Attempt
    turn: int
    slot: int


def slot_of(position: Any) -> int:
    return getattr(position, "slot", 0)


class Stepper:
    """All that the engine, the tables and the solver ask of the rules. Nothing here is cached."""

    positions_repeat = True  # often enough, from game to game, for moves to be worth keeping
    max_positions = MAX_POSITIONS

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self._sides = scenario, scenario.sides

    def mover(self, position: Any) -> Side | int:
        return CHANCE if type(position) is Rolling else self.scenario.mover(position)

    def own(self, position: Any, side: Side) -> Any:
        return self.scenario.own(position.position if type(position) is Rolling else position, side)

    def outcomes(self, position: Any) -> tuple[tuple[int, float], ...]:
        """Those that can happen, in ascending order. An exception's are 0 and, for success, 1."""
        if type(position) is Rolling:
            found = [(0, 1 - position.attempt.chance), (1, position.attempt.chance)]
        else:
            at_chance = self.mover(position) == CHANCE
            found = sorted(self.scenario.chance_outcomes(position)) if at_chance else []
        return tuple((outcome, float(p)) for outcome, p in found if p > 0)

    def can_happen(self, position: Any, outcome: int) -> bool:
        return any(outcome == each for each, _ in self.outcomes(position))

    def step(self, position: Any, move: Move) -> Step:
        """A legal move, with a log for each side as its `seen`."""
        turn, slot = position.turn, slot_of(position)
        if isinstance(move, Attempt):
            return self._logged(Step(Rolling(position, move, turn, slot)), turn, {})
        if isinstance(move, Order):
            told = {self.mover(position): (Ordered(turn, slot, move),)}
            return self._logged(self.scenario.advance(position, move), turn, told)
        if type(position) is not Rolling:
            return self._logged(self.scenario.advance(position, move), turn, {})
        name, target, _, open, _ = position.attempt
        effect = self.scenario.effects[name]
        side, open = self.scenario.side(effect.side), open or effect.open
        rolled = (Attempted(turn, slot, side, name, target, open, bool(move)),)
        change = effect.success if move else effect.shortfall
        step = self.scenario.resolve(position.position, effect, change, target)
        return self._logged(step, turn, dict.fromkeys(self._sides if open else [side], rolled))

    def _logged(self, step: Step, turn: int, first: Mapping[Any, Log]) -> Step:
        if problem := self._fault(step):
            raise InputError(f"The game {self.scenario.game}, on turn {turn}: {problem}.")
        position, payoff, seen = step
        logs = []
        for side in self._sides:
            told = seen.get(side, ()) if seen else ()
            events = told if type(told) in (list, tuple) else [told]
            news = (News(turn, each) if isinstance(each, str) else each for each in events if each)
            logs.append((*first.get(side, ()), *news))
        several = isinstance(payoff, Sequence)
        return Step(position, Payoffs(payoff) if several else float(payoff), tuple(logs))

    def _fault(self, step: Any) -> str | None:
        if not isinstance(step, Step):
            return f"`advance` and `resolve` return a Step, not {step!r:.80}"
        position, payoff, seen = step
        count = len(self._sides)
        if count == 2 and not isinstance(payoff, Real):
            return f"a step's `payoff` is a number, not {payoff!r:.80}"
        if count > 2 and payoff and not (isinstance(payoff, Sequence) and len(payoff) == count):
            return f"a step's `payoff` has a number for each side, and is not {payoff!r:.80}"
        if seen and not (isinstance(seen, Mapping) and seen.keys() <= set(self._sides)):
            return f"a step's `seen` maps sides, such as Side.BLUE, to news. It is {seen!r:.80}"
        try:
            hash(position)
        except TypeError:
            return "the position cannot be hashed. Use tuples, not lists or dicts"
        return None

    def roll(self, position: Any, history: Sequence[Move], seed: int) -> Roll:
        """A roll is keyed by the decisions before it, so that a secret one shifts no other."""
        decisions = [at for at, move in enumerate(history) if not isinstance(move, int)]
        since = len(history) - decisions[-1] - 1 if decisions else len(history)
        since -= bool(decisions) and isinstance(history[decisions[-1]], Attempt)
        purpose = f"roll {len(decisions)}.{since}" if since >= 0 else f"exception {len(decisions)}"
        value = uniform(seed, position.turn, self._sides[0], purpose)
        return Roll(purpose, value, pick(reversed(self.outcomes(position)), value))

    def event_text(self, event: Any) -> str:
        """What a batch's keys are hashed from. A seeded training run depends on it."""
        return repr(event)

    def check_size(self, engine: Any) -> None:
        """Raise TooLargeError, if it can be told at once that the tables would be too large."""
