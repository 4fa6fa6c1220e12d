"""Both sides' ranges at a decision: the likeliest games that hold the exceptions one side saw."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from heapq import nlargest
from typing import NamedTuple

from ...envs import Attempt, Engine, Side, State, View, turns
from ...envs.events import Attempted, Drained, Log
from ...envs.position import Position
from ..policy import Probabilities

TREMBLE = 0.02  # the share of each decision that is spread over all legal orders
GAMES = 1500  # kept in a range
Game = tuple[Position, tuple[Log, Log]]


class Moment(NamedTuple):
    """A decision, and the exceptions before it, each under its turn, side and slot."""

    side: Side
    turn: int
    slot: int
    exceptions: tuple[tuple[tuple[int, Side, int], Attempt], ...]


def exceptions_seen(view: View, log: Log) -> tuple[tuple[tuple[int, Side, int], Attempt], ...]:
    """Each exception in a log, with its outcome made certain."""
    seen: dict[tuple[int, Side, int], Attempt] = {}
    opponent = view.side.opponent
    for event in log:
        if isinstance(event, Attempted):
            attempt = Attempt(event.effect, event.sentinel, float(event.succeeded), event.open)
            seen[event.turn, event.side, event.slot] = attempt
        elif isinstance(event, Drained):  # a secret drain shows only by its loss
            for name, effect in view.scenario.effects.items():
                for chance, change in ((1.0, effect.success), (0.0, effect.shortfall)):
                    if effect.mover is opponent and change and change.kind == "drain":
                        key = (event.turn, opponent, event.slot)
                        seen.setdefault(key, Attempt(name, None, chance))
    return tuple(seen.items())


def likeliest_games(
    engine: Engine, play: Callable[[View], Probabilities], moment: Moment, focus: Log | None = None
) -> dict[Game, float]:
    """Games up to the moment, with their chances if both sides `play` with a tremble.

    Those in which the side's log agrees with `focus` are kept however unlikely they are.
    """
    forced = dict(moment.exceptions)

    @cache
    def chances(side: Side, turn: int, slot: int, own: object, log: Log) -> list[float]:
        return list(play(View(engine.scenario, side, turn, slot, False, own, log)))  # type: ignore[arg-type]

    def moves(position: Position, logs: tuple[Log, Log]) -> Iterator[tuple[turns.Move, float]]:
        if (side := turns.mover(position)) is None:
            yield from engine.chance_outcomes(position)
        elif attempt := forced.get((position.turn, side, position.slot)):
            if engine.view(State(position), side).refusal(attempt) is None:
                yield attempt, 1.0
        else:
            legal = engine.legal_actions(position)
            mix = chances(side, position.turn, position.slot, position.own(side), logs[side])
            for action in legal:
                yield (
                    engine.orders[side][action],
                    (1 - TREMBLE) * mix[action] + TREMBLE / len(legal),
                )

    def likeliest(games: dict[Game, float]) -> dict[Game, float]:
        kept = nlargest(GAMES, games, key=games.__getitem__)
        if focus is not None:
            logs = ((game, game[1][moment.side]) for game in games)
            agreeing = [game for game, log in logs if log == focus[: len(log)]]
            kept += nlargest(GAMES // 4, agreeing, key=games.__getitem__)
        return {game: games[game] for game in kept}

    going: dict[Game, float] = {(engine.opening().position, ((), ())): 1.0}
    arrived: dict[Game, float] = defaultdict(float)
    while going:
        following: dict[Game, float] = defaultdict(float)
        for (position, logs), weight in going.items():
            for move, p in moves(position, logs):
                after, _, seen = engine.advance(position, move)
                game = (after, (logs[0] + seen[0], logs[1] + seen[1]))
                if (turns.mover(after), after.turn, after.slot) == moment[:3]:
                    arrived[game] += weight * p
                elif after.turn <= moment.turn and not State(after).over:
                    following[game] += weight * p
        going = likeliest(following)
    return likeliest(arrived)
