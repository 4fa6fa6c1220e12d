"""Lanchester's laws as a Markov chain, and the exact distribution of its losses.

With A and B left, of qualities p and q, the second force loses one at the rate pA and the first at
the rate qB. Under the linear law the rates are pAB and qAB. Time drops out: the next loss is the
second's with chance pA / (pA + qB), or p / (p + q). It ends when either force has lost its share.
"""

from functools import lru_cache
from itertools import accumulate
from math import ceil
from typing import NamedTuple

import numpy as np

from .parts import Combat

BANDS = 4  # of losses, for each way in which it can end


class Fighter(NamedTuple):
    strength: int
    quality: float


class Ending(NamedTuple):
    losses: tuple[int, int]
    holder: int  # 0 or 1: the force that did not yield
    chance: float


@lru_cache(maxsize=256)
def endings(first: Fighter, second: Fighter, combat: Combat) -> tuple[Ending, ...]:
    """Every way in which it can end, from the first force's best to its worst."""
    most = [max(1, ceil(round(each.strength * combat.breaks_at, 9))) for each in (first, second)]
    reach = np.zeros((most[0] + 1, most[1] + 1))  # by the losses of each
    reach[0, 0] = 1
    for total in range(sum(most) - 1):
        i = np.arange(max(0, total - most[1] + 1), min(total, most[0] - 1) + 1)
        j = total - i
        left = (first.strength - i, second.strength - j) if combat.law == "square" else (1, 1)
        hits, hurts = first.quality * left[0], second.quality * left[1]
        reach[i, j + 1] += reach[i, j] * (hits / (hits + hurts))
        reach[i + 1, j] += reach[i, j] * (hurts / (hits + hurts))
    won = [((i, most[1]), 0) for i in range(most[0])]
    lost = [((most[0], j), 1) for j in reversed(range(most[1]))]
    return tuple(Ending(losses, holder, float(reach[losses])) for losses, holder in won + lost)


def odds_lines(names: tuple[str, str], ends: tuple[Ending, ...]) -> list[str]:
    """The whole distribution, with the holder's losses in a few bands of about equal chance."""
    lines = []
    for holder, name in enumerate(names):
        own = sorted((e.losses[holder], e.chance) for e in ends if e.holder == holder)
        total = sum(chance for _, chance in own)
        if total < 0.0005:
            lines.append(f"{name} holds the field in under 0.1% of clashes.")
            continue
        bands: dict[int, list[tuple[int, float]]] = {}
        for (lost, chance), upto in zip(own, accumulate(c for _, c in own), strict=True):
            bands.setdefault(min(BANDS - 1, int(BANDS * (upto - chance / 2) / total)), []).append(
                (lost, chance)
            )
        spread = ", ".join(_band(band) for band in bands.values())
        yielded = next(e.losses[1 - holder] for e in ends if e.holder == holder)
        lines.append(
            f"{total:.1%}: {name} holds the field, and {names[1 - holder]} loses {yielded}. "
            f"{name} loses {spread}."
        )
    return lines


def _band(band: list[tuple[int, float]]) -> str:
    span = " to ".join(map(str, dict.fromkeys((band[0][0], band[-1][0]))))
    return f"{span} ({sum(chance for _, chance in band):.1%})"
