"""A scenario laid out for the sampling solver. Importing this loads numba."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.counter_drone import board, doctrine, rules
from ...envs.counter_drone.board import MAX_EFFECTORS, MAX_LANES, MAX_SECTORS, MAX_TURNS
from ..solver.bucket_strategy import BucketStrategy
from ..solver.sampling import Rules, SampledGame, Sampler
from . import buckets
from .policy import widths

RULES = Rules(
    buckets.mover, buckets.moment, rules.chances, buckets.offer, buckets.script, buckets.play
)
KINDS, PLACES = len(board.KINDS), 2 * MAX_LANES
# The largest that each array can be, so that one compilation serves every scenario.
SITE_SHAPES = {
    "roe": (MAX_TURNS,),
    "sensor": (KINDS, len(board.READINGS)),
    **dict.fromkeys(("traffic", "prior", "mix", "downed", "through"), (KINDS,)),
    **dict.fromkeys(("kinetic", "autonomous", "tank"), (MAX_EFFECTORS,)),
    "covers": (MAX_EFFECTORS, MAX_SECTORS),
    "kill": (MAX_EFFECTORS, KINDS),
}
BOARD_SHAPES = {
    "tally": (len(board.TALLIES),),
    "fuel": (MAX_EFFECTORS,),
    "bands": (MAX_SECTORS,),
    **dict.fromkeys(("kind", "sector", "first", "second", "tried"), (PLACES,)),
}
# Windows and slips. Red has too many orders to try them all twice over, so it explores more.
SMALL = (2, 1), ((0.0, 0.03), (0.05, 0.3))
LARGE = (2, 1), ((0.0, 0.02), (0.0, 0.4))


def _record(fields: Mapping[str, Any], shapes: Mapping[str, tuple[int, ...]]) -> NDArray[Any]:
    arrays = {name: np.array(value) for name, value in fields.items()}
    kinds = [
        (name, np.float64 if array.dtype.kind == "f" else np.int64, shapes.get(name, ()))
        for name, array in arrays.items()
    ]
    record = np.zeros(1, kinds)
    for name, array in arrays.items():
        corner: Any = (0, *map(slice, array.shape))
        record[name][corner] = array
    return record


def sampled_game(scenario: Any) -> SampledGame:
    site, tracks = scenario.site, scenario.arrivals
    windows, slips = SMALL if buckets.is_small(site) else LARGE
    return SampledGame(
        RULES,
        (board, rules, doctrine, buckets),
        _record(site._asdict(), SITE_SHAPES),
        _record(asdict(scenario.opening().board()), BOARD_SHAPES),
        widths=widths(site),
        outcomes=scenario.bounds().outcomes,
        decisions=(2 * tracks, tracks),
        windows=windows,
        slips=slips,
        emphasis=2,
    )


def sampler_of(
    scenario: Any, seed: int = 0, fixed: Sequence[BucketStrategy | None] = (None, None)
) -> Sampler:
    return Sampler(sampled_game(scenario), seed, fixed)
