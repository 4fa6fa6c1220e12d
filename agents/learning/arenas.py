"""The batches that the torch learners play in each iteration, and who sits in them."""

from typing import Any, NamedTuple

from ...envs.core import Side
from ...envs.interfaces.batch import BatchEnv
from ...envs.interfaces.makers import batch_env
from ...envs.interfaces.openspiel import Game
from ..policies.loading import load_policy
from ..policies.tactics import tactics_of
from ..senses import Senses
from .opponents import Opponents
from .torch_config import PpoConfig


class Arena(NamedTuple):
    env: BatchEnv
    opponents: Opponents | None  # without them, both sides learn
    after: float = 0.0  # the share of the run that passes without it


def senses_of(config: PpoConfig, game: Game, side: Side) -> Senses:
    if config.control == "asset":
        return tactics_of(game.scenario).team_senses(game.engine, side, config.sees)
    return Senses(game.engine, side, config.talk)


def arenas_of(config: PpoConfig, game: Game, only: Opponents | None) -> list[Arena]:
    """With `only`, every game is against them."""

    def arena(games: int, opponents: Opponents | None, after: float = 0, **options: Any) -> Arena:
        blue, red = (
            opponents.control if opponents and opponents.side is side else config.control
            for side in Side
        )
        env = batch_env(game.scenario, games, auto_reset=False, control=(blue, red), **options)
        return Arena(env, opponents, after)

    arenas, left = [], config.games
    if config.opponent and not only:
        policy = load_policy(config.opponent.policy, game)
        if games := round(config.games * config.opponent.share / len(Side)):
            arenas = [arena(games, Opponents(game, s, [policy]), talk=config.talk) for s in Side]
            left = 0 if config.opponent.share == 1 else max(0, left - games * len(Side))
    if left or not arenas:
        lanes = 1 if only else min(config.threads, len(Side), max(1, left))
        arenas += [arena(max(1, left // lanes), only, talk=config.talk) for _ in range(lanes)]
    if (extra := config.exceptions) and game.scenario.effects:
        arenas.append(arena(extra.games, only, extra.after, exceptions=extra.chance))
    return arenas
