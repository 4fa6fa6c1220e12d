"""Scores from played games, with intervals, for players too slow to ask at every decision."""

from collections.abc import Callable
from statistics import fmean, stdev
from typing import Any, NamedTuple

from scipy import stats

from ..agents.solver.profiles import distribution
from ..envs import InputError, ProximityGame, dice
from ..envs.openspiel import information_state


class Estimate(NamedTuple):
    """A mean, and its 95% interval by Student's t."""

    mean: float
    low: float
    high: float


def estimate(samples: list[float]) -> Estimate:
    mean, count = fmean(samples), len(samples)
    margin = float(stats.t.ppf(0.975, count - 1)) * stdev(samples) / count**0.5
    return Estimate(mean, mean - margin, mean + margin)


def play_out(game: ProximityGame, blue: Any, red: Any, seed: int) -> float:
    """Red's score in one game, with the dice that `play --seed` would roll."""
    engine = game.engine
    state, _ = dice.settle(engine, engine.opening(), seed)
    while (side := state.mover) is not None:
        view, legal = engine.view(state, side), engine.legal_actions(state.position)
        answer = (blue, red)[side].action_probabilities(game.wrap(state))
        try:
            chances = distribution(answer, legal)
        except ValueError as problem:
            raise InputError(f"At '{information_state(view)}' the policy {problem}.") from None
        roll = dice.uniform(seed, view.turn, side, f"policy {view.slot}")
        action = dice.pick(zip(legal, chances, strict=True), roll)
        state, _ = dice.settle(engine, engine.apply(state, action), seed)
    return state.returns[1]


class Sampled(NamedTuple):
    """The policy's own scores against one opponent."""

    as_blue: Estimate
    as_red: Estimate
    loss: Estimate  # a game, averaged over the seats, where the game's own value cancels


def sample_match(
    game: ProximityGame,
    policy: Any,
    opponent: Any,
    games: int,
    seed: int = 0,
    on_game: Callable[[int], object] = lambda done: None,
) -> Sampled:
    """Play `games` in each seat. Each pair of games shares its dice, which narrows the loss."""
    as_blue, as_red = [], []
    for number in range(games):
        shared = seed << 32 | number
        as_blue.append(-play_out(game, policy, opponent, shared))
        as_red.append(play_out(game, opponent, policy, shared))
        on_game(number + 1)
    losses = [-(blue + red) / 2 for blue, red in zip(as_blue, as_red, strict=True)]
    return Sampled(estimate(as_blue), estimate(as_red), estimate(losses))
