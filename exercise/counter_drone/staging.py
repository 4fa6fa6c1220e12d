"""The counter-drone game in an exercise."""

from ..staging import Staging


class DroneStaging(Staging):
    pass
