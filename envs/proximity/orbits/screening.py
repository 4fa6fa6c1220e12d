"""The conjunctions that a built scenario announces."""

from collections.abc import Sequence

from ...orbits import conjunctions
from ...orbits.element_files import ElementFiles
from ...orbits.recipe import Recipe
from ...orbits.sky import DAY, Satellite
from ..geometry import MAX_CONJUNCTIONS, Conjunction

QUICK_STATES = 4_000_000  # a few seconds of screening


def screen(
    recipe: Recipe,
    files: ElementFiles,
    sentinels: Sequence[Satellite],
    vehicles: Sequence[Satellite],
) -> tuple[list[Conjunction], list[str]]:
    """Conjunctions with Red's vehicles and the files' other objects, and what was left out."""
    sky, km, notes = sentinels[0].sky, recipe.conjunction_km, []
    if not km:
        return [], []
    chosen = {satellite.elements.number for satellite in (*sentinels, *vehicles)}
    rest = (Satellite(e, sky) for n, e in sorted(files.objects.items()) if n not in chosen)
    near = [other for other in rest if conjunctions.within_reach(sentinels, other, km)]
    others = [other for other in near if abs(other.age) <= recipe.max_age_days * DAY]
    if stale := len(near) - len(others):
        notes.append(f"Not screened for conjunctions, for their old elements: {stale:,} objects.")
    states = len(others) * sky.seconds / conjunctions.STEP_SECONDS
    if states > QUICK_STATES and not recipe.screen_all:
        notes.append(
            "Only the vehicles were screened for conjunctions. --screen-all adds the "
            f"{len(others):,} other objects at this height, and takes longer."
        )
        others = []
    found = conjunctions.conjunctions(sentinels, [*vehicles, *others], km)
    if len(found) > MAX_CONJUNCTIONS:
        notes.append(f"Of {len(found):,} conjunctions, the closest {MAX_CONJUNCTIONS} were kept.")
        closest = sorted(found, key=lambda event: event.miss_km)[:MAX_CONJUNCTIONS]
        found = [event for event in found if event in closest]
    return [
        Conjunction(second=second, sentinel=k, object=title, miss_km=miss, speed_km_s=speed)
        for second, k, title, miss, speed in found
    ], notes
