"""Any game as an OpenSpiel game, and as PettingZoo, Gymnasium and batch environments."""

import gymnasium
import pettingzoo

from ..core import Scenario, games
from .openspiel import register_openspiel

NAMESPACE = "ssa_wargame"


def _register(game: type[Scenario]) -> None:
    register_openspiel(game)
    name, usual = f"{NAMESPACE}/{game.interface_name()}-v0", {"scenario": game.usual()}
    makers = game.extensions.get("environments", f"{__name__}.makers")
    if name not in gymnasium.registry:
        pettingzoo.register("aec", name, f"{makers}:env", kwargs=usual)
        pettingzoo.register("parallel", name, f"{makers}:parallel_env", kwargs=usual)
        gymnasium.register(name, f"{makers}:gym_env", kwargs=usual)


games.on_register.append(_register)
