"""Playing a game between policies, and the interval of a mean score."""

from collections.abc import Callable, Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

from scipy.special import stdtrit

from ..agents.policies.asking import distribution, refused, view_answers
from ..agents.policies.policy import ViewPolicy
from ..envs.core import Attempt, Order, Side, State, View, dice
from ..envs.interfaces.openspiel import Game

# From the mover's view, its policy's order and the game's seed: the move that is made.
Instead = Callable[[View, Order, int], Order | Attempt]


class Estimate(NamedTuple):
    """A mean, and its 95% interval by Student's t."""

    mean: float
    low: float
    high: float

    def negated(self) -> "Estimate":
        return Estimate(-self.mean, -self.high, -self.low)


def estimate(samples: list[float]) -> Estimate:
    mean, count = fmean(samples), len(samples)
    margin = float(stdtrit(count - 1, 0.975)) * stdev(samples) / count**0.5
    return Estimate(mean, mean - margin, mean + margin)


def game_seed(seed: int, number: int) -> int:
    """The dice of one game in a series, which `play --seed` takes too."""
    return seed << 32 | number


def _drawn_order(game: Game, state: State, policy: Any, seed: int) -> Order:
    """The policy's order for the side to move, by the game's own dice."""
    side, position = state.mover, state.position
    assert side is not None
    view, legal = game.engine.view(state, side), game.engine.legal_actions(position)
    if isinstance(policy, ViewPolicy):
        (answer,) = view_answers(policy, [view])
    else:
        answer = policy.action_probabilities(game.wrap(state))
    try:
        chances = distribution(answer, legal)
    except ValueError as problem:
        raise refused(view, problem) from None
    roll = dice.uniform(seed, view.turn, side, f"policy {view.slot}")
    return game.engine.orders[side][dice.pick(zip(legal, chances, strict=True), roll)]


def played(game: Game, policies: Sequence[Any], seed: int, instead: Instead | None = None) -> State:
    """The end of one game, with a policy for each side and the dice of `play --seed`."""
    engine = game.engine
    state, _ = engine.settle(engine.opening(), seed)
    while (side := state.mover) is not None:
        order = _drawn_order(game, state, policies[side], seed)
        move = instead(engine.view(state, side), order, seed) if instead else order
        state, _ = engine.settle(engine.apply(state, move), seed)
    return state


def play_out(game: Game, blue: Any, red: Any, seed: int) -> float:
    """Red's score in one game."""
    return played(game, (blue, red), seed).returns[Side.RED]
