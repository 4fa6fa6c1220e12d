"""What code reads for itself in the counter-drone game."""

from ..reading.reader import Reader


class DroneReader(Reader):
    pass
