"""Where satellites, stations and the Sun are: kilometres in SGP4's frame, seconds from a start.

UTC stands in for UT1, which is within 0.9 s of it and so moves a station by at most 420 m. It also
stands in for the Sun's time scale, which moves the Sun by 0.001 degrees. So no table of the
Earth's rotation is needed, and none can go out of date.
"""

from datetime import datetime, timedelta

import erfa
import numpy as np
from numpy.typing import NDArray
from sgp4.api import SGP4_ERRORS, jday

from ..files import InputError
from .elements import Elements
from .stations import Station

Array = NDArray[np.float64]
EARTH_KM = 6378.137
DAY = 86_400
REENTRY_KM = 100


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def dot(a: Array, b: Array) -> Array:
    return np.einsum("...i,...i", a, b)


def angle(a: Array, b: Array) -> Array:
    """In degrees."""
    return np.degrees(np.arccos(np.clip(dot(unit(a), unit(b)), -1, 1)))


def above_limb(position: Array, direction: Array) -> Array:
    """How many degrees a direction clears the Earth by, seen from a position."""
    radius = np.degrees(np.arcsin(EARTH_KM / np.linalg.norm(position, axis=-1)))
    return angle(direction, -position) - radius


def clearance(a: Array, b: Array) -> Array:
    """How far above the ground the straight line between two positions stays."""
    gap = b - a
    along = np.clip(-dot(a, gap) / np.maximum(dot(gap, gap), 1e-12), 0, 1)
    return np.linalg.norm(a + along[..., None] * gap, axis=-1) - EARTH_KM


class Sky:
    def __init__(self, start: datetime, seconds: float) -> None:
        self.start, self.seconds = start, seconds
        clock = (start.hour, start.minute, start.second + start.microsecond / 1e6)
        self._day, self._fraction = jday(start.year, start.month, start.day, *clock)
        self._hours = np.arange(0, seconds + 7200, 3600.0)
        dates = self.dates(self._hours)
        earth, _ = erfa.epv00(*dates)
        self._sun = erfa.rxp(erfa.pnm80(*dates), -earth["p"])

    def dates(self, seconds: Array) -> tuple[Array, Array]:
        """Julian dates, in two parts."""
        return np.full(len(seconds), self._day), self._fraction + seconds / DAY

    def sun(self, seconds: Array) -> Array:
        """Its direction."""
        return unit(np.stack([np.interp(seconds, self._hours, x) for x in self._sun.T], axis=-1))

    def elevation(self, station: Station, positions: Array, seconds: Array) -> Array:
        """Degrees above the station's horizon, with no refraction."""
        longitude, latitude = np.radians([station.longitude, station.latitude])
        site = erfa.gd2gc(erfa.WGS84, longitude, latitude, station.altitude_m) / 1000
        fixed = erfa.rxp(erfa.rz(erfa.gmst82(*self.dates(seconds)), np.eye(3)), positions)
        return 90 - angle(fixed - site, erfa.s2c(longitude, latitude))


class Satellite:
    def __init__(self, elements: Elements, sky: Sky) -> None:
        self.elements, self.sky, self.model = elements, sky, elements.model()
        self.period = float(2 * np.pi / (self.model.mdot + self.model.argpdot) * 60)
        self.age = (sky.start - elements.epoch).total_seconds()  # at the start

    def state(self, seconds: Array) -> tuple[Array, Array]:
        """Positions, and velocities in km/s."""
        errors, positions, velocities = self.model.sgp4_array(*self.sky.dates(seconds))
        low = ~(np.linalg.norm(positions, axis=-1) > EARTH_KM + REENTRY_KM)
        if (failed := low | (errors != 0)).any():
            first = int(failed.argmax())
            when = self.sky.start + timedelta(seconds=float(seconds[first]))
            code = int(errors[first])
            cause = f"SGP4: {SGP4_ERRORS[code]}" if code else f"it is below {REENTRY_KM} km"
            raise InputError(
                f"{self.elements.where} has decayed by {when:%Y-%m-%d %H:%M} UTC ({cause}). "
                "Choose another object or an earlier start."
            )
        return positions, velocities

    def position(self, seconds: Array) -> Array:
        return self.state(seconds)[0]

    def from_node(self, seconds: Array) -> Array:
        """The mean angle travelled since the ascending node, in radians."""
        turned = 2 * np.pi * (self.age + seconds) / self.period
        return np.asarray(self.model.argpo + self.model.mo + turned)
