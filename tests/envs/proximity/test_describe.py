import pytest

from ssa_wargame.envs import Order, Side, load_scenario
from ssa_wargame.envs.describe import describe_view, heading
from ssa_wargame.envs.proximity.describe import describe_change, order_cost

SCRIPT = "optical 2, dash 2 fails, saw 2, protest wins, drain_isr wins, evade 2"


def test_blues_briefing(play):
    assert describe_view(play(SCRIPT + ", hold").blue).splitlines() == [
        "Blue: turn 4 of 6",
        "ISR: 4. Evasive burns: 0.",
        "Radar passes: now, turn 6.",
        "Line of sight: SENTINEL-1 and SENTINEL-2.",
        "Turn 1: Blue was ordered to search around SENTINEL-2 with its telescope. "
        "Optical report from SENTINEL-2: CONTACT, range unknown.",
        "Turn 2: Blue's open exception protest succeeded: the score moves 0.2 toward Blue. "
        "Blue lost 3 ISR to hostile action.",
        "Turn 3: Blue was ordered to make an evasive burn with SENTINEL-2.",
    ]


def test_reds_briefing(play):
    lines = describe_view(play(SCRIPT).red).splitlines()
    assert lines[:3] == ["Red: turn 3 of 6", "Fuel: 1. Target: SENTINEL-2.", "NOMAD-7 is lurking."]
    assert lines[-3].endswith("dash fell short: Red ends up shadowing SENTINEL-2.")
    assert lines[-2].endswith("drain_isr succeeded: Blue loses up to 3 ISR.")
    assert lines[-1] == "Turn 3: NOMAD-7 was thrown back by an evasive burn."


def test_the_final_call_is_not_numbered_as_a_turn(play):
    lines = describe_view(play("wait, hold, wait", turns=1).blue).splitlines()
    assert [line.partition(":")[0] for line in lines[-2:]] == ["Turn 1", "Final call"]


def test_the_heading_says_which_order_or_vehicle_is_up(play, crowd):
    assert heading(play("wait", **crowd).blue) == "Blue: turn 1 of 6, order 2 of 2"
    assert heading(play("wait, wait, hold", **crowd).red) == "Red: turn 1 of 6, orders for NOMAD-8"


def test_only_story_effects_are_described_as_story():
    for effect in load_scenario().effects.values():
        text = describe_change(effect.success, effect.mover, None)
        assert ("story" in text) == (effect.success.kind == "story")


@pytest.mark.parametrize(
    ("side", "kind", "cost"),
    [(0, "wait", ""), (0, "radar", "2 ISR"), (0, "evade", "1 burn"), (1, "withdraw", "1 fuel")],
)
def test_costs(side, kind, cost):
    assert order_cost(load_scenario(), Side(side), Order(kind)) == cost
