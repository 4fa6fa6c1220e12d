"""Solving the rest of a game again, from both sides' ranges, after an exception.

This is a heuristic. It treats the exception as known to both sides and the ranges as fixed, so an
opponent who plays the earlier turns differently can exploit it.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ...envs import Engine, Side, View
from ...envs.events import Attempted, Drained, Log, Ordered
from ...envs.tables import CHANCE, Branch, TooLargeError, engine_branches, tabulate
from ..policy import Probabilities
from .cfr import Solver
from .form import SequenceForm, paused_collector
from .logs import is_own_move, legs, locate
from .ranges import Moment, exceptions_seen, likeliest_games
from .solution import Solution

# Limits of work, not of time, so that a game with a seed repeats on any machine.
ITERATIONS = 100
MAX_POSITIONS = 40_000
MAX_SEQUENCES = 2_000_000


class Resolver:
    """`earlier` gives either side's play before the exception."""

    def __init__(self, engine: Engine, earlier: Callable[[View], Probabilities], kept: int) -> None:
        self._engine, self._earlier = engine, earlier
        self._solved = lru_cache(maxsize=kept)(self._solve)

    def probabilities(self, view: View) -> Probabilities | None:
        """None if no exception that the side saw explains its log, or the rest is too large."""
        log = view.log
        unusual = [at for at, event in enumerate(log) if isinstance(event, Attempted | Drained)]
        if not unusual:
            return None
        # One solution serves from the side's first decision after the latest exception onward.
        start = next(
            (at for at in range(unusual[-1] + 1, len(log)) if is_own_move(view, log[at])), len(log)
        )
        first = log[start] if start < len(log) else view
        assert isinstance(first, Ordered | View) and first.slot is not None
        moment = Moment(view.side, first.turn, first.slot, exceptions_seen(view, log))
        path = legs(view, start)
        for focus in (None, log[:start]):
            if (solution := self._solved(moment, focus)) is None:
                continue
            if infoset := locate(solution.sequences[view.side], path):
                return solution.chances(view, infoset, self._engine.num_actions)
            if locate(solution.sequences[view.side], path[:1]):
                break
        return None

    def _solve(self, moment: Moment, focus: Log | None) -> Solution | None:
        with paused_collector():
            games = likeliest_games(self._engine, self._earlier, moment, focus)
            if not games:
                return None
            total = sum(games.values())
            deal = [
                Branch(n, weight / total, 0.0, (logs[Side.BLUE], logs[Side.RED]), position)
                for n, ((position, logs), weight) in enumerate(games.items())
            ]

            def expand(position: Any) -> tuple[int, list[Branch]]:
                return engine_branches(self._engine, position) if position else (CHANCE, deal)

            try:
                form = SequenceForm(tabulate(None, expand, MAX_POSITIONS), limit=MAX_SEQUENCES)
            except TooLargeError:
                return None
        solver = Solver(form)
        solver.iterate(ITERATIONS)
        return Solution(form.sequences, solver.profile())
