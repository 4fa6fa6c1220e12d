"""What every game is made of. A game subclasses `Scenario`, and is known once it is registered."""

from ..files import Chance, Count, InputError, Payoff, Section
from .effects import Change, Effect
from .engine import Engine, State, load_engine
from .events import News
from .games import register
from .loading import load_scenario
from .moves import Attempt, IllegalMoveError, Order
from .scenario import CHANCE, OVER, Bounds, Force, Scenario, Step
from .sides import Side
from .view import Present, View

__all__ = [
    "CHANCE",
    "OVER",
    "Attempt",
    "Bounds",
    "Chance",
    "Change",
    "Count",
    "Effect",
    "Engine",
    "Force",
    "IllegalMoveError",
    "InputError",
    "News",
    "Order",
    "Payoff",
    "Present",
    "Scenario",
    "Section",
    "Side",
    "State",
    "Step",
    "View",
    "load_engine",
    "load_scenario",
    "register",
]
