"""Whatever can take a seat: any policy, or the language model."""

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ..adjudicator import Adjudicator
from ..agents import POLICY_NAMES, load_policy
from ..agents.policies.policy import ViewPolicy
from ..agents.policies.staff import STAFF
from ..agents.policies.tactics import SCRIPT, SOLVER, shipped_forces
from ..envs.core import InputError, Scenario, Side
from ..envs.interfaces.openspiel import Game, load_game
from .record.cases import MODEL_PLAYERS
from .seats.model_player import ModelPlayer
from .seats.stand_in import seated_solver
from .seats.talker import Voice
from .staff.figures import figures_of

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


def seated_player(spec: str, scenario: Scenario, patient: bool = False) -> Any:
    """As `load_player`, for a game with people in it, which waits for no solve unless `patient`."""
    if not scenario.in_words:
        game = load_game(scenario)
        if spec == STAFF:
            figures = figures_of(game.engine)
            if patient:
                figures.wait()
            return figures
        solves = spec in (SOLVER, *shipped_forces())
        return seated_solver(game, patient, spec) if solves else load_player(spec, game)
    if spec not in (*MODEL_PLAYERS, SCRIPT):
        raise InputError(
            f"{spec!r:.60} cannot play {scenario.name}. Give human, llm, or {SCRIPT}, which passes."
        )
    return Voice(spec != SCRIPT)


def check_side(spec: str, player: Any, side: Side) -> None:
    """Refuse a policy that was made only for another side."""
    try:
        if isinstance(player, ViewPolicy):
            player.check_plays(side)
    except InputError as error:
        raise InputError(f"{spec}: {error}") from None
