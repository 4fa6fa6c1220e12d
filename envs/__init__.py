"""The engine, its interfaces and its games. Importing this registers the games that are built in.

`Order` and `Attempt` here are the proximity game's. A game of your own builds on `envs.core`.
"""

from .core import (
    Engine,
    IllegalMoveError,
    InputError,
    Scenario,
    Side,
    State,
    View,
    load_engine,
    load_scenario,
)
from .counter_drone import game as _counter_drone  # noqa: F401
from .interfaces.openspiel import Game, GameState, load_game
from .matrix import game as _matrix  # noqa: F401
from .proximity import game as _proximity  # noqa: F401
from .proximity.orders import Attempt, Order

ProximityGame, ProximityState = Game, GameState

__all__ = [
    "Attempt",
    "Engine",
    "Game",
    "GameState",
    "IllegalMoveError",
    "InputError",
    "Order",
    "ProximityGame",
    "ProximityState",
    "Scenario",
    "Side",
    "State",
    "View",
    "load_engine",
    "load_game",
    "load_scenario",
]
