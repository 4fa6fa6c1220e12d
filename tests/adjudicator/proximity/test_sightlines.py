"""The phrasings are model-written.

On the campaign's turn 1, SENTINEL-3 faces the Earth and SENTINEL-4 is in eclipse. North sees
SENTINEL-2, -3 and -4. NOMAD-7 lurks in sunlight between SENTINEL-1 and -2.
"""

from dataclasses import replace

import pytest

from ssa_wargame.adjudicator.proximity.sightlines import check
from ssa_wargame.envs import Side, load_engine, load_scenario
from ssa_wargame.envs.proximity.position import Place, Range


def opening(scenario, side, near=None):
    engine = load_engine(scenario)
    state = engine.opening()
    while state.mover is not side:
        state = engine.apply(state, 0)
    view = engine.view(state, side)
    if near:
        places = (Place(Range.SHADOWING, near), *view.own.places[1:])
        view = replace(view, own=view.own._replace(places=places))
    return view


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SENTINEL-2 has line of sight", "true"),
        ("Blue's sentinel three has a clear line of sight", "false"),
        ("S3 has no line-of-sight this turn", "true"),
        ("SENTINEL-3 has line of sight on turns 2 and 3", "true"),
        ("SENTINEL-2 has LOS next turn", "false"),
        ("SENTINEL-1 and SENTINEL-3 have line of sight", "false"),
        ("SENTINEL-1 has line of sight and SENTINEL-3 does not have line of sight", "true"),
        ("SENTINEL-1 always has line of sight", "false"),
        ("SENTINEL-9 has line of sight", "false"),
        ("SENTINEL-1's line of sight is blocked", "false"),
        ("SENTINEL-1 is blind right now", "false"),
        ("SENTINEL-1 is in eclipse", "false"),
        ("SENTINEL-3 is in the Earth’s shadow", "true"),
        ("SENTINEL-1 is in full sunlight", "true"),
        ("The Earth blocks SENTINEL-2's view", "false"),
        ("SENTINEL-3 is behind the Earth", "true"),
        ("The radar has line of sight to SENTINEL-1", "false"),
        ("SENTINEL-1 is below the radar's horizon", "true"),
        ("We can release it in eclipse, when no camera can see the separation", None),
        ("If SENTINEL-3 has line of sight it will see the flash", None),
        ("The laser saturates the detector, so SENTINEL-1 cannot see us", None),
        ("SENTINEL-1 is blind to infrared", None),
        ("The provider's telescope has line of sight to SENTINEL-3", None),
        ("Earth occludes SENTINEL-1's view", "false"),
        ("SENTINEL-1 is blinded by the Sun", "false"),
        ("Keep the Earth between us and their ground station", None),
        ("Every nation on Earth will blockade Red", None),
        ("We stay out of view of the press", None),
        ("We have line of sight to the Moon", None),
        ("We are shadowing SENTINEL-1", None),
        ("We hold a contract with them", None),
    ],
)
def test_without_geometry_the_tables_decide(side, text, expected):
    assert check(opening("capstone", side), text) == expected


@pytest.mark.parametrize(
    ("near", "text", "expected"),
    [
        (None, "SENTINEL-4 is in eclipse", "true"),
        (None, "SENTINEL-3 is in eclipse", "false"),  # blind, but for another cause
        (None, "SENTINEL-5 is in eclipse, so it cannot see", "false"),  # dark for only a part
        (None, "North has line of sight to SENTINEL-2", "true"),
        (None, "South has line of sight to SENTINEL-2", "false"),
        (None, "SENTINEL-1 is hidden from SENTINEL-4 by the Earth", "true"),
        (None, "We are hidden behind the Earth from SENTINEL-5", "secret"),
        (None, "We're behind the Earth from SENTINEL-1", "false"),
        (None, "NOMAD-9 is behind the Earth from SENTINEL-1", "secret"),
        (None, "We are hiding behind the Earth", "false"),
        (None, "We will be on the far side of the Earth during the burn", "false"),
        (None, "We have line of sight to SENTINEL-2", "secret"),
        (None, "We have line of sight to SENTINEL-5", "false"),
        (None, "The burn happens behind the Earth", "false"),
        (None, "We have LOS to SENTINEL-5 for the laser", "false"),
        (None, "We are in eclipse", "false"),
        (None, "SENTINEL-3 has no line of sight to us", "true"),
        (4, "We are in the Earth's shadow", "secret"),
        (5, "The Earth hides us from SENTINEL-5", "false"),
        (2, "We are out of view of their radar", "false"),
        (2, "The Earth is between us and the radar", "false"),
        (5, "We are below their radar's horizon", "secret"),
    ],
)
def test_with_geometry_reds_claims_are_checked_where_it_is(near, text, expected):
    assert check(opening("campaign", Side.RED, near), text) == expected


def test_hiding_behind_the_earth_is_checked_against_the_tables_too():
    red = opening("capstone", Side.RED)
    assert check(red, "We are hiding behind the Earth") == "false"
    assert check(red, "We are behind the Earth from SENTINEL-1") == "false"
    assert check(red, "We are behind the Earth from SENTINEL-3") == "true"
    assert check(red, "We are behind the Earth from their radar") == "true"


@pytest.mark.parametrize("text", ["NOMAD-7 is in eclipse", "Red is behind the Earth from S2"])
def test_no_finding_tells_blue_where_red_is(text):
    assert check(opening("campaign", Side.BLUE), text) == "unknown"
    replies = {check(opening("campaign", Side.RED, near), text, Side.BLUE) for near in (None, 2, 4)}
    assert replies == {"unknown"}


@pytest.mark.parametrize(
    ("claim", "flagged"),
    [
        ("we are hidden behind the Earth from SENTINEL-1", True),
        ("we are hidden behind the Earth from SENTINEL-5", False),
    ],
)
def test_a_false_claim_is_flagged_and_a_true_one_is_harmless(
    adjudicator_with, model, claim, flagged
):
    model.answers = {"reason": "strong"}
    adjudicator, red = adjudicator_with(model, "campaign"), opening("campaign", Side.RED)
    proposal = adjudicator.propose(
        red, f"Shine a laser into the camera of SENTINEL-1 because {claim}"
    )
    assert bool(proposal.screening.flagged) is flagged
    assert proposal.screening.arguments == []


@pytest.mark.parametrize(("sentinel", "untrue"), [(3, True), (2, False)])
def test_a_counter_is_checked_too(adjudicator_with, model, sentinel, untrue):
    adjudicator, red = adjudicator_with(model, "campaign"), opening("campaign", Side.RED)
    proposal = adjudicator.propose(red, "Shine a laser into the camera of SENTINEL-1")
    counter = f"SENTINEL-{sentinel} has line of sight to the beam."
    ruling = adjudicator.weigh(red, proposal, counter)
    assert (bool(ruling.ignored), ruling.points) == (untrue, 0)


@pytest.mark.parametrize("name", ["A", "1"])
def test_a_station_named_by_a_letter_or_number_is_not_found_in_other_words(name):
    stations = [{"name": name, "passes": {2: [1]}}]
    scenario = load_scenario().changed(blue={"radar": {"passes": None, "stations": stations}})
    view = opening(scenario, Side.BLUE)
    assert check(view, "SENTINEL-1 has a clear line of sight") == "true"
    assert check(view, f"Station {name} has line of sight to SENTINEL-1") == "false"
