"""Memory: refusing a game that would not fit before time is spent on it, and sparing collection."""

import gc
import random
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from math import log10
from pathlib import Path
from typing import Any

import psutil

from ...envs.core import OVER, Engine, Side
from ...envs.tables import Branch, TooLargeError, check_two_sides, engine_branches
from ..policies.tactics import Tactics, tactics_of

BYTES_PER_SEQUENCE = 160  # the solver's peak, on scenarios large enough for it to matter
MAX_BYTES = 32 * 10**9  # cells have 32-bit numbers
GLANCE, CLOSE_LOOK = 4, 48  # strata kept at each step of an estimate
# Kept in each stratum, by side. With more for Red, its histories would borrow each other's
# unspent burns, and the estimate would err high.
POSITIONS = (8, 1)
DOUBT = 30  # the factor by which a glance may be wrong
HOPELESS = 10**15  # sequences, past which a better estimate would change nothing


def available_bytes() -> int:
    """Free memory, within the container's limit if there is one."""
    free = min(psutil.virtual_memory().available, MAX_BYTES)
    with suppress(OSError, ValueError):
        limit = int(Path("/sys/fs/cgroup/memory.max").read_text(encoding="ascii"))
        free = min(free, max(0, limit - psutil.Process().memory_info().rss))
    return int(free)


def check_memory(needed: int) -> None:
    if needed > 10**7 and needed > (free := available_bytes()):
        raise TooLargeError(f"about {rough(needed // 10**9)} GB, where {free / 1e9:.1f} GB is free")


def check_sequences(sequences: int, bound: str = "") -> None:
    try:
        check_memory(sequences * BYTES_PER_SEQUENCE)
    except TooLargeError as error:
        raise TooLargeError(f"{bound}{rough(sequences)} sequences, which need {error}") from None


def rough(number: int) -> str:
    if number < 10**6:
        return f"{max(number, 1):,}"
    power = int(log10(number))
    return f"{number / 10**power:.1f}e{power}"


@lru_cache(maxsize=8)
def estimated_sequences(engine: Engine, width: int = CLOSE_LOOK) -> int:
    """Chen's stratified sampling of each side's tree. It takes time in proportion to `width`."""
    return sum(_sampled_sequences(engine, side, width) for side in Side)


def _sampled_sequences(engine: Engine, side: Side, width: int) -> int:
    """Histories that leave the side in one state are counted together, by a few positions."""
    dice, total = random.Random(0), 0.0
    tactics = tactics_of(engine.scenario)
    strata: list[tuple[float, list[Any]]] = [(1.0, [engine.opening().position])]
    while strata and total < HOPELESS:
        histories: dict[Hashable, float] = defaultdict(float)
        fitting: dict[Hashable, dict[Any, None]] = defaultdict(dict)
        for count, positions in strata:
            onward: dict[tuple[Hashable, Hashable], None] = {}
            for position in positions:
                mover, branches = engine_branches(engine, position)
                for seen, child in _rolled(engine, tactics, side, branches):
                    if engine.rules.mover(child) != OVER:
                        fitting[key := tactics.stratum(engine, child, side)][child] = None
                        onward[key, seen] = None
            total += count * len(branches) * (mover == side)
            for key, _ in onward:
                histories[key] += count
        strata = [
            (count, dice.sample([*fitting[key]], min(POSITIONS[side], len(fitting[key]))))
            for key, count in _thinned(histories, width, dice)
        ]
    return int(total)


def _rolled(
    engine: Engine, tactics: Tactics, side: Side, branches: list[Branch]
) -> Iterator[tuple[Hashable, Any]]:
    """A card with its roll is one step, or a secret one would count the side's history twice."""
    for _, _, _, seen, child in branches:
        if tactics.card_rolled(child):
            for roll in engine_branches(engine, child)[1]:
                yield (*seen[side], *roll.seen[side]), roll.child
        else:
            yield seen[side], child


def _thinned(
    counts: dict[Hashable, float], width: int, dice: random.Random
) -> Iterator[tuple[Hashable, float]]:
    """About `width` of the counts, each raised so that its expected value is kept."""
    least = sum(counts.values()) / width if len(counts) > width else 0.0
    for key, count in counts.items():
        if count >= least * dice.random():
            yield key, max(count, least)


def check_scenario(engine: Engine) -> None:
    """Raise InputError within seconds for a scenario that is plainly too large."""
    check_two_sides(engine)
    sequences = estimated_sequences(engine, GLANCE)
    small = -1 if engine.scenario.cards else available_bytes() / DOUBT  # a glance misses cards
    if small < sequences * BYTES_PER_SEQUENCE < MAX_BYTES * DOUBT:
        sequences = estimated_sequences(engine)
    with naming(engine):
        check_sequences(sequences, "an estimated ")
        engine.rules.check_size(engine)


@contextmanager
def naming(engine: Engine) -> Iterator[None]:
    """Add the scenario's name, and what to shrink, to a refusal."""
    try:
        yield
    except TooLargeError as error:
        scenario = engine.scenario
        sizes = tactics_of(scenario).sizes()
        shrink = ", ".join(f"{key} (now {size})" for key, size in sizes.items() if size > 1)
        raise TooLargeError(
            f"The scenario {scenario.name} is too large for exact figures: it has {error}. "
            f"Shrink one of: {shrink}."
        ) from None


@contextmanager
def paused_collector() -> Iterator[None]:
    """For work that makes millions of tuples and no cycles, whose time collecting would double."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
