from xml.etree import ElementTree

import pytest

from ssa_wargame.envs import InputError, load_scenario
from ssa_wargame.envs.proximity.orbits import pictures
from ssa_wargame.envs.proximity.sight import geometry_of, sight_lines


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
