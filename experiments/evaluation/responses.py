"""A lower bound on exploitability, from a response trained for each seat.

Exploitability is the mean of what the two best responses score against a policy. A trained
response scores no more than the best, so the same mean is a lower bound.
"""

from collections.abc import Callable
from pathlib import Path

from ...agents import load_policy
from ...agents.learner import Opponent, OpposedConfig
from ...agents.policies.loading import spec_beside
from ...agents.training_config import load_training
from ...envs.core import InputError
from ...envs.interfaces.openspiel import Game
from ..apparatus import apparatus_of
from ..training.runs import Step, check_training, train
from .scoring import Batched, Match


def response_config(
    source: str | None, game: Game, spec: str, seed: int, iterations: int | None
) -> OpposedConfig:
    """The config's learner, or the game's usual one, in both seats against this policy alone."""
    source = source or apparatus_of(game.scenario).response
    config, _ = load_training(source, seed=seed, iterations=iterations)
    if not isinstance(config, OpposedConfig):
        raise InputError(
            f"{source}: learner: a response is trained by ppo, mmd, rllib-ppo, ippo or mappo."
        )
    changes = {
        "league": None,
        "side": "both",
        "opponent": Opponent(policy=spec_beside(spec, Path())),
    }
    config = config.model_copy(update={k: v for k, v in changes.items() if hasattr(config, k)})
    check_training(config, game.scenario)
    return config


def lower_bound(
    config: OpposedConfig,
    game: Game,
    folder: Path,
    games: int,
    on_step: Callable[[Step], object] = lambda step: None,
) -> Match:
    """Train the responses into `folder`, and score them on `games` new games in each seat.

    Their lead is the bound. Below zero, they are too weak to show anything.
    """
    assert config.opponent
    response = load_policy(train(config, game.scenario, folder, on_step), game)
    scorer = Batched(game, games, config.seed)
    return scorer.match(response, load_policy(config.opponent.policy, game))
