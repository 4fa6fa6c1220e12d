"""The rules engine and its interfaces. Importing this registers the OpenSpiel game."""

from .engine import Engine, State, load_engine
from .files import InputError
from .openspiel import ProximityGame, ProximityState, load_game
from .orders import Attempt, IllegalMoveError, Order, Side
from .scenario import Scenario, load_scenario
from .view import View

__all__ = [
    "Attempt",
    "Engine",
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
