"""A lower bound on exploitability, from a response trained for each seat.

Exploitability is the mean of what the two best responses score against a policy. A trained
response scores no more than the best, so the same mean is a lower bound.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..agents import load_policy
from ..agents.learning.rllib.config import Opponent
from ..agents.policies.loading import spec_beside
from ..agents.proximity.team_config import TeamConfig
from ..agents.proximity.team_games import scores_of
from ..agents.training_config import load_training
from ..envs.core import InputError, Side
from ..envs.interfaces.openspiel import Game
from .sampling import Estimate, estimate, game_seed
from .training import Step, check_training, train


class LowerBound(NamedTuple):
    """The responses' own scores against the policy, on games that they did not train on."""

    as_blue: Estimate
    as_red: Estimate
    bound: Estimate  # their mean. Below zero, the responses are too weak to show anything


def response_config(
    source: str, game: Game, spec: str, seed: int, iterations: int | None
) -> TeamConfig:
    """The config's learner in both seats, against this policy alone."""
    config, _ = load_training(source, seed=seed, iterations=iterations)
    if not isinstance(config, TeamConfig):
        raise InputError(f"{source}: learner: a response is trained by ippo or mappo.")
    opponent = Opponent(policy=spec_beside(spec, Path()))
    config = config.model_copy(update={"side": "both", "league": None, "opponent": opponent})
    check_training(config, game.scenario)
    return config


def lower_bound(
    config: TeamConfig,
    game: Game,
    folder: Path,
    games: int,
    on_step: Callable[[Step], object] = lambda step: None,
) -> LowerBound:
    """Train the responses into `folder`, and play `games` in each seat."""
    assert config.opponent
    response = load_policy(train(config, game.scenario, folder, on_step), game)
    policy = load_policy(config.opponent.policy, game)
    seeds = [game_seed(config.seed, number) for number in range(games)]
    as_blue = -scores_of(game, {Side.BLUE: response, Side.RED: policy}, seeds)
    as_red = scores_of(game, {Side.BLUE: policy, Side.RED: response}, seeds)
    return LowerBound(*(estimate(s.tolist()) for s in (as_blue, as_red, (as_blue + as_red) / 2)))
