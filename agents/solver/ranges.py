"""Both sides' ranges at a decision: the likeliest games that hold the exceptions one side saw."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

from ...envs.core import OVER, Attempt, Engine, Side, View
from ...envs.core.events import Attempted, Log
from ...envs.core.moves import Move
from ...envs.core.stepping import slot_of
from ..policies.policy import Probabilities
from ..policies.tactics import tactics_of

TREMBLE = 0.02  # the share of each decision that is spread over all legal orders
GAMES = 1000  # kept in a range
Played = tuple[int, int, int]  # the numbers of a position, Blue's log and Red's log


class Moment(NamedTuple):
    """A decision, and the exceptions before it, each under its turn, side and slot."""

    side: Side
    turn: int
    slot: int
    exceptions: tuple[tuple[tuple[int, Side, int], Attempt], ...]


def exceptions_seen(view: View, log: Log) -> tuple[tuple[tuple[int, Side, int], Attempt], ...]:
    """Each exception in a log, with its outcome made certain."""
    seen: dict[tuple[int, Side, int], Attempt] = {}
    tactics = tactics_of(view.scenario)
    for event in log:
        if isinstance(event, Attempted):
            attempt = Attempt(event.effect, event.target, float(event.succeeded), event.open)
            seen[event.turn, event.side, event.slot] = attempt
        elif shown := tactics.betrayed(view, event):
            seen.setdefault((event.turn, view.side.opponent, shown[0]), shown[1])
    return tuple(seen.items())


def likeliest_games(
    engine: Engine, play: Callable[[View], Probabilities], moment: Moment, focus: Log | None = None
) -> list[tuple[Any, tuple[Log, Log], float]]:
    """Games up to the moment, with their chances if both sides `play` with a tremble.

    Those in which the side's log agrees with `focus` are kept however unlikely they are.
    """
    walk = _Walk(engine, play, moment)

    def likeliest(games: dict[Played, float]) -> dict[Played, float]:
        ranked = sorted(games, key=games.__getitem__, reverse=True)
        kept = ranked[:GAMES]
        if focus is not None:
            logs = {game[1 + moment.side] for game in ranked}
            agreeing = {n for n in logs if walk.logs[n] == focus[: len(walk.logs[n])]}
            kept += [game for game in ranked if game[1 + moment.side] in agreeing][: GAMES // 4]
        return {game: games[game] for game in kept}

    going: dict[Played, float] = {(0, 0, 0): 1.0}
    arrived: dict[Played, float] = defaultdict(float)
    while going:
        following: dict[Played, float] = defaultdict(float)
        for game, weight in going.items():
            for after, p, there in walk.onward(*game):
                (arrived if there else following)[after] += weight * p
        going = likeliest(following)
    return [
        (walk.positions[at], (walk.logs[blue], walk.logs[red]), weight)
        for (at, blue, red), weight in likeliest(arrived).items()
    ]


class _Step(NamedTuple):
    action: int | None  # None where no side chooses
    chance: float
    position: int
    seen: tuple[int, ...]  # for each side, a place among the signals
    arrives: bool


class _Walk:
    """Anys and logs go by number, since hashing them would take most of the time."""

    def __init__(
        self, engine: Engine, play: Callable[[View], Probabilities], moment: Moment
    ) -> None:
        self._engine, self._play, self._moment = engine, play, moment
        self.positions = [engine.opening().position]
        self.logs: list[Log] = [()]
        self._signals: list[Log] = [()]
        self._position_number = cache(partial(_appended, self.positions))
        self._signal_number = cache(partial(_appended, self._signals))
        self._longer = cache(
            lambda n, seen: _appended(self.logs, self.logs[n] + self._signals[seen])
        )
        self._steps = cache(self._find_steps)
        self._mixes: dict[tuple[Side, int], list[float]] = {}

    def onward(self, at: int, blue: int, red: int) -> Iterator[tuple[Played, float, bool]]:
        for action, p, after, (by_blue, by_red), arrives in self._steps(at):
            if action is not None:
                p += (1 - TREMBLE) * self._mix(self.positions[at], (blue, red))[action]
            blues = self._longer(blue, by_blue) if by_blue else blue
            yield (after, blues, self._longer(red, by_red) if by_red else red), p, arrives

    def _mix(self, position: Any, logs: tuple[int, int]) -> list[float]:
        side = self._engine.mover(position)
        assert side is not None
        if (key := (side, logs[side])) not in self._mixes:
            state = self._engine.state_at(position, (self.logs[logs[0]], self.logs[logs[1]]))
            self._mixes[key] = self._play(self._engine.view(state, side)).tolist()
        return self._mixes[key]

    def _find_steps(self, at: int) -> list[_Step]:
        steps = []
        for action, move, p in self._moves(self.positions[at]):
            after, _, seen = self._engine.advance(self.positions[at], move)
            if after.turn <= self._moment.turn and self._engine.rules.mover(after) != OVER:
                arrives = (self._engine.mover(after), after.turn, slot_of(after)) == self._moment[
                    :3
                ]
                signals = tuple(self._signal_number(log) if log else 0 for log in seen)
                steps.append(_Step(action, p, self._position_number(after), signals, arrives))
        return steps

    def _moves(self, position: Any) -> Iterator[tuple[int | None, Move, float]]:
        engine = self._engine
        if (side := self._engine.mover(position)) is None:
            yield from ((None, outcome, p) for outcome, p in engine.chance_outcomes(position))
        elif attempt := dict(self._moment.exceptions).get((position.turn, side, slot_of(position))):
            if engine.view(engine.state_at(position), side).refusal(attempt) is None:
                yield None, attempt, 1.0
        else:
            legal = engine.legal_actions(position)
            yield from ((n, engine.orders[side][n], TREMBLE / len(legal)) for n in legal)


def _appended(items: list[Any], item: Any) -> int:
    items.append(item)
    return len(items) - 1
