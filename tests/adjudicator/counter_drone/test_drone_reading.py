import pytest
from drone_games import HOSTILE, after, launch

from ssa_wargame.adjudicator import Adjudicator
from ssa_wargame.adjudicator.reading.reader import reader_of
from ssa_wargame.envs import Side, load_scenario
from ssa_wargame.envs.core import Order


def view_of(side):
    if side is Side.RED:
        engine, state = after("stillwater")
    else:
        engine, state = after("vanguard", launch("attacker"), launch("decoy"), HOSTILE, HOSTILE)
    return engine.view(state, side)


@pytest.mark.parametrize(
    ("text", "sector"),
    [
        ("from the north east", "northeast"),
        ("from the South-West", "southwest"),
        ("on the northern approach", "north"),
        ("not from the north, from the south", "south"),
        ("from the north and the south", ""),
    ],
)
def test_the_sector_that_a_text_names(text, sector):
    assert reader_of(load_scenario("stillwater")).manner_in(Side.RED, text) == sector


def test_a_tracks_number_is_not_an_effectors():
    reader = reader_of(load_scenario("vanguard"))
    assert reader.targets("jam track 2", bare=True) == []
    assert reader.targets("jam track two with 4", bare=True) == [4]
    assert reader.typed_order(view_of(Side.BLUE), "Intercept with Larch") == Order("intercept", 9)


BLUE = {
    "Bring it down, shoot": "intercept 5",
    "jam track 1": "jam 1",
    "take that one out with Larch": "intercept 9",
    "go with Birch": "jam 4",
    "hold your fire, it's probably ours": "withhold",
    "jam with Cedar": "Say which",
    "intercept track 7": "this one is for track 1",
    "reload Alder because spare rounds are stored beside it": "Alder is full",
    "Identify track 1 with the camera": "identify",
    "Use Hazel": "does not cover the north",
}
RED = {
    "send an attacker from the north east": "attacker northeast",
    "send a fake in from the south-west": "decoy southwest",
    "attack": "one sector",
    "no launch": "hold",
    "find out how much fuel they have left": "scout",
}


@pytest.mark.model
@pytest.mark.parametrize(
    ("side", "moves"), [(Side.BLUE, BLUE), (Side.RED, RED)], ids=["blue", "red"]
)
def test_the_real_model_reads_moves(side, moves, shared_home, monkeypatch):
    monkeypatch.setenv("SSA_WARGAME_HOME", shared_home)
    view = view_of(side)
    adjudicator = Adjudicator.open(view.scenario, None, print)
    for text, expected in moves.items():
        read = adjudicator.propose(view, text)
        came_to = read.order or (read.plan and read.plan.effect) or read.refusal
        assert expected in str(came_to or read.reading.why_unclear), text
