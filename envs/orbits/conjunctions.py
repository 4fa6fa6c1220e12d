"""Close approaches to the SENTINELs by other objects, as their elements predict them."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import brentq
from sgp4.api import SatrecArray

from ..files import InputError
from ..proximity.geometry import Conjunction
from .sky import Array, Satellite, dot

STEP_SECONDS = 120
# A straight line, followed for one step, misjudges a miss by less than this.
SLACK_KM = 50
# Mean elements leave out the swing of an orbit's height, and its decay.
BAND_KM = 40
STATES_AT_ONCE = 200_000


def within_reach(sentinels: Sequence[Satellite], other: Satellite, km: float) -> bool:
    """Whether an object's range of heights comes near any SENTINEL's."""
    own = other.model
    reach = (km + BAND_KM) / own.radiusearthkm
    return any(
        own.altp - reach <= s.model.alta and s.model.altp <= own.alta + reach for s in sentinels
    )


def conjunctions(
    sentinels: Sequence[Satellite], others: Sequence[Satellite], km: float
) -> list[Conjunction]:
    """Every least distance under `km`, in order of time."""
    found = []
    for k, other, before, after in _candidates(sentinels, others, km):
        try:
            second, gap, velocity = _closest(sentinels[k - 1], other, before, after)
        except InputError:  # the other object has decayed
            continue
        if (miss := float(np.linalg.norm(gap))) < km:
            found.append(
                Conjunction(
                    second=int(second),
                    sentinel=k,
                    object=other.elements.title,
                    miss_km=round(miss, 1),
                    speed_km_s=round(float(np.linalg.norm(velocity)), 2),
                )
            )
    return sorted(found, key=lambda c: (c.second, c.sentinel, c.object))


def _candidates(
    sentinels: Sequence[Satellite], others: Sequence[Satellite], km: float
) -> Iterator[tuple[int, Satellite, float, float]]:
    """The steps in which an object stops closing on a SENTINEL, and may be near it."""
    sky = sentinels[0].sky
    times = np.append(np.arange(0, sky.seconds, STEP_SECONDS, dtype=float), sky.seconds)
    states = [sentinel.state(times) for sentinel in sentinels]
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
    sentinel: Satellite, other: Satellite, before: float, after: float
) -> tuple[float, Array, Array]:
    def relative(second: float) -> tuple[Array, Array]:
        own, theirs = (s.state(np.array([second])) for s in (sentinel, other))
        return theirs[0][0] - own[0][0], theirs[1][0] - own[1][0]

    second = brentq(lambda second: dot(*relative(second)), before, after, xtol=1e-4)
    return second, *relative(second)
