"""What talk is worth to an opponent who may make one well-chosen exception.

Each effect has the chance of its best supported argument, and the scenario's cost.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from ...agents import load_policy
from ...agents.solver.anytime import run
from ...agents.solver.cfr import Solver
from ...agents.solver.exception_tables import aims, exception_tables
from ...agents.solver.form import SequenceForm
from ...agents.solver.memory import check_scenario, naming, paused_collector
from ...agents.solver.one_exception import Winnings, winnings
from ...agents.solver.policy_strategy import OnAsked
from ...agents.solver.variants import DEFAULT_TARGET, MAX_ITERATIONS
from ...envs.core import Attempt, InputError, Side
from ...envs.interfaces.openspiel import Game, load_game
from ...exercise.turn.dry_run import best_chances


class OneException(NamedTuple):
    """The opponent's own scores, in each of its seats."""

    blue: Winnings
    red: Winnings

    @property
    def with_one(self) -> float:
        """The mean of the two seats, in which the game's own value cancels."""
        return (self.blue.with_one + self.red.with_one) / 2

    @property
    def without(self) -> float:
        """The same with no exception, which is the policy's exploitability."""
        return (self.blue.without + self.red.without) / 2


def one_exception(
    game: Game, policy: Any, chances: Mapping[str, float] | None = None
) -> OneException:
    """Exactly what a best response wins from a policy that gives only standard orders.

    The policy is anything that `load_policy` takes. `chances` names the effects on offer. By
    default they all are, at their best chances.
    """
    return against_each(game, [policy], chances)[0]


def against_each(
    game: Game,
    policies: Sequence[Any],
    chances: Mapping[str, float] | None = None,
    on_asked: OnAsked = lambda count: None,
    on_effect: Callable[[str], object] = lambda effect: None,
) -> list[OneException]:
    """The same for several policies, which then share the time that compiling takes."""
    game = load_game(game)
    check_scenario(game.engine)
    policies = [load_policy(policy, game) for policy in policies]
    chances = best_chances(game.scenario) if chances is None else chances
    _check_effects(game, chances)
    if not all(0 <= chance <= 1 for chance in chances.values()):
        raise InputError(f"A chance lies between 0 and 1: {dict(chances)}")
    seats = (winnings(game, policies, side, chances, on_asked, on_effect) for side in Side)
    return list(map(OneException, *seats))


def limit(
    game: Game, side: Side, effects: Collection[str] | None = None, target: float = DEFAULT_TARGET
) -> tuple[float, float]:
    """Bounds on the side's score when its opponent knows that it has one exception.

    No policy concedes less than the lower one. That holds too for a few `effects`, whose game is
    quicker to solve. The side declares nothing, since an opponent could ignore what it declared.
    """
    engine, chances = game.engine, best_chances(game.scenario)
    check_scenario(engine)
    _check_effects(game, effects or ())
    names = [n for n in game.scenario.effects_of(side) if effects is None or n in effects]
    attempts = [Attempt(name, k, chances[name]) for name in names for k in aims(engine, name)]
    with naming(engine), paused_collector():
        solver = Solver(SequenceForm(exception_tables(engine, side, attempts).tables))
    run(solver, target, iterations=MAX_ITERATIONS)
    floor, ceiling = solver.form.bounds(solver.profile())
    return (floor, ceiling) if side is Side.RED else (-ceiling, -floor)


def _check_effects(game: Game, names: Collection[str]) -> None:
    scenario = game.scenario
    if unknown := [name for name in names if name not in scenario.effects]:
        known = ", ".join(scenario.effects) or "none"
        raise InputError(f"{scenario.name} has no effect {unknown[0]!r}. It has: {known}.")
