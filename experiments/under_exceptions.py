"""How a policy fares against another when random exceptions take the place of some orders."""

from typing import Any, NamedTuple

import numpy as np

from ..agents.learning.opponents import Opponents
from ..agents.learning.rollout import play_out
from ..envs.core import Side
from ..envs.interfaces.makers import batch_env
from ..envs.interfaces.openspiel import Game
from .sampling import estimate

BATCH = 1000


class Match(NamedTuple):
    """The policy's own scores, in points a game."""

    policy: str
    as_blue: float
    as_red: float
    lead: float  # their mean, in which the game's own value cancels
    low: float  # this and the next: the lead's 95% interval
    high: float


def match(
    game: Game,
    name: str,
    policy: Any,
    opponent: Any,
    chance: float,
    games: int,
    seed: int = 0,
) -> Match:
    """Play `games` in each seat. Both sides make exceptions, at `chance` for each order."""
    dice = np.random.default_rng(seed)
    as_blue = -_red_scores(game, (policy, opponent), chance, games, dice)
    as_red = _red_scores(game, (opponent, policy), chance, games, dice)
    lead = estimate(((as_blue + as_red) / 2).tolist())
    return Match(name, float(as_blue.mean()), float(as_red.mean()), *lead)


def _red_scores(
    game: Game, pair: tuple[Any, Any], chance: float, games: int, dice: np.random.Generator
) -> Any:
    seats = [Opponents(game, side, [pair[side]]) for side in Side]
    scores = []
    for done in range(0, games, BATCH):
        size = min(BATCH, games - done)
        envs = [batch_env(game.scenario, size, auto_reset=False, exceptions=chance, tables=False)]
        players = {seat.side: seat.seated(envs, dice) for seat in seats}
        scores.append(play_out(envs, {}, players, dice)[1])
    return np.concatenate(scores)
