"""What the solved policy costs to use."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import NamedTuple

from ..agents.policies.policy import RandomPolicy
from ..agents.solver.explain import Analyst
from ..agents.solver.form import form_of
from ..agents.solver.library import solved_policy
from ..envs.core import State, dice
from ..envs.interfaces.openspiel import Game
from .exploitability import exploitability
from .recovery import recovery_seconds

GAMES = 100


class Timing(NamedTuple):
    task: str
    seconds: float


def time_policy(game: Game) -> list[Timing]:
    loading = _timed(solved_policy, game)
    policy = solved_policy(game)
    compiling = _timed(form_of, game.engine)
    exploitability(game, RandomPolicy(game))  # loads the kernels
    states = _decisions(game)
    queries = sorted(_timed(policy.action_probabilities, game.wrap(state)) for state in states)
    analyst = Analyst(policy)
    hints = [_timed(analyst.explain, game.wrap(state).view()) for state in states[:GAMES]]
    recoveries = recovery_seconds(game)
    return [
        Timing("load the policy", loading),
        Timing("compile the scenario", compiling),
        Timing("a query, median", median(queries)),
        Timing("a query, 99th percentile", queries[len(queries) * 99 // 100]),
        Timing(
            "an exact evaluation", median(_timed(exploitability, game, policy) for _ in range(5))
        ),
        Timing("an explanation, slowest", max(hints)),
        Timing("a move after an exception, slowest", max(recoveries, default=0.0)),
    ]


def _timed(task: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    task(*arguments)
    return perf_counter() - start


def _decisions(game: Game) -> list[State]:
    """Those of random games with no accusation, which reach the deepest decisions."""
    engine, states = game.engine, []
    for seed in range(GAMES):
        state, _ = engine.settle(engine.opening(), seed)
        while (side := state.mover) is not None:
            states.append(state)
            orders = [o for o in engine.view(state, side).legal_orders if o.kind != "accuse"]
            roll = dice.uniform(seed, state.position.turn, side, f"policy {state.position.slot}")
            state, _ = engine.settle(engine.apply(state, orders[int(roll * len(orders))]), seed)
    return states
