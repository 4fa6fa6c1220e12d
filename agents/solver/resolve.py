"""Solving the rest of a game again, from both sides' ranges, after an exception.

A side's range is the set of histories that it may have had, with the chance of each.

This is a heuristic. It treats the exception as known to both sides and the ranges as fixed, so an
opponent who plays the earlier turns differently can exploit it.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from ...envs.core import OVER, Attempt, Engine, Side, View
from ...envs.core.beliefs import Courses, Players, Weighted, forward, summed
from ...envs.core.events import Attempted, Log, Ordered
from ...envs.core.stepping import slot_of
from ...envs.tables import CHANCE, Branch, TooLargeError, engine_branches, tabulate
from ..policies.policy import Probabilities
from ..policies.tactics import tactics_of
from .cfr import Solver
from .form import SequenceForm
from .locating import legs, locate
from .memory import paused_collector
from .solution import Solution

# Limits of work, not of time, so that a game with a seed repeats on any machine.
HORIZON = 3  # turns left, this one included, beyond which solving again would keep a player waiting
ITERATIONS = 100
MAX_POSITIONS = 20_000
MAX_SEQUENCES = 400_000
GAMES = 1000  # kept in a range

TREMBLE = 0.02  # the share of each earlier decision that is spread over all legal orders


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
) -> Weighted:
    """Both sides' ranges: the games up to the moment, and their chances if both sides `play`.

    Those in which the side's log agrees with `focus` are kept however unlikely they are.
    """

    def trembling(view: View) -> dict[int, float]:
        legal = engine.legal_at(view.side, view.turn, view.slot, view.own)
        chances = play(view).tolist()
        return {a: TREMBLE / len(legal) + (1 - TREMBLE) * chances[a] for a in legal}

    def in_time(position: Any) -> bool:
        return bool(position.turn <= moment.turn) and engine.rules.mover(position) != OVER

    players = Players(engine, trembling, engine.sides, dict(moment.exceptions), in_time)
    movers, positions, focused = players.movers, players.positions, players.signal(focus or ())

    @cache
    def there(node: int) -> bool:
        return (movers[node], positions[node].turn, slot_of(positions[node])) == moment[:3]

    def likeliest(courses: Courses[float]) -> Courses[float]:
        ranked = sorted(courses, key=itemgetter(1), reverse=True)
        kept = ranked[:GAMES]
        if focus is not None:  # a course in both lists is kept once
            agreeing = (c for c in ranked if (own := c[0][1][moment.side]) == focused[: len(own)])
            kept = list(dict([*kept, *islice(agreeing, GAMES // 4)]).items())
        return kept

    arrived = forward([(players.opening(), 1.0)], players.onward, None, there, summed, likeliest)
    return players.belief(likeliest(arrived))


class _Dealt(NamedTuple):
    """A decision of Red's with one move, before Blue's first.

    It sorts Red's histories apart. Without it, each game in the range is factored against all of
    Red's tree, and not just the part that follows its own history.
    """

    position: Any


class Resolver:
    """`earlier` gives either side's play before the solution takes over."""

    def __init__(self, engine: Engine, earlier: Callable[[View], Probabilities], kept: int) -> None:
        self._engine = engine
        self._games = lru_cache(kept)(partial(likeliest_games, engine, earlier))
        self._solved = lru_cache(kept)(self._solve)

    def probabilities(self, view: View) -> Probabilities | None:
        """None if no exception that the side saw explains its log, or the rest is too large."""
        log, earliest = view.log, view.scenario.turns + 1 - HORIZON
        betrayed = tactics_of(view.scenario).betrayed
        unusual = [at for at, e in enumerate(log) if isinstance(e, Attempted) or betrayed(view, e)]
        if not unusual or view.turn < earliest:
            return None
        # One solution serves from the side's first decision after the latest exception onward.
        later = (
            (at, event)
            for at, event in enumerate(log)
            if at > unusual[-1] and isinstance(event, Ordered) and event.turn >= earliest
        )
        start, first = next(later, (len(log), view))
        assert first.slot is not None
        moment = Moment(view.side, first.turn, first.slot, exceptions_seen(view, log))
        for focus in (None, log[:start]):
            with paused_collector():
                if any(logs[view.side] == log[:start] for _, logs, _ in self._games(moment, focus)):
                    solution = self._solved(moment, focus)
                    break
        else:
            return None
        if solution and (infoset := locate(solution.sequences[view.side], legs(view, start))):
            return solution.chances(view, infoset, self._engine.num_actions)
        return None

    def _solve(self, moment: Moment, focus: Log | None) -> Solution | None:
        deal = [
            Branch(n, p, 0.0, (blue, red), position if moment.side else _Dealt(position))
            for n, (position, (blue, red), p) in enumerate(self._games(moment, focus))
        ]

        def expand(node: Any) -> tuple[int, list[Branch]]:
            if isinstance(node, _Dealt):
                return Side.RED, [Branch(0, 1.0, 0.0, ((), ()), node.position)]
            return engine_branches(self._engine, node) if node is not None else (CHANCE, deal)

        try:
            form = SequenceForm(tabulate(None, expand, MAX_POSITIONS), limit=MAX_SEQUENCES)
        except TooLargeError:
            return None
        solver = Solver(form)
        solver.iterate(ITERATIONS)
        return Solution(form.sequences, solver.profile())
