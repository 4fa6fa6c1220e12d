import math
import subprocess
import sys
from datetime import datetime
from xml.etree import ElementTree

import numpy as np
import pytest
from sgp4.api import Satrec, jday
from sgp4.io import fix_checksum

from benchmarks.proximity.orbits import FORMATS, listings
from ssa_wargame.envs import InputError, load_scenario
from ssa_wargame.envs.orbits import build, pictures
from ssa_wargame.envs.orbits.recipe import load_recipe
from ssa_wargame.envs.orbits.scenario_file import scenario_text
from ssa_wargame.envs.proximity.sight import geometry_of, sight_lines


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
    monkeypatch.setattr(build, "QUICK_STATES", 100)
    scenario, notes = build.build(load_recipe("campaign", turns=3))
    assert not scenario.geometry.conjunctions
    assert "--screen-all adds the 6 other objects" in notes[-1]
    assert build.build(load_recipe("campaign", turns=3, screen_all=True))[0].geometry.conjunctions


def test_players_are_told_why_a_sentinel_is_blind_and_of_conjunctions():
    lines = sight_lines(load_scenario("campaign"), 3)
    assert lines == [
        "Blind in the Earth's shadow: SENTINEL-2.",
        "Blind with the Earth in the telescope: SENTINEL-1.",
        "Conjunction: RSO-3100 (99011) is predicted to pass 4.6 km from SENTINEL-6, at 12.47 km/s.",
    ]
    assert sight_lines(load_scenario(), 3) == []


def test_geometry_is_dropped_once_the_tables_no_longer_follow_it():
    campaign = load_scenario("campaign")
    assert geometry_of(campaign.changed(turns=4, red={"fuel": 3, "vehicles": ["A"]}))
    for changes in (
        {"turns": 13},
        {"blue": {"sentinels": [{}] * 6}},
        {"blue": {"radar": {"stations": [], "passes": [1]}}},
        {"red": {"vehicles": list("ABCD")}},
    ):
        edited = campaign.changed(**changes)
        assert geometry_of(edited) is None
        with pytest.raises(InputError, match="no longer follow"):
            pictures.timeline(edited)


def test_the_timeline_has_each_pass_and_blind_turn_and_names_stay_text():
    campaign = load_scenario("campaign")
    event = campaign.geometry.conjunctions[0].model_dump() | {"object": "<script>&"}
    page = ElementTree.fromstring(
        pictures.timeline(campaign.changed(geometry={"conjunctions": [event]}), now=2)
    )
    north = [shape for shape in page if shape.get("fill") == pictures.RADARS[0]]
    assert len(north) - 1 == len(campaign.geometry.radars[0].passes)  # and one in the key
    blind = sum(len(sentinel.blind_turns) for sentinel in campaign.blue.sentinels)
    assert len(page.findall("{*}circle")) - 1 == blind
    assert "Turn 3: <script>& is predicted" in "".join(page.itertext())


def test_the_hill_frames_transfers_run_from_one_ellipse_to_the_other():
    page = ElementTree.fromstring(pictures.hill_frame(load_scenario("campaign")))
    far, near, close, withdraw = (p.get("points").split() for p in page.findall("{*}polyline"))
    assert (close[0], close[-1]) == (far[0], near[60])
    assert (withdraw[0], withdraw[-1]) == (near[0], far[60])


def test_play_loads_no_orbital_library():
    code = (
        "import sys; from ssa_wargame.envs import load_game; load_game('campaign');"
        "assert not {'sgp4', 'erfa', 'ssa_wargame.envs.orbits'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
