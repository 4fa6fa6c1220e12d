"""The jobs of the solver's process. Only there is numba loaded."""

from collections.abc import Collection, Hashable, Sequence
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from ....envs.core import Side
from ....envs.counter_drone.game import CounterDrone
from ...solver.bucket_strategy import BucketStrategy

if TYPE_CHECKING:
    from ...solver.sampling import Sampler

SLICE_SECONDS, BATCH = 1.0, 1000
RESPONSE_ITERATIONS, RESPONSE_GAMES = 100_000, 50_000

_samplers: dict[Hashable, "Sampler"] = {}


class Progress(NamedTuple):
    iterations: int
    infosets: int
    strategies: Sequence[BucketStrategy]


def solve_on(
    scenario: CounterDrone, seed: int, world: Hashable, kept: Collection[Hashable]
) -> Progress:
    """One more slice of a world's solve. The regrets of worlds that are not kept are dropped."""
    from ..sampled import sampler_of

    for old in _samplers.keys() - kept:
        del _samplers[old]
    if world not in _samplers:
        _samplers[world] = sampler_of(scenario, seed)
    sampler, end = _samplers[world], monotonic() + SLICE_SECONDS
    while monotonic() < end:
        sampler.iterate(BATCH)
    return Progress(sampler.iterations, sampler.infosets, [*map(sampler.strategy, Side)])


def measure(scenario: CounterDrone, seed: int, strategies: Sequence[BucketStrategy]) -> float:
    from ..responses import exploitability_bound

    return exploitability_bound(scenario, strategies, RESPONSE_ITERATIONS, RESPONSE_GAMES, seed)
