"""A class: many games at once, with links, a queue for the model, deadlines and plants."""

from .background.models import Models
from .forces import Forces
from .games.hosted import HostedGame, StaleError
from .room import Classroom, Plan

__all__ = ["Classroom", "Forces", "HostedGame", "Models", "Plan", "StaleError"]
