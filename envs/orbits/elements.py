"""One object's mean elements, whichever format they came in."""

import math
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from sgp4.alpha5 import from_alpha5
from sgp4.api import WGS72, Satrec

from .text_fields import number

SGP4_EPOCH = datetime(1949, 12, 31, tzinfo=UTC)
NORAD_NUMBER = re.compile(r"[0-9]{1,9}|[A-HJ-NP-Z][0-9]{4}")
# OMM's keys and units: revolutions a day, degrees, and inverse Earth radii.
RANGES = {
    "MEAN_MOTION": (0.001, 20),
    "ECCENTRICITY": (0, 0.9999999),
    "INCLINATION": (0, 180),
    "RA_OF_ASC_NODE": (-360, 360),
    "ARG_OF_PERICENTER": (-360, 360),
    "MEAN_ANOMALY": (-360, 360),
    "BSTAR": (-1e9, 1e9),
}


class Elements(NamedTuple):
    path: Path
    line: int
    number: int
    name: str
    epoch: datetime
    values: tuple[float, ...]  # in the order of RANGES

    @property
    def title(self) -> str:
        return f"{self.name} ({self.number})" if self.name else f"object {self.number}"

    @property
    def where(self) -> str:
        return f"{self.path}, line {self.line}: {self.title}"

    def model(self) -> Satrec:
        motion, eccentricity, *angles, drag = self.values
        inclination, node, perigee, anomaly = (math.radians(angle % 360) for angle in angles)
        days = (self.epoch - SGP4_EPOCH) / timedelta(days=1)
        model = Satrec()
        # SGP4 uses neither the catalogue number nor the derivatives of the mean motion.
        shape = (eccentricity, perigee, inclination, anomaly, motion * math.tau / 1440, node)
        model.sgp4init(WGS72, "i", 0, days, drag, 0.0, 0.0, *shape)
        return model


def norad_number(text: str) -> int:
    """Digits, or the five-character form in which A0001 is 100001."""
    if not NORAD_NUMBER.fullmatch(text := text.strip().upper().removesuffix(".0")):
        raise ValueError(f"{text!r:.40} is not a catalogue number, such as 25544 or A0001")
    return int(from_alpha5(text))


def checked(fields: dict[str, str]) -> tuple[float, ...]:
    if fields.get("EPHEMERIS_TYPE", "").removesuffix(".0") == "4":
        # They look like any others, and SGP4 would make a wrong orbit of them with no error.
        raise ValueError("these are SGP4-XP elements (ephemeris type 4). Get ordinary SGP4 ones")
    return tuple(number(fields.get(key, ""), key, *limits) for key, limits in RANGES.items())
