"""Solving the rest of a game again, from both sides' ranges, after an exception.

This is a heuristic. It treats the exception as known to both sides and the ranges as fixed, so an
opponent who plays the earlier turns differently can exploit it.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ...envs.core import Engine, Side, View
from ...envs.core.events import Attempted, Log, Ordered
from ...envs.tables import CHANCE, Branch, TooLargeError, engine_branches, tabulate
from ..policies.policy import Probabilities
from ..policies.tactics import tactics_of
from .cfr import Solver
from .form import SequenceForm, paused_collector
from .logs import legs, locate
from .ranges import Moment, exceptions_seen, likeliest_games
from .solution import Solution

# Limits of work, not of time, so that a game with a seed repeats on any machine.
HORIZON = 3  # turns left, this one included, beyond which solving again would keep a player waiting
ITERATIONS = 100
MAX_POSITIONS = 20_000
MAX_SEQUENCES = 400_000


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
        games = self._games(moment, focus)
        total = sum(weight for _, _, weight in games)
        deal = [
            Branch(n, weight / total, 0.0, logs, position if moment.side else _Dealt(position))
            for n, (position, logs, weight) in enumerate(games)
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
