"""Ways to play on after an exception, compared exactly in a game that injects exceptions."""

from collections.abc import Callable, Hashable, Sequence
from random import Random
from time import perf_counter
from typing import Any, NamedTuple

from ..agents.policies.policy import Probabilities, ViewPolicy
from ..agents.proximity.script import ProximityScript
from ..agents.solver.form import SequenceForm
from ..agents.solver.library import solved_policy
from ..agents.solver.memory import check_scenario, naming
from ..agents.solver.policy import SolvedPolicy
from ..agents.solver.profiles import strategy_of
from ..envs.core import Attempt, Engine, Order, Side, State, View
from ..envs.interfaces.openspiel import Game
from ..envs.proximity import turns
from ..envs.proximity.position import Position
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
    def __init__(self, game: Game, answer: Callable[[View], Probabilities]) -> None:
        super().__init__(game)
        self._answer, self.slowest = answer, 0.0

    def probabilities(self, view: View) -> Probabilities:
        start = perf_counter()
        chances = self._answer(view)
        self.slowest = max(self.slowest, perf_counter() - start)
        return chances


def compare_recoveries(game: Game, rate: float = RATE) -> list[Row]:
    """Each method's exploitability by an opponent who knows how exceptions are injected."""
    check_scenario(game.engine)
    with naming(game.engine):
        form = SequenceForm(injected_tables(game.engine, rate))
    solved = solved_policy(game)
    resolving, doctrine = SolvedPolicy(game, solved.solution, 4096), ProximityScript(game)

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


def recovery_seconds(game: Game) -> list[float]:
    """The time of each of `cfr`'s decisions off the solved tree, in a random game for each effect.

    The game opens with that effect, and then has others at random: the more turns that have been
    played off the tree, the more work the ranges are.
    """
    engine, solution = game.engine, solved_policy(game).solution
    timings = []
    for seed, effect in enumerate(game.scenario.effects):
        policy, draw = SolvedPolicy(game, solution), Random(seed)
        state, _ = engine.settle(engine.opening(), seed)
        while (side := state.mover) is not None:
            view = engine.view(state, side)
            if policy.solved(view) is None:
                start = perf_counter()
                policy.probabilities(view)
                timings.append(perf_counter() - start)
            tries = [attempt._replace(open=draw.random() < 0.5) for attempt in attempts(view)]
            moves: Sequence[Order | Attempt] = [a for a in tries if a.effect == effect]
            if not moves or state.position.own(side).tried:
                orders = [order for order in view.legal_orders if order.kind != "accuse"]
                moves = tries if tries and draw.random() < RATE else orders
            state, _ = engine.settle(engine.apply(state, draw.choice(moves)), seed)
    return timings
