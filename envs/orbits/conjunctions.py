"""Close approaches to some satellites by other objects, as their elements predict them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from sgp4.api import SatrecArray

from ..files import InputError
from .sky import Array, Satellite, dot

STEP_SECONDS = 120
# A straight line, followed for one step, misjudges a miss by less than this.
SLACK_KM = 50
# Mean elements leave out the swing of an orbit's height, and its decay.
BAND_KM = 40
STATES_AT_ONCE = 200_000


class Approach(NamedTuple):
    second: int
    watched: int  # which satellite, from 1
    object: str
    miss_km: float
    speed_km_s: float


def within_reach(watched: Sequence[Satellite], other: Satellite, km: float) -> bool:
    """Whether an object's range of heights comes near any watched satellite's."""
    own = other.model
    reach = (km + BAND_KM) / own.radiusearthkm
    return any(
        own.altp - reach <= s.model.alta and s.model.altp <= own.alta + reach for s in watched
    )


def conjunctions(
    watched: Sequence[Satellite], others: Sequence[Satellite], km: float
) -> list[Approach]:
    """Every least distance under `km`, in order of time."""
    found = []
    for k, other, before, after in _candidates(watched, others, km):
        try:
            second, gap, velocity = _closest(watched[k - 1], other, before, after)
        except InputError:  # the other object has decayed
            continue
        if (miss := float(np.linalg.norm(gap))) < km:
            found.append(
                Approach(
                    second=int(second),
                    watched=k,
                    object=other.elements.title,
                    miss_km=round(miss, 1),
                    speed_km_s=round(float(np.linalg.norm(velocity)), 2),
                )
            )
    return sorted(found)


def _candidates(
    watched: Sequence[Satellite], others: Sequence[Satellite], km: float
) -> Iterator[tuple[int, Satellite, float, float]]:
    """The steps in which an object stops closing on a watched satellite, and may be near it."""
    sky = watched[0].sky
    times = np.append(np.arange(0, sky.seconds, STEP_SECONDS, dtype=float), sky.seconds)
    states = [satellite.state(times) for satellite in watched]
    size = max(1, STATES_AT_ONCE // len(times))
    for first in range(0, len(others), size):
        batch = others[first : first + size]
        _, positions, velocities = SatrecArray([o.model for o in batch]).sgp4(*sky.dates(times))
        for k, (position, velocity) in enumerate(states, start=1):
            gaps, speeds = positions - position, velocities - velocity
            rates = dot(gaps, speeds)
            rows, steps = np.nonzero((rates[:, :-1] < 0) & (rates[:, 1:] >= 0))
            gap, speed = gaps[rows, steps], speeds[rows, steps]
            wait = np.minimum(-rates[rows, steps] / dot(speed, speed), STEP_SECONDS)
            near = np.linalg.norm(gap + wait[:, None] * speed, axis=-1) < km + SLACK_KM
            for row, step in zip(rows[near], steps[near], strict=True):
                yield k, batch[row], times[step], times[step + 1]


def _closest(
    satellite: Satellite, other: Satellite, before: float, after: float
) -> tuple[float, Array, Array]:
    def relative(second: float) -> tuple[Array, Array]:
        own, theirs = (s.state(np.array([second])) for s in (satellite, other))
        return theirs[0][0] - own[0][0], theirs[1][0] - own[1][0]

    second = brentq(lambda second: dot(*relative(second)), before, after, xtol=1e-4)
    return second, *relative(second)
