"""Scores from played games, with intervals, for players too slow to ask at every decision."""

from collections.abc import Callable
from statistics import fmean, stdev
from typing import Any, NamedTuple

from scipy import stats

from ..agents.policies.asking import distribution, refused, view_answers
from ..agents.policies.policy import ViewPolicy
from ..envs.core import Order, State, dice
from ..envs.interfaces.openspiel import Game


class Estimate(NamedTuple):
    """A mean, and its 95% interval by Student's t."""

    mean: float
    low: float
    high: float


def estimate(samples: list[float]) -> Estimate:
    mean, count = fmean(samples), len(samples)
    margin = float(stats.t.ppf(0.975, count - 1)) * stdev(samples) / count**0.5
    return Estimate(mean, mean - margin, mean + margin)


def game_seed(seed: int, number: int) -> int:
    """The dice of one game in a series, which `play --seed` takes too."""
    return seed << 32 | number


def drawn_order(game: Game, state: State, policy: Any, seed: int) -> Order:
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


def play_out(game: Game, blue: Any, red: Any, seed: int) -> float:
    """Red's score in one game, with the dice that `play --seed` would roll."""
    engine = game.engine
    state, _ = engine.settle(engine.opening(), seed)
    while (side := state.mover) is not None:
        order = drawn_order(game, state, (blue, red)[side], seed)
        state, _ = engine.settle(engine.apply(state, order), seed)
    return state.returns[1]


class Sampled(NamedTuple):
    """The policy's own scores against one opponent."""

    as_blue: Estimate
    as_red: Estimate
    loss: Estimate  # a game, averaged over the seats, where the game's own value cancels


def sample_match(
    game: Game,
    policy: Any,
    opponent: Any,
    games: int,
    seed: int = 0,
    on_game: Callable[[int], object] = lambda done: None,
) -> Sampled:
    """Play `games` in each seat. Each pair of games shares its dice, which narrows the loss."""
    as_blue, as_red = [], []
    for number in range(games):
        shared = game_seed(seed, number)
        as_blue.append(-play_out(game, policy, opponent, shared))
        as_red.append(play_out(game, opponent, policy, shared))
        on_game(number + 1)
    losses = [-(blue + red) / 2 for blue, red in zip(as_blue, as_red, strict=True)]
    return Sampled(estimate(as_blue), estimate(as_red), estimate(losses))
