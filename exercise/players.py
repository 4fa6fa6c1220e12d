"""Whatever can take a seat: any policy, or the language model."""

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ..adjudicator import Adjudicator
from ..agents import POLICY_NAMES, load_policy
from ..agents.carry import CarriedPolicy
from ..agents.team_policy import TeamPolicy
from ..envs import InputError, ProximityGame, Side
from .model_player import ModelPlayer

MODEL_PLAYERS = {"llm": False, "llm-mixed": True}  # whether each mixes its answers
PLAYER_NAMES = (*POLICY_NAMES, *MODEL_PLAYERS)


def load_player(
    spec: str,
    game: ProximityGame,
    carry: bool = False,
    opened: Callable[[], Adjudicator] | None = None,
) -> Any:
    """As `load_policy`, and also `llm` and `llm-mixed`, by default on the user's own model."""
    if spec not in MODEL_PLAYERS:
        return load_policy(spec, game, carry)
    announce = partial(print, file=sys.stderr)
    opened = opened or cache(partial(Adjudicator.open, game.scenario, None, announce))
    return ModelPlayer(game, opened, MODEL_PLAYERS[spec])


def check_side(spec: str, player: Any, side: Side) -> None:
    """Refuse a team that was trained only as the other side."""
    team = player.policy if isinstance(player, CarriedPolicy) else player
    try:
        if isinstance(team, TeamPolicy):
            team.check_plays(side)
    except InputError as error:
        raise InputError(f"{spec}: {error}") from None
