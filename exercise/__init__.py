"""A game with seats, an umpire and a record."""

from .cases import HUMAN, Played
from .game import Exercise
from .history import History, replay
from .record import RecordError, read_record

__all__ = ["HUMAN", "Exercise", "History", "Played", "RecordError", "read_record", "replay"]
