"""How the cost of a step grows with the number of assets."""

from typing import NamedTuple

import numpy as np

from ssa_wargame.app.terminal.consoles import errors
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs import ssa_proximity_v0
from ssa_wargame.envs.core import Scenario, load_scenario

from ..options import Json, Seconds, Seed
from ..random_play import aec_games, from_masks, parallel_games
from ..timing import raced

# SENTINELs and vehicles, up to the most that a scenario may have.
SIZES = ((2, 1), (4, 2), (6, 3), (8, 4), (10, 6), (12, 8))
KINDS = ("aec_side", "aec_asset", "parallel_asset")
IDLE = 0.5  # the share of decisions, so that the budgets last


class Cost(NamedTuple):
    """Microseconds for a step, with its observations and a share of the resets."""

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


def assets(seconds: Seconds = 1, seed: Seed = 0, as_json: Json = False) -> None:
    """Time a step of the PettingZoo environments, from 4 assets to the most that there can be."""
    choose, rivals, counts = from_masks(seed, IDLE), {}, {}
    for size in SIZES:
        scenario = sized(*size)
        by_side, by_asset = (ssa_proximity_v0.env(scenario, control=c) for c in ("side", "asset"))
        parallel = ssa_proximity_v0.parallel_env(scenario, control="asset")
        rivals[size, "aec_side"] = aec_games(by_side, choose, seed)
        rivals[size, "aec_asset"] = aec_games(by_asset, choose, seed)
        rivals[size, "parallel_asset"] = parallel_games(parallel, choose, seed)
        counts[size] = len(by_asset.possible_agents)
    with errors.status("Playing at each size"):
        found = raced(rivals, seconds)
    costs = [Cost(*s, counts[s], *(1e6 / found[s, kind].rate for kind in KINDS)) for s in SIZES]
    print_rows(costs, as_json)
    for kind in KINDS:
        points = np.log([(cost.assets, getattr(cost, kind)) for cost in costs])
        slope = np.polyfit(*points.T, 1)[0]
        errors.print(f"{kind}: microseconds a step, with a log-log slope of {slope:.2f}")
