"""The figure at the gate: what an exception gains, as a surprise, against the fixed equilibrium.

It is for the umpire. A player sees it only once the game is over.
"""

import gc
from collections import defaultdict
from heapq import nlargest
from typing import Any, NamedTuple

from ..agents.policies.tactics import tactics_of
from ..agents.solver.library import known_policy
from ..agents.solver.policy import SolvedPolicy
from ..envs.core import Attempt, InputError, Order, Scenario, Side, State
from ..envs.core.events import Log
from ..envs.interfaces.openspiel import load_game
from .pricing.fixed_opponent import FixedOpponent, Hidden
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
    collecting = gc.isenabled()
    gc.disable()  # this makes a million tuples and no cycles
    try:
        success, shortfall, *orders = _worth(policy, state, side, [*outcomes, *view.legal_orders])
    finally:
        if collecting:
            gc.enable()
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


def _worth(
    policy: SolvedPolicy, state: State, side: Side, moves: list[Order | Attempt]
) -> list[float]:
    game = FixedOpponent(policy, side, {})
    belief: dict[Hidden, float] = defaultdict(float)
    for (position, log), p in _belief(policy, state, side).items():
        belief[game.hidden(position, log)] += p
    return move_values(game, belief, moves)


def _belief(policy: SolvedPolicy, state: State, side: Side) -> dict[tuple[Any, Log], float]:
    """The positions and opponent's logs that fit the side's log, given the exceptions made."""
    engine = policy.game.engine
    forced: dict[tuple[int, int], Attempt] = {}
    own: list[tuple[Order | Attempt, int]] = []  # each move, and the length of the log before it
    past = engine.opening()
    for at, move in enumerate(state.history):
        if isinstance(move, Attempt):
            move = move._replace(chance=float(state.history[at + 1] == 1))
            if past.mover is not side:
                forced[past.position.turn, past.slot] = move
        if past.mover is side:
            assert not isinstance(move, int)
            own.append((move, len(past.logs[side])))
        past = engine.apply(past, move)
    game, log = FixedOpponent(policy, side, forced, TREMBLE), state.logs[side]
    cuts = [0, *(cut for _, cut in own), len(log)]
    belief = {game.hidden(engine.opening().position, ()): 1.0}
    for made, start, end in zip([None, *(move for move, _ in own)], cuts, cuts[1:], strict=False):
        heard = game.logs[log[start:end]]
        fitting: dict[Hidden, float] = defaultdict(float)
        for hidden, weight in belief.items():
            leg = game.run(hidden) if made is None else game.after(hidden, made)
            for (seen, then), p in leg.onward.items():
                if seen == heard:
                    fitting[then] += weight * p
        belief = dict(nlargest(BELIEF, fitting.items(), key=lambda item: item[1]))
    if not belief:  # only games too unlikely to keep explain the log
        return {(state.position, state.logs[side.opponent]): 1.0}
    total = sum(belief.values())
    return {
        (game.positions.listed[at], game.logs.listed[seen]): weight / total
        for (at, seen), weight in belief.items()
    }
