"""Ways to play on after an exception, compared exactly in a game that injects exceptions."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from ssa_wargame.agents.policies.policy import Probabilities, ViewPolicy
from ssa_wargame.agents.policies.tactics import scripted
from ssa_wargame.agents.solver.form import SequenceForm
from ssa_wargame.agents.solver.memory import check_scenario, naming
from ssa_wargame.agents.solver.policy import SolvedPolicy
from ssa_wargame.agents.solver.policy_strategy import strategy_of
from ssa_wargame.agents.solver.stored_solutions import solved_policy
from ssa_wargame.app.terminal.consoles import errors
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.core import Attempt, Engine, Side, View
from ssa_wargame.envs.interfaces.openspiel import Game, load_game
from ssa_wargame.envs.tables import CHANCE, Branch, Tables, engine_branches, tabulate

from ..exceptions import attempts
from ..options import Json, ScenarioName
from ..timing import timed

RATE = 0.25  # of an exception in place of each order, until the game has had one


class Offer(NamedTuple):
    """A decision at which an exception may be injected."""

    position: Any


class Row(NamedTuple):
    method: str
    exploitability: float
    slowest_seconds: float  # of one decision


def injected_tables(engine: Engine, rate: float = RATE) -> Tables:
    """The game in which chance may replace one order with an exception from the catalogue."""

    def legal(position: Any) -> list[Attempt]:
        state = engine.state_at(position)
        if state.mover is None or any(engine.rules.own(position, s).tried for s in Side):
            return []
        return attempts(engine.view(state, state.mover))

    def offered(position: Any) -> Hashable:
        return Offer(position) if legal(position) else position

    def expand(node: Any) -> tuple[int, list[Branch]]:
        if not isinstance(node, Offer):
            mover, branches = engine_branches(engine, node)
            return mover, [branch._replace(child=offered(branch.child)) for branch in branches]
        tries = legal(node.position)
        steps = (engine.rules.step(node.position, attempt) for attempt in tries)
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
        chances, seconds = timed(self._answer, view)
        self.slowest = max(self.slowest, seconds)
        return chances


def compare_recoveries(game: Game, rate: float = RATE) -> list[Row]:
    """Each method's exploitability by an opponent who knows how exceptions are injected."""
    check_scenario(game.engine)
    with naming(game.engine):
        form = SequenceForm(injected_tables(game.engine, rate))
    solved = solved_policy(game)
    resolving, script = SolvedPolicy(game, solved.solution, 4096), scripted(game)

    def by_script(view: View) -> Probabilities:
        chances = solved.solved(view)
        return script.probabilities(view) if chances is None else chances

    methods = {
        "doctrine": by_script,
        "nearest": solved.nearest,
        "re-solve": resolving.probabilities,
    }
    rows = []
    for name, answer in methods.items():
        policy = _Timed(game, answer)
        blue, red = (strategy_of(policy, game, form, side) for side in Side)
        rows.append(Row(name, form.evaluate((blue, red)).exploitability, policy.slowest))
    return rows


def recovery(scenario: ScenarioName = "skirmish", as_json: Json = False) -> None:
    """Compare ways to play on after an exception, by exact exploitability."""
    with errors.status("Evaluating each method"):
        print_rows(compare_recoveries(load_game(scenario)), as_json)
