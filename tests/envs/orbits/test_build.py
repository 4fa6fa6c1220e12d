import math
import subprocess
import sys
from datetime import datetime

import numpy as np
import pytest
from sgp4.api import Satrec, jday
from sgp4.io import fix_checksum

from benchmarks.proximity.orbits import FORMATS, listings
from ssa_wargame.envs import InputError, load_scenario
from ssa_wargame.envs.orbits import build
from ssa_wargame.envs.orbits.recipe import load_recipe
from ssa_wargame.envs.proximity.orbits import screening
from ssa_wargame.envs.proximity.orbits.scenario_file import scenario_text


@pytest.fixture
def edited(example, saved):
    """The example's elements, with some text replaced and the checksums mended."""

    def edit(*pairs):
        text = FORMATS["3le"](listings(example / "iridium.tle"))
        for old, new in pairs:
            text = text.replace(old, new)
        lines = [fix_checksum(line) if len(line) == 69 else line for line in text.splitlines()]
        return saved("\n".join(lines), "edited.tle")

    return edit


def test_the_file_is_the_scenario_and_is_the_same_from_every_format(built, example, saved):
    scenario, objects = built().scenario, listings(example / "iridium.tle")
    assert load_scenario(saved(scenario_text(scenario), "mine.yaml")) == scenario
    for form in ("json", "csv", "xml"):
        again = built(elements=saved(FORMATS[form](objects[::-1]))).scenario
        assert scenario_text(again) == scenario_text(scenario)


def test_the_base_gives_all_that_is_not_physics(built):
    scenario, base = (
        built(base="skirmish", turns=None, vehicles=[41919, 41922]).scenario,
        load_scenario(),
    )
    assert (scenario.turns, scenario.red.vehicles) == (3, ("NOMAD-7", "NOMAD-8"))
    assert (scenario.effects, scenario.score) == (base.effects, base.score)
    assert scenario.digest == scenario.changed(geometry=None).digest


def test_shadowing_costs_the_dearest_journey_in_whole_units(built):
    scenario = built().scenario
    journeys = scenario.geometry.vehicles[0].shadow_m_s
    # The next satellite is an eleventh of the way round, and a turn holds six orbits.
    assert min(journeys) == pytest.approx(2 * 7460 / 11 / 6 / 3, abs=15)
    assert scenario.red.shadow.cost == math.ceil(max(journeys) / 250) == 2
    slower, notes = built(phasing_orbits=60)
    assert slower.red.shadow.cost == 1
    assert "more than a turn" in notes[0]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"start": "2025-10-01"},
            r"line 4: IRIDIUM 106 \(41917\) has elements of 2025-08-06, 55.1",
        ),
        ({"start": "2025-01-01"}, "days after the start"),
        ({"vehicles": [41921]}, r"line 16: IRIDIUM 105 .* could never .* 4,0\d\d for the plane"),
        ({"vehicles": [41917]}, "is chosen twice"),
        ({"turns": 100}, "limit of 31 days"),
        ({"start": "07/08/2025"}, "start: write a time in UTC"),
        ({"look_minutes": 661}, "more than a turn"),
        ({"shadow_km": 9}, r"IRIDIUM 10\d .* too low .* Give --shadow-km 8.9 or less"),
        ({"close_km": 2.5}, "close_km must be under 2.5"),
        ({"red": {"vehicles": ["A", "B"]}}, "red.vehicles has 2 entries, for 1 chosen"),
        ({"blue": {"name": "Same"}, "red": {"name": "same"}}, "a name of its own"),
        ({"blue": {"isr": 3}}, "blue: unknown key 'isr'"),
        ({"red": {"name": "Torvania"}, "fuel_unit": 1}, "Torvania has 8 fuel units"),
    ],
)
def test_what_cannot_be_built_is_refused(built, changes, message):
    with pytest.raises(InputError, match=message):
        built(**changes)


def test_the_fuel_unit_that_a_refusal_offers_is_the_least_that_works(built):
    with pytest.raises(InputError, match="--fuel-unit must be 62 or more"):
        built(fuel_unit=61)
    assert built(fuel_unit=62).scenario.red.shadow.cost == 7


def test_a_decayed_orbit_is_named(built, edited):
    falling = edited(("14.34217926", "16.34217926"), ("13601-4", "13601-1"))
    with pytest.raises(
        InputError, match=r"edited.tle, line 8: IRIDIUM 109 \(41919\) has decayed by"
    ):
        built(elements=falling)
    assert built(elements=falling, vehicles=[41922], conjunction_km=500).scenario.turns == 5


def test_an_eccentric_orbit_is_refused(built, edited):
    with pytest.raises(InputError, match=r"line 8: .* eccentricity of 0\.060"):
        built(elements=edited(("0002278", "0602278")))


