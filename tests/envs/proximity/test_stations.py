"""Several radar stations, and cover from another vehicle's ECM."""

import json

import pytest

from ssa_wargame.envs import load_scenario
from ssa_wargame.envs.core.games import scenario_from
from ssa_wargame.envs.describe import describe_view
from ssa_wargame.envs.files import InputError
from ssa_wargame.envs.tensors import layout_of

STATIONS = [{"name": "North", "passes": {1: [1, 2], 2: [3]}}, {"name": "South", "passes": {1: [2]}}]
PAIR = {"vehicles": ["A", "B"]}


def radar(**changes):
    return {"radar": {"stations": STATIONS, "passes": None} | changes}


def test_a_sweep_covers_what_its_stations_see_and_each_has_its_own_chance(play):
    game = play("radar", blue=radar(), red={"vehicles": ["A", "B", "C"]})
    assert game.then("shadow 1, shadow 2, shadow 3").contacts == [0.8, 0.96, 0]


def test_a_sweep_says_nothing_of_a_sentinel_that_it_does_not_cover(play):
    game = play("radar, shadow 1, saw 1, radar, hold, saw none", blue=radar())
    assert game.blue.tracks == {
        1: (1, "radar", True),
        2: (1, "radar", False),
        3: (2, "radar", False),
    }
    assert "Radar report, covering only SENTINEL-3: no contact." in describe_view(game.blue)
    layout = layout_of(game.engine)
    assert layout.parts(layout.encode(game.blue))["tracks"].tolist() == [[0, 1], [1, 0], [1, 0]]


def test_a_decoy_does_not_show_where_the_radar_does_not_look(play):
    assert play("radar, decoy 3 wins", blue=radar()).contacts == [0, 0, 0]


@pytest.mark.parametrize(
    ("cover", "orders", "chances"),
    [
        (None, "shadow 1 ecm, shadow 2", [0.56, 0.56, 0]),
        (0.25, "shadow 1 ecm, shadow 2", [0.56, 0.2, 0]),
        (0.25, "shadow 1, shadow 2 ecm", [0.2, 0.56, 0]),
        (0.25, "shadow 1 ecm, shadow 2 ecm", [0.56, 0.56, 0]),
        (0.25, "shadow 1 ecm, shadow 1", [0.56, 0, 0]),
        (0.25, "shadow 1, shadow 2", [0.8, 0.8, 0]),
        (1, "shadow 1 ecm, shadow 2", [0.56, 0.8, 0]),
    ],
)
def test_a_jammer_covers_the_other_sentinels(play, cover, orders, chances):
    blue = {"radar": {"passes": [1], "cover_factor": cover}}
    assert play(f"radar, {orders}", blue=blue, red=PAIR).contacts == chances


def test_the_passes_are_the_stations_and_survive_json():
    scenario = load_scenario().changed(blue=radar())
    assert scenario.blue.radar.passes == (1, 2)
    assert scenario_from(json.loads(scenario.model_dump_json()), "record") == scenario


def test_a_stations_name_and_the_order_of_its_table_leave_the_digest_alone():
    reworded = [{"name": "Pole", "passes": {2: [3], 1: [2, 1], 5: []}}, STATIONS[1]]
    one, other = (load_scenario().changed(blue=radar(stations=s)) for s in (STATIONS, reworded))
    assert one.digest == other.digest != one.changed(blue=radar(stations=STATIONS[:1])).digest


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"passes": [1]}, r"blue.radar.passes: the stations have passes on turns \[1, 2\]"),
        ({"stations": []}, "give the turns with a pass, or `stations`"),
        ({"stations": [{"name": "X", "passes": {1: [4]}}]}, "X sees SENTINEL-4 on turn 1"),
    ],
)
def test_a_table_at_odds_with_the_scenario_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        load_scenario().changed(blue=radar(**changes))
