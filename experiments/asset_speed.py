"""How the cost of a step grows with the number of assets."""

import gc
import random
from collections.abc import Sequence
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from ..envs import ssa_proximity_v0
from ..envs.core import Scenario, Side, load_scenario
from ..envs.proximity.assets import roster_of
from .env_speed import Timing

# SENTINELs and vehicles, up to the most that a scenario may have.
SIZES = ((2, 1), (4, 2), (6, 3), (8, 4), (10, 6), (12, 8))
KINDS = ("aec_side", "aec_asset", "parallel_asset")
ROUNDS = 10  # the sizes take turns, so that other load falls on all alike


class Cost(NamedTuple):
    """Microseconds of CPU for a step, with its observations and a share of the resets."""

    sentinels: int
    vehicles: int
    assets: int
    aec_side: float
    aec_asset: float
    parallel_asset: float


def sized(sentinels: int, vehicles: int) -> Scenario:
    """`campaign` with budgets in proportion, and both radars on every SENTINEL on every turn."""
    campaign = load_scenario("campaign")
    passes = dict.fromkeys(range(1, campaign.turns + 1), tuple(range(1, sentinels + 1)))
    stations = [{"name": s.name, "passes": passes} for s in campaign.blue.radar.stations]
    return campaign.changed(
        geometry=None,
        blue={
            "isr": 6 * sentinels,
            "orders_per_turn": -(-sentinels // 3),
            "sentinels": [{}] * sentinels,
            "radar": {"stations": stations, "passes": None},
            "accuse": {"from_turn": campaign.turns + 1},  # or random games would end at once
        },
        red={"fuel": 8 * vehicles, "vehicles": [f"V{n}" for n in range(vehicles)]},
    )


def _action(observation: Any, rng: random.Random) -> int:
    """Idle half the time, so that the budgets last."""
    return 0 if rng.random() < 0.5 else int(rng.choice(observation["action_mask"].nonzero()[0]))


def _aec_game(env: Any, rng: random.Random) -> int:
    steps = 0
    while not env.game_state.over:
        env.step(_action(env.last()[0], rng))
        steps += 1
    return steps


def _parallel_game(env: Any, seen: Any, rng: random.Random) -> int:
    steps = 0
    while env.agents:
        seen, *_ = env.step({agent: _action(seen[agent], rng) for agent in env.agents})
        steps += 1
    return steps


def _timed(env: Any, games: int, rng: random.Random) -> Timing:
    """The collector is off, as in `timeit`: a pause would be charged to whichever size was up."""
    gc.disable()
    try:
        steps, start = 0, process_time()
        for _ in range(games):
            began = env.reset(seed=rng.randrange(2**31))
            steps += _parallel_game(env, began[0], rng) if began else _aec_game(env, rng)
        return Timing(steps, process_time() - start)
    finally:
        gc.enable()


def step_costs(games: int, seed: int = 0) -> list[Cost]:
    """Play random games at each size. The time includes filling the caches."""
    rng, scenarios = random.Random(seed), [sized(*size) for size in SIZES]
    envs: list[list[Any]] = [
        [
            ssa_proximity_v0.env(scenario),
            ssa_proximity_v0.env(scenario, control="asset"),
            ssa_proximity_v0.parallel_env(scenario, control="asset"),
        ]
        for scenario in scenarios
    ]
    seconds, steps = np.zeros((2, len(SIZES), len(KINDS)))
    for share in np.array_split(np.arange(games), ROUNDS):
        for size, kind in np.ndindex(seconds.shape):
            timing = _timed(envs[size][kind], len(share), rng)
            steps[size, kind] += timing.steps
            seconds[size, kind] += timing.seconds
    counts = [sum(len(roster_of(own[0].engine).assets[side]) for side in Side) for own in envs]
    rows = zip(SIZES, counts, (1e6 * seconds / steps).tolist(), strict=True)
    return [Cost(*size, assets, *costs) for size, assets, costs in rows]


def exponents(costs: Sequence[Cost]) -> dict[str, float]:
    """The log-log slope of each cost against the assets. At 1 it grows in proportion."""
    assets = np.log([cost.assets for cost in costs])
    return {
        kind: float(np.polyfit(assets, np.log([getattr(cost, kind) for cost in costs]), 1)[0])
        for kind in KINDS
    }
