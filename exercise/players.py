"""Whatever can take a seat: any policy, or the language model."""

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ..adjudicator import Adjudicator
from ..agents import POLICY_NAMES, load_policy
from ..agents.policies.policy import ViewPolicy
from ..envs.core import InputError, Side
from ..envs.interfaces.openspiel import Game
from .seats.model_player import ModelPlayer

MODEL_PLAYERS = {"llm": False, "llm-mixed": True}  # whether each mixes its answers
PLAYER_NAMES = (*POLICY_NAMES, *MODEL_PLAYERS)


def load_player(
    spec: str,
    game: Game,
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
    """Refuse a policy that was made only for another side."""
    try:
        if isinstance(player, ViewPolicy):
            player.check_plays(side)
    except InputError as error:
        raise InputError(f"{spec}: {error}") from None
