"""Which asset each order in a line is for. The phrasings are model-written."""

from dataclasses import replace

import pytest

from ssa_wargame.adjudicator.proximity import mentions
from ssa_wargame.adjudicator.proximity.addressing import RADAR, REST, parts
from ssa_wargame.adjudicator.proximity.asset_names import readable
from ssa_wargame.envs import IllegalMoveError, Order, Side, load_scenario
from ssa_wargame.exercise.turn.dry_run import Spoken, dry_run, opening_view

CAMPAIGN = load_scenario("campaign")
N7, N8, N9 = CAMPAIGN.red.vehicles
STATIONS = [
    {"name": "Cape North", "passes": {1: [1, 2]}},
    {"name": "Southgate Radar", "passes": {2: [3]}},
]
TWO_RADARS = load_scenario().changed(blue={"radar": {"passes": None, "stations": STATIONS}})


def cut(side, line, scenario=CAMPAIGN):
    return [(part.asset, part.text) for part in parts(scenario, side, line)]


@pytest.mark.parametrize(
    "line",
    [
        "NOMAD-8 shadows SENTINEL-5",
        "nomad eight, shadow sentinel five",
        "N8 trails 5 at 8 km",
        "NOMAD number 8 shadows 5",
        "Nomad #8 tails the fifth sentinel",
        "nomda‑8 follows S5",
        "8 shadows 5",
        "Put 8 on SENTINEL-5",
        "I'd like NOMAD-8 to shadow SENTINEL-5",
        "I order that NOMAD-8 shadows SENTINEL-5",
        "Hide NOMAD-8 near SENTINEL-5",
        "NOMAD-8 is moving to shadow SENTINEL-5",
        "The second vehicle shadows SENTINEL-5",
        "vehicle 2 shadows SENTINEL-5",
        "Shadow SENTINEL-5 with NOMAD-8",
        "For NOMAD-8: shadow SENTINEL-5",
        "This turn, NOMAD-8 shadows SENTINEL-5",
        "NOMAD-8, not NOMAD-7, shadows SENTINEL-5",
        "Cover NOMAD-7 by shadowing SENTINEL-5 with NOMAD-8",
        "The radar is off, so NOMAD-8 shadows SENTINEL-5",
        "NOMAD-8 shadows SENTINEL-5 because NOMAD-9 is jamming. NOMAD-7 has done it before.",
    ],
)
def test_a_vehicle_is_told_from_a_sentinel_and_from_other_vehicles(line):
    ((asset, text),) = cut(Side.RED, line)
    assert asset == N8
    assert mentions.sentinels(readable(CAMPAIGN, Side.RED, text), bare=True) == [5]


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        (
            "NOMAD-7 and NOMAD-8 hold, with ECM",
            ["NOMAD-7 hold, with ECM", "NOMAD-8 hold, with ECM"],
        ),
        ("NOMADs 7, 8 and 9 hold", ["NOMAD-7 hold", "NOMAD-8 hold", "NOMAD-9 hold"]),
        ("Close with NOMAD-7, NOMAD-8 holds", ["Close with NOMAD-7", "NOMAD-8 holds"]),
        ("NOMAD-7 close NOMAD-8 hold", ["NOMAD-7 close", "NOMAD-8 hold"]),
        ("NOMAD-9 holds while NOMAD-7 jams", ["NOMAD-9 holds", "NOMAD-7 jams"]),
        ("NOMAD-7 holds, and NOMAD-9 too", ["NOMAD-7 holds", "NOMAD-9 holds"]),
        (
            "NOMAD-7 trails SENTINEL-2 and NOMAD-8 SENTINEL-5",
            ["NOMAD-7 trails SENTINEL-2", "NOMAD-8 trails SENTINEL-5"],
        ),
        (
            "NOMAD-8 jams to cover NOMAD-7 and NOMAD-9 holds",
            ["NOMAD-8 jams to cover NOMAD-7", "NOMAD-9 holds"],
        ),
        ("NOMAD-8 goes close and the rest hold", ["NOMAD-8 goes close", f"{REST} hold"]),
        ("shadow 2, hold; hold", ["shadow 2", "hold", "hold"]),
    ],
)
def test_reds_line_is_cut_into_one_order_for_each_vehicle(line, texts):
    found = cut(Side.RED, line)
    assert [text for _, text in found] == texts
    for asset, text in found:
        assert asset is None or asset in text
        if asset != REST:  # a kept order is cut again when its vehicle is up
            assert cut(Side.RED, text) == [(asset, text)]


@pytest.mark.parametrize(
    ("line", "assets"),
    [
        ("optical 1 and 4", ["SENTINEL-1", "SENTINEL-4"]),
        ("Look with S4, S5 and sentinel six", ["SENTINEL-4", "SENTINEL-5", "SENTINEL-6"]),
        ("Task SENTINEL-2 to track RSO-2247 and have S5 evade", ["SENTINEL-2", "SENTINEL-5"]),
        ("Search with SENTINEL-1 and the radar", ["SENTINEL-1", RADAR]),
        ("S1 searches and S1 evades", ["SENTINEL-1", "SENTINEL-1"]),
        ("Buy a commercial tracking pass, and SENTINEL-6 searches", [None, "SENTINEL-6"]),
    ],
)
def test_blues_line_is_cut_into_its_orders(line, assets):
    assert [asset for asset, _ in cut(Side.BLUE, line)] == assets


