"""Ways to play on after an exception, compared exactly in a game that injects exceptions."""

from collections.abc import Callable, Hashable
from time import perf_counter
from typing import Any, NamedTuple

from ..agents.doctrine import DoctrinePolicy
from ..agents.policy import Probabilities, ViewPolicy
from ..agents.solver.form import SequenceForm
from ..agents.solver.library import solved_policy
from ..agents.solver.memory import check_scenario, naming
from ..agents.solver.policy import SolvedPolicy
from ..agents.solver.profiles import strategy_of
from ..envs import Attempt, Engine, ProximityGame, Side, State, View, turns
from ..envs.position import Position
from ..envs.tables import CHANCE, Branch, Tables, engine_branches, tabulate

RATE = 0.25  # of an exception in place of each order, until the game has had one


class Offer(NamedTuple):
    """A decision at which an exception may be injected."""

    position: Position


class Row(NamedTuple):
    method: str
    exploitability: float
    slowest_seconds: float  # of one decision


def attempts(view: View) -> list[Attempt]:
    """Every exception that the side may try, at its base rate."""
    every = (
        Attempt(name, k, effect.base_rate / 100)
        for name, effect in view.scenario.effects.items()
        for k in (None, *view.scenario.sentinels)
    )
    return [attempt for attempt in every if view.refusal(attempt) is None]


def injected_tables(engine: Engine, rate: float = RATE) -> Tables:
    """The game in which chance may replace one order with an exception from the catalogue."""

    def legal(position: Position) -> list[Attempt]:
        side = turns.mover(position)
        if side is None or position.blue.tried or position.red.tried:
            return []
        return attempts(engine.view(State(position), side))

    def offered(position: Position) -> Hashable:
        return Offer(position) if legal(position) else position

    def expand(node: Any) -> tuple[int, list[Branch]]:
        if not isinstance(node, Offer):
            mover, branches = engine_branches(engine, node)
            return mover, [branch._replace(child=offered(branch.child)) for branch in branches]
        tries = legal(node.position)
        steps = (turns.advance(engine.scenario, node.position, attempt) for attempt in tries)
        return CHANCE, [
            Branch(0, 1 - rate, 0.0, ((), ()), node.position),
            *(
                Branch(n, rate / len(tries), step.payoff, step.seen, step.position)
                for n, step in enumerate(steps, start=1)
            ),
        ]

    return tabulate(engine.opening().position, expand)


class _Timed(ViewPolicy):
    def __init__(self, game: ProximityGame, answer: Callable[[View], Probabilities]) -> None:
        super().__init__(game)
        self._answer, self.slowest = answer, 0.0

    def probabilities(self, view: View) -> Probabilities:
        start = perf_counter()
        chances = self._answer(view)
        self.slowest = max(self.slowest, perf_counter() - start)
        return chances


def compare_recoveries(game: ProximityGame, rate: float = RATE) -> list[Row]:
    """Each method's exploitability by an opponent who knows how exceptions are injected."""
    check_scenario(game.engine)
    with naming(game.engine):
        form = SequenceForm(injected_tables(game.engine, rate))
    solved = solved_policy(game)
    resolving, doctrine = SolvedPolicy(game, solved.solution, 4096), DoctrinePolicy(game)

    def by_doctrine(view: View) -> Probabilities:
        chances = solved.solved(view)
        return doctrine.probabilities(view) if chances is None else chances

    methods = {
        "doctrine": by_doctrine,
        "nearest": solved.nearest,
        "re-solve": resolving.probabilities,
    }
    rows = []
    for name, answer in methods.items():
        policy = _Timed(game, answer)
        blue, red = (strategy_of(policy, game, form, side) for side in Side)
        rows.append(Row(name, form.evaluate((blue, red)).exploitability, policy.slowest))
    return rows


def slowest_recovery(game: ProximityGame) -> tuple[str, float]:
    """The exception after which `cfr` takes longest to decide, of all that either side may try.

    Each is made in the open, on each turn of a game in which both sides otherwise wait.
    """
    engine, policy = game.engine, solved_policy(game)
    timings = {}
    state = engine.apply(engine.opening(), 0)
    while state.mover is not None:
        view = engine.view(state, state.mover)
        for attempt in {attempt.effect: attempt for attempt in attempts(view)}.values():
            after = engine.apply(engine.apply(state, attempt._replace(open=True)), 1)
            while after.at_chance:
                after = engine.apply(after, engine.chance_outcomes(after.position)[0][0])
            start = perf_counter()
            policy.action_probabilities(game.wrap(after))
            timings[f"{attempt.effect} on turn {view.turn}"] = perf_counter() - start
        state = engine.apply(state, 0)
    return max(timings.items(), key=lambda item: item[1], default=("none", 0.0))
