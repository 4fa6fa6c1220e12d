"""A class: many games at once, with links, a queue for the model, deadlines and a drill."""

from .forces import Forces
from .models import Models
from .room import Classroom, Plan
from .table import StaleError, Table

__all__ = ["Classroom", "Forces", "Models", "Plan", "StaleError", "Table"]
