"""Version 1 of policies and checkpoints knew a scenario by a digest that included its costs."""

from collections.abc import Iterator, Mapping

from ..core import load_scenario
from .scenario import Settings

# What the shipped effects cost in release 0.2.0, where that differs from now.
COSTS_IN_0_2_0 = {
    "extra_pass": 2,
    "drain_fuel": 2,
    "learn_target": 2,
    "extra_burn": 3,
    "dash": 3,
    "mask": 1,
    "decoy": 1,
    "cover_story": 0,
}
# And in the last files of version 1, when effects were priced at their base rates.
COSTS_AT_BASE_RATES = {"drain_fuel": 1, "dash": 5, "decoy": 3}


def _earlier_digests(scenario: Settings) -> Iterator[str]:
    """A file that extends a shipped scenario inherited other costs then."""
    shipped, effects = load_scenario().effects, scenario.effects
    for costs in (COSTS_IN_0_2_0, COSTS_AT_BASE_RATES):
        inherited = [n for n in costs if n in effects and effects[n].cost == shipped[n].cost]
        for own in (None, *inherited):  # the file may have set one of today's costs for itself
            yield _costing(scenario, {n: costs[n] for n in inherited if n != own}).digest


def migrated(scenario: Settings, digest: str) -> str:
    """A digest cannot be undone, so the costs that it may have been made with are tried."""
    shipped = _costing(scenario, {n: e.cost for n, e in load_scenario().effects.items()})
    for tried in (scenario, shipped):
        if digest == tried.digest or digest in _earlier_digests(tried):
            return tried.policy_digest
    return digest


def _costing(scenario: Settings, costs: Mapping[str, int]) -> Settings:
    effects = {
        name: effect.model_copy(update={"cost": costs.get(name, effect.cost)})
        for name, effect in scenario.effects.items()
    }
    return scenario.model_copy(update={"effects": effects})
