"""Refusing a game that would not fit in memory, before any time is spent on it."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import log10
from pathlib import Path
from typing import Any

import psutil

from ...envs import Engine, Side
from ...envs.position import Phase
from ...envs.tables import CHANCE, END, TooLargeError, engine_branches

BYTES_PER_SEQUENCE = 160  # the solver's peak, on scenarios large enough for it to matter
MAX_BYTES = 32 * 10**9  # cells have 32-bit numbers
PROBES = 24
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


def estimated_sequences(engine: Engine) -> int:
    """Knuth's estimate from a few random games. It errs low: it leaves out Red's cues."""
    dice, total = random.Random(0), 0
    for probes in range(1, PROBES + 1):
        position: Any = engine.opening().position
        ways = [1, 1]
        while (step := engine_branches(engine, position))[0] != END:
            mover, branches = step
            going = [b for b in branches if b.child.phase is not Phase.OVER] or branches
            for side in Side:
                if mover == side:
                    total += ways[side] * len(branches)
                    ways[side] *= len(going)
                elif mover == CHANCE:
                    ways[side] *= len({branch.seen[side] for branch in branches})
            position = dice.choice(going).child
        if total > HOPELESS:
            return total // probes
    return total // PROBES


def check_scenario(engine: Engine) -> None:
    """Raise InputError at once for a scenario that is plainly too large."""
    with naming(engine):
        check_sequences(estimated_sequences(engine), "an estimated ")


@contextmanager
def naming(engine: Engine) -> Iterator[None]:
    """Add the scenario's name, and what to shrink, to a refusal."""
    try:
        yield
    except TooLargeError as error:
        scenario = engine.scenario
        sizes = {
            "turns": scenario.turns,
            "red.vehicles": len(scenario.red.vehicles),
            "blue.orders_per_turn": scenario.blue.orders_per_turn,
            "blue.sentinels": len(scenario.sentinels),
        }
        shrink = ", ".join(f"{key} (now {size})" for key, size in sizes.items() if size > 1)
        raise TooLargeError(
            f"The scenario {scenario.name} is too large for exact figures: it has {error}. "
            f"Shrink one of: {shrink}."
        ) from None
