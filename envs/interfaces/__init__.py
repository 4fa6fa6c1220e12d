"""Any game as an OpenSpiel game, and as PettingZoo, Gymnasium and batch environments."""

import gymnasium
import pettingzoo

from ..core import Scenario, games
from .openspiel import register_openspiel

NAMESPACE = "ssa_wargame"


def env_id(game: type[Scenario]) -> str:
    """The name by which PettingZoo's and Gymnasium's `make` know a game."""
    return f"{NAMESPACE}/{game.interface_name()}-v0"


def _register(game: type[Scenario]) -> None:
    name, usual = env_id(game), {"scenario": game.usual()}
    makers = game.extensions.get("environments", f"{__name__}.makers")
    if game.in_words:
        pettingzoo.register("aec", name, f"{makers}:env", kwargs=usual)
        return
    register_openspiel(game)
    if name not in gymnasium.registry:
        pettingzoo.register("aec", name, f"{makers}:env", kwargs=usual)
        pettingzoo.register("parallel", name, f"{makers}:parallel_env", kwargs=usual)
        gymnasium.register(name, f"{makers}:gym_env", kwargs=usual)


games.on_register.append(_register)
for _earlier in games.built_in_games():
    _register(_earlier)