@pytest.mark.parametrize(
    ("side", "line"),
    [
        (Side.BLUE, "SENTINEL-2 tasks to track RSO-2247, a new object in the 550km shell."),
        (Side.BLUE, "Buy a commercial tracking pass. The radar tracked it last turn."),
        (Side.BLUE, "Ask an ally to track SENTINEL-2 and SENTINEL-3"),
        (Side.BLUE, "Sweep with the radar to check on SENTINEL-2 and SENTINEL-3"),
        (Side.BLUE, "S2 and S3 worry me, so sweep"),
        (Side.BLUE, "Not the radar, use S1"),
        (Side.BLUE, "Ask a partner nation for data"),
        (Side.RED, "Jam to cover NOMAD-8"),
        (Side.RED, "Move NOMAD 200 m from SENTINEL-2"),
        (Side.RED, "Shadow SENTINEL-4, 8 km behind"),
        (Side.RED, "close, ecm"),
        (Side.RED, "Go close, we have 8 left"),
        (Side.RED, "Go close. The radar has passes on turns 7, 8 and 9"),
    ],
)
def test_one_order_stays_whole(side, line):
    assert parts(CAMPAIGN, side, line) == [(line, None, (), False)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("NOMAD-5 holds", "There is no NOMAD-5"),
        ("NOMAD-8 is shadowing. Go close.", "not clear who is to act"),
        ("NOMAD-7 holds and NOMAD-8 is going close", "not clear who is to act"),
        ("Shadow SENTINEL-5 for NOMAD-8", "not clear who is to act"),
        ("Change the orbit of NOMAD-8 to trail S5", "not clear who is to act"),
        ("The last vehicle withdraws", "Name the vehicle"),
        ("Swap NOMAD-8 with NOMAD-9", "not clear who is to act"),
    ],
)
def test_a_doubt_about_the_vehicle_is_put_to_the_player(line, message):
    with pytest.raises(IllegalMoveError, match=message):
        parts(CAMPAIGN, Side.RED, line)


def test_a_name_that_looks_like_a_sentinels_is_kept_from_the_reader():
    odd = CAMPAIGN.changed(red={"vehicles": ["Sat 1", "Sat 2", "GHOST 3"]})
    assert cut(Side.RED, "ghost-3 shadows 5", odd) == [("GHOST 3", "GHOST 3 shadows 5")]
    for line in ("GHOST 3 shadows 5", "sat 2 shadows SENTINEL-5"):
        assert mentions.sentinels(readable(odd, Side.RED, line), bare=True) == [5]


def test_the_adjudicator_never_moves_another_vehicle_than_the_one_named(adjudicator_with):
    adjudicator, text = adjudicator_with(scenario=CAMPAIGN), "NOMAD-8 will shadow SENTINEL-5"
    first = opening_view(CAMPAIGN, Side.RED)
    assert adjudicator.adjudicate(first, text).move is None
    assert "It is NOMAD-7's move" in adjudicator.propose(first, text).refusal
    assert adjudicator.propose(replace(first, slot=1), text).order == Order("shadow", 5)
    ruled = dry_run(adjudicator, Spoken(side="red", text=text))
    assert (ruled["order"], ruled["target"], ruled["legal"]) == ("shadow", 5, True)
    assert "For NOMAD-8." in ruled["explanation"]


def test_a_station_is_the_radar_if_it_has_a_pass(adjudicator_with):
    adjudicator, view = adjudicator_with(scenario=TWO_RADARS), opening_view(TWO_RADARS, Side.BLUE)
    assert adjudicator.propose(view, "Sweep the shell with cape north").order == Order("radar")
    refusal = adjudicator.propose(view, "Sweep the shell with Southgate").refusal
    assert "Southgate Radar has no pass on turn 1" in refusal
    assert readable(TWO_RADARS, Side.RED, "Jam Cape North and Southgate") == "Jam the ground radar"


def test_a_station_named_by_a_common_word_leaves_that_word_alone():
    compass = TWO_RADARS.changed(
        blue={"radar": {"stations": [STATIONS[0] | {"name": "South"}], "passes": None}}
    )
    for line in ("Drift south a little", "Buy a pass from South Africa", "South of S2, we wait"):
        assert readable(compass, Side.BLUE, line) == line
    for name in ("South", "south", "the south radar", "our ground station at South"):
        assert readable(compass, Side.BLUE, f"Sweep with {name}") == "Sweep with the ground radar"


@pytest.mark.parametrize("name", ["A", "2", "S2", "S2 Radar"])
def test_a_station_named_by_a_letter_or_number_takes_nothing_else_for_itself(name):
    lettered = TWO_RADARS.changed(
        blue={"radar": {"stations": [STATIONS[0] | {"name": name}], "passes": None}}
    )
    for line in ("Search with sentinel 2", "S2 evades", "A radar sweep, please", "Look with 2"):
        assert readable(lettered, Side.BLUE, line) == line
    said = name if "Radar" in name else f"station {name}"
    assert readable(lettered, Side.BLUE, f"Sweep with {said}") == "Sweep with the ground radar"


def test_a_scenario_with_one_vehicle_and_no_stations_is_read_as_it_is_written():
    line = "NOMAD number 7, the second vehicle, 8 holds north of S2"
    assert all(readable(load_scenario(), side, line) == line for side in Side)
