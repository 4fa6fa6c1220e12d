"""What a built scenario's geometry says about a turn. All of it is public."""

from ..core.wording import listed
from .geometry import CAUSES, Conjunction, Geometry
from .scenario import Settings


def geometry_of(scenario: Settings) -> Geometry | None:
    """The geometry, unless the windows have been edited so that it no longer explains them."""
    geometry, blue = scenario.geometry, scenario.blue
    if geometry is None or len(geometry.sentinels) != len(blue.sentinels):
        return None
    turns = range(1, scenario.turns + 1)
    passes = {
        (site.name, geometry.turn_at(rises), k)
        for site in geometry.radars
        for k, rises, _ in site.passes
    }
    ruled = {(s.name, t, k) for s in blue.radar.stations for t in s.passes for k in s.passes[t]}
    fits = (
        scenario.turns <= geometry.turns
        and len(scenario.red.vehicles) <= len(geometry.vehicles)
        and passes == ruled
        and all(event.sentinel in scenario.sentinels for event in geometry.conjunctions)
        and all(
            (turn in sentinel.blind_turns) == (geometry.cause(k, turn) is not None)
            for k, sentinel in enumerate(blue.sentinels, start=1)
            for turn in turns
        )
    )
    return geometry if fits else None


def describe_conjunction(scenario: Settings, event: Conjunction) -> str:
    return (
        f"{event.object} is predicted to pass {event.miss_km:g} km from "
        f"{scenario.names.satellites[event.sentinel - 1]}, at {event.speed_km_s:g} km/s."
    )


def sight_lines(scenario: Settings, turn: int) -> list[str]:
    """Why each blind SENTINEL is blind, and the turn's conjunctions."""
    if turn > scenario.turns or not (geometry := geometry_of(scenario)):
        return []
    named = list(enumerate(scenario.names.satellites, start=1))
    lines = [
        f"{words}: {listed(blind)}."
        for cause, words in CAUSES.items()
        if (blind := [name for k, name in named if geometry.cause(k, turn) == cause])
    ]
    events = [event for event in geometry.conjunctions if geometry.turn_at(event.second) == turn]
    events.sort(key=lambda event: event.miss_km)
    lines += [f"Conjunction: {describe_conjunction(scenario, event)}" for event in events[:3]]
    return lines + [f"Wider conjunctions: {len(events) - 3}."] * (len(events) > 3)
