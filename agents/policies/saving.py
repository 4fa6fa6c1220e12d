"""From any policy to a policy file."""

from os import PathLike
from pathlib import Path
from typing import Any

from ...envs.core import InputError, Side
from ...envs.interfaces.openspiel import Game, load_game
from ...envs.tables import TooLargeError
from ..learner import Exportable
from ..solver.policy import SolvedPolicy
from ..solver.solution import Solution
from .loading import load_policy
from .policy import ViewPolicy
from .policy_file import SOLVED, TABLE


def save_policy(
    policy: Any,
    game: Game,
    path: str | PathLike[str],
    origin: dict[str, Any] | None = None,
    normalise: bool = False,
) -> Path:
    """Store whatever `load_policy` takes, in a file that needs none of the code that made it.

    Our own networks keep their weights. Any other policy is asked at every decision that its own
    orders can lead to, which takes as long as `exploitability`, and needs a game that is small
    enough for it. `origin` is kept in the file's header, as JSON.
    """
    game, path, origin = load_game(game), Path(path).expanduser(), origin or {}
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path}: give a file's name, in a folder that exists.")
    if not isinstance(policy, Exportable):
        policy = load_policy(policy, game, normalise=normalise)
    own = policy.game.scenario if isinstance(policy, ViewPolicy) else game.scenario
    if own.policy_digest != game.scenario.policy_digest:
        raise InputError(
            f"The policy was made for {own.name}, under other rules than {game.scenario.name}'s."
        )
    if not isinstance(policy, Exportable):
        kind = SOLVED if type(policy) is SolvedPolicy else TABLE
        _tabulated(policy, game).save(path, game.scenario, origin, kind=kind)
    elif policy.finite:
        policy.save(path, origin)
    else:
        raise InputError("Some of the policy's weights are not finite, so it cannot play.")
    return path


def _tabulated(policy: Any, game: Game) -> Solution:
    # The solver's kernels take a second to import, which a network is spared.
    from ..solver.form import form_of
    from ..solver.policy_strategy import strategy_of

    if getattr(policy, "slow", False):
        raise InputError("The policy is too slow to ask at every decision, so it cannot be stored.")
    try:
        form = form_of(game.engine)
    except TooLargeError as error:
        raise TooLargeError(
            f"The policy cannot be stored as a table. {error} Or give it as a NetworkPolicy, from "
            "ssa_wargame.agents.network, which is stored at any size."
        ) from None
    blue, red = (strategy_of(policy, game, form, side) for side in Side)
    return Solution(form.sequences, (blue, red))