def test_a_start_in_another_zone_is_the_same_moment(built):
    assert built(start="2025-08-07T14:00+02:00") == built()


def test_conjunctions_are_those_that_a_search_of_every_second_finds():
    recipe = load_recipe("campaign", turns=3, conjunction_km=150)
    models = {name: Satrec.twoline2rv(*lines) for name, *lines in listings(recipe.elements[0])}
    seconds = np.arange(3 * 60 * recipe.turn_minutes + 1.0)
    day, fraction = jday(*datetime.timetuple(recipe.start)[:6])
    states = {
        name: model.sgp4_array(np.full(len(seconds), day), fraction + seconds / 86_400)[1:]
        for name, model in models.items()
        if name in ("SENTINEL-6", "RSO-3100", "RSO-3137")
    }
    expected = []
    for name in ("RSO-3100", "RSO-3137"):
        gap, speed = (a - b for a, b in zip(states[name], states["SENTINEL-6"], strict=True))
        km = np.linalg.norm(gap, axis=1)
        for i in np.flatnonzero((km[1:-1] < km[:-2]) & (km[1:-1] < km[2:]) & (km[1:-1] < 150)) + 1:
            miss = np.linalg.norm(np.cross(gap[i], speed[i])) / np.linalg.norm(speed[i])
            expected.append((name, pytest.approx(i, abs=1.5), pytest.approx(miss, abs=0.06)))
    events = build.build(recipe).scenario.geometry.conjunctions
    found = [(e.object[:8], e.second, e.miss_km) for e in events if e.sentinel == 6]
    assert len(expected) > 2
    assert sorted(e for e in found if e[0] in states) == expected


def test_a_long_screening_is_left_out_unless_it_is_asked_for(monkeypatch):
    monkeypatch.setattr(screening, "QUICK_STATES", 100)
    scenario, notes = build.build(load_recipe("campaign", turns=3))
    assert not scenario.geometry.conjunctions
    assert "--screen-all adds the 6 other objects" in notes[-1]
    assert build.build(load_recipe("campaign", turns=3, screen_all=True))[0].geometry.conjunctions


def test_a_recipe_names_the_sides_and_assets_and_the_file_keeps_them(built, saved):
    briefing = 'Guard them: all three.\n\n  # "Quietly" '
    scenario, notes = built(
        blue={
            "name": "Veldmark",
            "briefing": briefing,
            "sentinels": [{"name": "Alder", "owner": "A neutral", "value": 2}, {"name": "Birch"}],
        },
        red={"name": "Torvania", "vehicles": ["Magpie"]},
    )
    assert load_scenario(saved(scenario_text(scenario), "named.yaml")) == scenario
    assert scenario.targets == ("Alder", "Birch", "SENTINEL-3")
    assert scenario.blue.briefing == briefing.strip()
    first, plain = scenario.blue.sentinels[0], built().scenario.blue.sentinels[0]
    assert (first.owner, first.value, first.blind_turns) == ("A neutral", 2, plain.blind_turns)
    assert (
        "Jam the link between Magpie and its operators" in scenario.effects["drain_fuel"].examples
    )
    assert scenario.facts["keys"].text == "Torvania's command link is encrypted."
    assert "Only 2 of 3 satellites have a name in blue.sentinels." in notes


def test_a_build_keeps_its_bases_names_unless_the_recipe_gives_others(built):
    base = load_scenario("inspector")
    scenario = built(base="inspector", blue={"sentinels": [{}, {}, {"name": "Alder"}]}).scenario
    assert scenario.targets == ("Larkspur", "Marigold", "Alder")
    assert (scenario.blue.briefing, scenario.red.name) == (base.blue.briefing, "Torvania")
    assert scenario.red.vehicles == ("Magpie",)
    for own, old in zip(scenario.blue.sentinels, base.blue.sentinels, strict=True):
        assert (own.owner, own.value) == (old.owner, old.value)
    assert scenario.facts["distress_calls"].text.startswith("Alder carries")


def test_the_limit_of_range_follows_from_the_orbit(built):
    assert built(shadow_km=8.9).scenario.geometry.shadow_km == 8.9
    assert build.build(load_recipe("inspector", shadow_km=52.7))[0].geometry.shadow_km == 52.7
    with pytest.raises(InputError, match=r"Give --shadow-km 52\.7 or less"):
        build.build(load_recipe("inspector", shadow_km=53))


def test_play_loads_no_orbital_library():
    code = (
        "import sys; from ssa_wargame.envs import load_game; load_game('campaign');"
        "assert not {'sgp4', 'erfa', 'ssa_wargame.envs.orbits'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
