"""Solving the rest of a game again, from both sides' ranges, after an exception.

A side's range is the set of histories that it may have had, with the chance of each.

Taking the opponent's range as fixed is unsafe after an exception of the opponent's, since it chose
when to make it. So there each of its histories may opt out, for what it would win against the play
that the solution replaces. The solution then concedes no more than that play to any history. This
is the re-solving gadget of Burch, Johanson and Bowling. It holds as far as the ranges are whole and
the iterations enough.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from ...envs.core import OVER, Attempt, Engine, Side, View
from ...envs.core.beliefs import Courses, Players, Weighted, forward, summed
from ...envs.core.events import Attempted, Log, News, Ordered
from ...envs.core.stepping import slot_of
from ...envs.tables import CHANCE, END, Branch, TooLargeError, engine_branches, tabulate
from ..policies.policy import Probabilities, ViewPolicy
from ..policies.tactics import tactics_of
from .cfr import Solver
from .exception_strategy import Links, questioner_of, walked_strategy
from .form import SequenceForm
from .locating import ROOT, Leg, legs, locate
from .memory import paused_collector
from .sequences import START
from .solution import Solution

# Limits of work, not of time, so that a game with a seed repeats on any machine.
HORIZON = 3  # turns left, this one included, beyond which solving again would keep a player waiting
ITERATIONS = 100
MAX_POSITIONS = 20_000
MAX_SEQUENCES = 400_000
GAMES = 1000  # kept in a range

TREMBLE = 0.02  # the share of each earlier decision that is spread over all legal orders
BOUND = 0.02  # the share of games that cannot opt out, which makes the solution seek gains too
PLAY_ON, OPT_OUT = 0, 1


class Moment(NamedTuple):
    """A decision, and the exceptions before it, each under its turn, side and slot."""

    side: Side
    turn: int
    slot: int
    exceptions: tuple[tuple[tuple[int, Side, int], Attempt], ...]

    @property
    def is_chosen(self) -> bool:
        """Whether the opponent made any of the exceptions."""
        return any(side is not self.side for (_, side, _), _ in self.exceptions)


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

    then: Any


class _Option(NamedTuple):
    """The opponent's choice of playing on from a position. With no `instead`, it must."""

    then: Any
    instead: float | None  # Red's payoff


def _position(node: Any) -> Any:
    return _position(node.then) if isinstance(node, _Dealt | _Option) else node


class Resolver:
    """`earlier` gives either side's play before the solution takes over, or in its place."""

    def __init__(self, earlier: ViewPolicy, kept: int) -> None:
        self._engine, self._earlier = earlier.game.engine, earlier
        self._games = lru_cache(kept)(partial(likeliest_games, self._engine, earlier.probabilities))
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
        path = legs(view, start)
        if view.side is Side.RED and moment.is_chosen:
            path.insert(1, Leg(PLAY_ON, ()))
        if solution and (infoset := locate(solution.sequences[view.side], path)):
            return solution.chances(view, infoset, self._engine.num_actions)
        return None

    def _solve(self, moment: Moment, focus: Log | None) -> Solution | None:
        games, side = self._games(moment, focus), moment.side
        try:
            if moment.is_chosen:
                form = self._with_options(games, side, self._conceded(games, side))
            else:
                form = self._form([(at if side else _Dealt(at), logs, p) for at, logs, p in games])
        except TooLargeError:
            return None
        solver = Solver(form)
        solver.iterate(ITERATIONS)
        return Solution(form.sequences, solver.profile())

    def _conceded(self, games: Weighted, side: Side) -> dict[Log, float]:
        """For each of the opponent's histories, Red's score in its best response to `earlier`."""
        other, ranges = side.opponent, _range(games, side.opponent)
        form = self._form([(_option(side, at, None), logs, p) for at, logs, p in games], other)
        links = Links(form.information[side], form.sequences[side], self._engine, _position)
        asker = questioner_of(self._earlier, self._earlier.game, links, {}, {})
        values = form.move_values(other, walked_strategy(links, asker))
        tree, conceded = form.sequences[other], {}
        for log, p in ranges.items():
            infoset = tree.after(ROOT, START, Leg(START, log).words)
            assert infoset
            conceded[log] = (1 if other else -1) * float(tree.at(values, infoset)[0]) / p
        return conceded

    def _with_options(
        self, games: Weighted, side: Side, conceded: Mapping[Log, float]
    ) -> SequenceForm:
        other, ranges, deal = side.opponent, _range(games, side.opponent), []
        for at, logs, p in games:
            log = logs[other]
            # The opponent can steer to any of its histories, however rare at the equilibrium.
            free = p * (1 + 1 / (len(ranges) * ranges[log])) / 2
            deal.append((_option(side, at, conceded[log]), logs, (1 - BOUND) * free))
            told = tuple((*logs[s], News(0, "bound")) if s is other else logs[s] for s in Side)
            deal.append((_option(side, at, None), told, BOUND * p))
        return self._form(deal, other)

    def _form(self, games: Weighted, chooser: Side = Side.RED) -> SequenceForm:
        deal = [Branch(n, p, 0.0, (b, r), node) for n, (node, (b, r), p) in enumerate(games)]
        unseen = ((), ())

        def expand(node: Any) -> tuple[int, list[Branch]]:
            if isinstance(node, _Dealt):
                return Side.RED, [Branch(PLAY_ON, 1.0, 0.0, unseen, node.then)]
            if isinstance(node, _Option):
                out = (
                    []
                    if node.instead is None
                    else [Branch(OPT_OUT, 1.0, node.instead, unseen, END)]
                )
                return chooser, [Branch(PLAY_ON, 1.0, 0.0, unseen, node.then), *out]
            if node is END:
                return END, []
            return engine_branches(self._engine, node) if node is not None else (CHANCE, deal)

        return SequenceForm(tabulate(None, expand, MAX_POSITIONS), limit=MAX_SEQUENCES)


def _option(side: Side, position: Any, instead: float | None) -> _Dealt | _Option:
    option = _Option(position, instead)
    return _Dealt(option) if side is Side.RED else option


def _range(games: Weighted, side: Side) -> dict[Log, float]:
    chances: dict[Log, float] = defaultdict(float)
    for _, logs, p in games:
        chances[logs[side]] += p
    return chances
