"""The batches that the torch learners play in each iteration, and who sits in them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...envs.core import Side
from ...envs.interfaces.batch import BatchEnv
from ...envs.interfaces.makers import batch_env
from ...envs.interfaces.openspiel import Game
from ..policies.loading import load_policy
from ..policies.policy import RandomPolicy
from ..policies.tactics import tactics_of
from ..senses import Senses
from .opponents import Opponents, scores_of
from .torch_config import PpoConfig


class Arena(NamedTuple):
    env: BatchEnv
    opponents: Opponents | None  # without them, both sides learn
    after: float = 0.0  # the share of the run that passes without it


def senses_of(config: PpoConfig, game: Game, side: Side) -> Senses:
    tactics = tactics_of(game.scenario)
    if config.control == "asset":
        return tactics.team_senses(game.engine, side, config.sees)
    senses = Senses(game.engine, side, config.talk)
    # So that one config's entropy and magnet suit games with stakes of any size.
    at_random = dict.fromkeys(Side, RandomPolicy(game))
    senses.unit = tactics.score_unit or float(scores_of(game, at_random, 512).std()) or 1.0
    return senses


def arena_of(
    config: PpoConfig, game: Game, games: int, opponents: Opponents | None, exceptions: float = 0
) -> Arena:
    by_side = exceptions or config.talk  # which a team can play too, but more slowly
    theirs = opponents.control if opponents and not by_side else "side"
    blue, red = (theirs if opponents and opponents.side is s else config.control for s in Side)
    options: Any = {"exceptions": exceptions} if exceptions else {"talk": config.talk}
    env = batch_env(game.scenario, games, auto_reset=False, control=(blue, red), **options)
    return Arena(env, opponents)


def arenas_of(config: PpoConfig, game: Game, rivals: Sequence[Opponents]) -> list[Arena]:
    """With `rivals`, every game is against one of them."""
    share = 1.0 if rivals else config.opponent.share if config.opponent else 0.0
    if config.opponent and not rivals:
        policy = load_policy(config.opponent.policy, game)
        rivals = [Opponents(game, side, [policy]) for side in Side]
    games = [share / len(rivals) for _ in rivals] + [1 - share]
    arenas = [
        arena_of(config, game, max(1, round(part * config.games)), rival)
        for part, rival in zip(games, [*rivals, None], strict=True)
        if part
    ]
    if share < 1:
        arenas = [a._replace(after=config.opponent_after) if a.opponents else a for a in arenas]
    if (extra := config.exceptions) and game.scenario.effects:
        meeting = [arena.opponents for arena in arenas] if share == 1 else [None]
        arenas += [
            arena_of(config, game, extra.games, rival, extra.chance)._replace(after=extra.after)
            for rival in meeting
        ]
    return arenas
