"""A game with seats, an umpire and a record."""

from .game import Exercise
from .record.cases import HUMAN, Played
from .record.file import RecordError, read_record
from .record.history import History, replay

__all__ = ["HUMAN", "Exercise", "History", "Played", "RecordError", "read_record", "replay"]
