"""How long a player or an umpire waits for the solved policy."""

from collections.abc import Iterator
from statistics import median
from typing import Any, NamedTuple

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.solver.explain import Analyst
from ssa_wargame.agents.solver.policy import SolvedPolicy
from ssa_wargame.app.terminal.consoles import errors
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.core import Attempt, Order, View
from ssa_wargame.envs.core.loading import DEFAULT_SCENARIO
from ssa_wargame.envs.interfaces.openspiel import Game, load_game
from ssa_wargame.exercise.price import price
from ssa_wargame.experiments.evaluation.scoring import Exact
from ssa_wargame.experiments.exploitability import exploitability
from ssa_wargame.experiments.sampling import played

from .exceptions import attempts, random_exceptions
from .options import Json, ScenarioName
from .timing import timed

GAMES = 100
EXCEPTION_GAMES, EXCEPTION_CHANCE = 20, 0.4


class Row(NamedTuple):
    task: str
    times: int
    median_seconds: float
    slowest_seconds: float


def policy(scenario: ScenarioName = DEFAULT_SCENARIO, as_json: Json = False) -> None:
    """Time the solved policy: a move, a hint, an evaluation, and an exception's gain."""
    with errors.status("Timing the policy"):
        times = dict(_times(load_game(scenario)))
    print_rows([Row(task, len(s), median(s), max(s)) for task, s in times.items() if s], as_json)


def _times(game: Game) -> Iterator[tuple[str, list[float]]]:
    solved, seconds = timed(load_policy, "cfr", game)
    yield "load the policy", [seconds]
    yield "compile the scenario", [timed(Exact, game)[1]]
    exploitability(game, solved)  # loads the kernels
    yield "an exact evaluation", [timed(exploitability, game, solved)[1] for _ in range(5)]
    views = [view for seed in range(GAMES) for view in _views(game, solved, seed, 0)]
    yield "a move", [timed(solved.probabilities, view)[1] for view in views]
    analyst = Analyst(solved)
    yield "a hint", [timed(analyst.explain, view)[1] for view in views[:GAMES]]
    yield "a move after an exception", list(_recoveries(game, solved))
    yield "an exception's gain, on turn 1", list(_gains(game, solved))


def _views(game: Game, policy: Any, seed: int, chance: float) -> list[View]:
    """Those at each decision of one game, with that chance of an exception at each."""
    views, exception = [], random_exceptions(chance)

    def noting(view: View, order: Order, seed: int) -> Order | Attempt:
        views.append(view)
        return exception(view, order, seed)

    played(game, [policy, policy], seed, noting)
    return views


def _recoveries(game: Game, solved: SolvedPolicy) -> Iterator[float]:
    """Each game has a new policy, which has nothing cached."""
    script = load_policy("doctrine", game)
    for seed in range(EXCEPTION_GAMES):
        fresh = SolvedPolicy(game, solved.solution)
        for view in _views(game, script, seed, EXCEPTION_CHANCE):
            if fresh.solved(view) is None:
                yield timed(fresh.probabilities, view)[1]


def _gains(game: Game, solved: SolvedPolicy) -> Iterator[float]:
    """Of each effect at its side's first decision, where the most play is still to come."""
    engine, state, waiting = game.engine, game.engine.opening(), set(game.engine.sides)
    while waiting and not state.over:
        if (side := state.mover) in waiting:
            waiting.remove(side)
            aims = {effect: target for effect, target, *_ in attempts(engine.view(state, side))}
            yield from (timed(price, solved, state, *aimed)[1] for aimed in aims.items())
        state = engine.apply(state, game.wrap(state).legal_actions()[0])
