"""The figure at the gate: what an exception gains, as a surprise, against the fixed equilibrium.

It is for the umpire. A player sees it only once the game is over.
"""

from heapq import nlargest
from typing import Any, NamedTuple

from ..agents.policies.tactics import tactics_of
from ..agents.solver.locating import legs
from ..agents.solver.memory import paused_collector
from ..agents.solver.policy import SolvedPolicy
from ..agents.solver.stored_solutions import known_policy
from ..envs.core import Attempt, Engine, InputError, Scenario, Side, State, View
from ..envs.core.beliefs import Known, Weighted, forward, own_orders, summed
from ..envs.interfaces.openspiel import load_game
from .pricing.fixed_opponent import FixedOpponent
from .pricing.move_values import move_values
from .record.history import History
from .review.costs import too_large

TREMBLE = 1e-4  # so that a report which the equilibrium thought impossible has an explanation
BELIEF = 200  # hidden states kept


class Gain(NamedTuple):
    """What the mover gains over its best standard order, by the outcome of the roll."""

    success: float
    shortfall: float
    limit: float  # a gain above this would break the game

    def gain(self, chance: float) -> float:
        return chance * self.success + (1 - chance) * self.shortfall

    def breaks(self, chance: float) -> bool:
        return self.gain(chance) > self.limit

    def lines(self, side: Side | str, chance: float) -> list[str]:
        label = side if isinstance(side, str) else side.label
        lines = [
            f"Price: {self.gain(chance):+.2f} to {label}, beside its best standard order "
            f"({self.success:+.2f} on a success, {self.shortfall:+.2f} on a shortfall)."
        ]
        if self.breaks(chance):
            lines.append(f"Warning: a gain of over {self.limit:.2f} would break the game.")
        return lines


def price(
    policy: SolvedPolicy, state: State, effect: str, target: int | None = None, **aim: int | None
) -> Gain:
    """Averaged over what the mover cannot see, with the mover playing its best afterwards.

    The target may also be given under the game's own word for it.
    """
    if aim:
        attempt: Any = policy.game.scenario.attempt_type
        target = attempt(effect, chance=1.0, **aim).target
    engine, side = policy.game.engine, state.mover
    assert side is not None
    view = engine.view(state, side)
    if refusal := view.refusal(Attempt(effect, target, 1.0)):
        raise InputError(refusal)
    outcomes = [Attempt(effect, target, chance) for chance in (1.0, 0.0)]
    moves = [*outcomes, *engine.legal_actions(state.position)]
    with paused_collector():
        belief = _belief(policy, state, view)
        success, shortfall, *orders = move_values(FixedOpponent(policy, side), belief, moves)
    best = max(orders)
    limit = tactics_of(engine.scenario).breaking_gain()
    return Gain(success - best, shortfall - best, limit)


def price_now(scenario: Scenario, state: State, effect: str, target: int | None) -> Gain:
    """Raises InputError, with the reason, where there is no price. A game waits for no solve."""
    if (policy := known_policy(load_game(scenario))) is None:
        if too_large(scenario):
            raise InputError(f"{scenario.name} is too large to solve.")
        raise InputError("this scenario is not solved. See: ssa-wargame solve --help")
    return price(policy, state, effect, target)


def price_lines(history: History, attempt: Attempt) -> list[str]:
    """The price of an exception for the side to move, in words."""
    try:
        found = price_now(history.scenario, history.state, attempt.effect, attempt.target)
    except InputError as error:
        return [f"No price: {error}"]
    return found.lines(history.mover_view().label, attempt.chance)


def _belief(policy: SolvedPolicy, state: State, view: View) -> Weighted:
    """The positions and logs that fit the mover's log, given the exceptions made."""
    engine, side = policy.game.engine, view.side
    known = {**own_orders(engine, side, view.log), **_exceptions(engine, state)}
    game = FixedOpponent(policy, side, known, TREMBLE)
    courses = [(game.opening(), 1.0)]
    for leg in legs(view):
        saw = side, game.signal(leg.events)
        fitting = forward(courses, game.onward, saw, lambda n: game.movers[n] == side, summed)
        courses = nlargest(BELIEF, fitting, key=lambda item: item[1])
    if not courses:  # only games too unlikely to keep explain the log
        return [(state.position, state.logs, 1.0)]
    return game.belief(courses)


def _exceptions(engine: Engine, state: State) -> Known:
    """Either side's exceptions so far, each with its outcome made certain."""
    made, past = {}, engine.opening()
    for at, move in enumerate(state.history):
        if past.mover is not None and isinstance(move, Attempt):
            certain = move._replace(chance=float(state.history[at + 1] == 1))
            made[past.turn, past.mover, past.slot] = certain
        past = engine.apply(past, move)
    return made
