"""What a build tells whoever ran it, under the scenario's own names."""

from collections.abc import Iterable, Sequence

from ...orbits.recipe import Recipe
from ...orbits.sky import EARTH_KM, Satellite
from ..game import Proximity

DEEP_SPACE_KM = 6000  # radars that are built for low orbits reach about this far


def remarks(recipe: Recipe, scenario: Proximity, sentinels: Sequence[Satellite]) -> list[str]:
    """What is physically right, but may make a poor game."""
    notes = [
        f"{station.name} never has a pass. Try another start, longer turns or a lower mask."
        for station in scenario.blue.radar.stations
        if not station.passes
    ]
    blind = [len(sentinel.blind_turns) for sentinel in scenario.blue.sentinels]
    notes += [
        f"{name} is blind on every turn. Try another start, or a lower --optical-share."
        for name, turns in zip(scenario.targets, blind, strict=True)
        if turns == scenario.turns
    ]
    if not any(blind):
        noun = scenario.names.noun
        notes.append(f"No {noun} is ever blind. A shorter --look-minutes makes windows matter.")
    phasing = max(s.period * recipe.orbits_to_phase(s.period) for s in sentinels) / 60
    if phasing > recipe.turn_minutes:
        notes.append(f"Phasing is costed over {phasing:,.0f} minutes, which is more than a turn.")
    height = max(s.model.altp * EARTH_KM for s in sentinels)
    if height > DEEP_SPACE_KM:
        notes.append(
            f"The orbits are up to {height:,.0f} km high. Passes go by elevation alone, so list "
            "only deep-space radars as stations. Under a geostationary satellite a pass never ends."
        )
    named = [each.name is not None for each in scenario.blue.sentinels]
    if any(named) and not all(named):
        notes.append(f"Only {sum(named)} of {len(named)} satellites have a name in blue.sentinels.")
    return notes


def summary(scenario: Proximity) -> list[str]:
    def turns(numbers: Iterable[int]) -> str:
        return ", ".join(map(str, numbers)) or "none"

    geometry = scenario.geometry
    assert geometry
    lines = [f"{scenario.turns} turns of {geometry.turn_minutes} minutes from {geometry.start}."]
    lines += [f"{s.name}: passes on turns {turns(s.passes)}." for s in scenario.blue.radar.stations]
    lines += [
        f"{name} is {orbit.object}. Blind turns: {turns(sentinel.blind_turns)}."
        for name, sentinel, orbit in zip(
            scenario.targets, scenario.blue.sentinels, geometry.sentinels, strict=True
        )
    ]
    delta_v = geometry.delta_v_m_s
    costs = (
        f"{order} {getattr(scenario.red, order).cost} ({getattr(delta_v, order):g} m/s)"
        for order in ("shadow", "close", "withdraw")
    )
    lines.append(f"Fuel, at {delta_v.fuel_unit:g} m/s a unit: {', '.join(costs)}.")
    return [*lines, f"Conjunctions: {len(geometry.conjunctions)}."]
