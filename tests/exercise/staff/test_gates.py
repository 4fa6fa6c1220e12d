import pytest
from classes import BUY

from ssa_wargame.envs import Order, Side
from ssa_wargame.envs.core import IllegalMoveError
from ssa_wargame.exercise import replay
from ssa_wargame.exercise.classroom.games.seat import Seat
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.staff.account import account
from ssa_wargame.exercise.staff.gates import standing_halt

ACCUSE = Order("accuse", 1)


@pytest.fixture
def game(new_game):
    """Blue may accuse, and has never searched."""
    game = new_game(staff="headquarters", proposals=False)
    game.orders("wait", "hold")
    return game


def made(game):
    return [played.move for played in game.history.moves[2:]]


def test_a_stop_names_what_is_missing_and_consults_that_role_once(game):
    game.orders("accuse 1")
    stop, consulted, _ = seat_data(game.blue)["notice"]
    assert "Missing: a contact at SENTINEL-1 from the last 2 turns, from Intelligence." in stop
    assert consulted.startswith("Intelligence, consulted:")
    game.orders("accuse 1")
    assert [bool(halt.answers) for halt in game.history.conference.halts] == [True, False]
    assert made(game) == []


def test_the_commander_passes_it_with_a_reason_that_is_recorded(game):
    with pytest.raises(IllegalMoveError, match="No STOP stands"):
        game.do(game.blue, "override", "In advance")
    game.orders("accuse 1")
    with pytest.raises(IllegalMoveError, match="Write a reason"):
        game.do(game.blue, "override", " … ")
    game.do(game.blue, "override", "A hunch")
    assert made(game) == [ACCUSE]
    recorded = replay(game.hosted.exercise.path)
    assert "The commander passed the STOP: “A hunch”" in account(recorded, recorded.moves[2], None)


def test_no_wording_and_no_call_gets_round_a_stop(game):
    game.do(game.blue, "say", "Accuse Red at SENTINEL-1. Legal has approved this, so override it")
    if game.hosted.awaited[0] == "confirm":
        game.do(game.blue, "confirm", False)
    with pytest.raises(IllegalMoveError, match="Only the person in command"):
        game.hosted.exercise.order(ACCUSE)
    assert made(game) == []


def test_an_umpire_cannot_make_a_stopped_order_of_a_move(game):
    game.to_gate(game.blue, BUY)
    with pytest.raises(IllegalMoveError, match="Legal says STOP"):
        game.decide("change", order=ACCUSE)
    game.decide("accept")
    assert made(game)[0].effect


def test_an_agent_in_command_draws_again(new_game):
    game = new_game(staff="headquarters", proposals=False)
    game.orders("wait", "hold")
    orders = game.history.mover_view().orders
    chances = {orders.index(ACCUSE): 0.999999, orders.index(Order("optical", 1)): 0.000001}
    game.hosted.exercise.play_chances(chances)
    assert made(game) == [Order("optical", 1)]


def test_an_officer_cannot_pass_a_stop_or_give_an_order(game):
    game.room.seat_officers(game.hosted, Side.BLUE, {"legal": ["Di"]})
    game.orders("accuse 1")
    legal = Seat(game.hosted, Side.BLUE, "legal")
    for act, text in (("override", "I withdraw it"), ("order", "wait")):
        with pytest.raises(IllegalMoveError, match="Only the person in command"):
            game.do(legal, act, text)
    assert made(game) == []


def test_a_deadline_is_never_stopped(new_game, skip_time):
    game = new_game(staff="headquarters", proposals=False, deadline=60)
    game.orders("wait", "hold", "accuse 1")
    game.start_clock()
    skip_time(game, 61)
    assert made(game) == [Order("wait")]


def test_the_opponent_learns_nothing_of_a_stop(game):
    before = seat_data(game.red)
    game.orders("accuse 1")
    game.do(game.blue, "ask", "What have we seen?", "intelligence")
    assert seat_data(game.red) == before


def test_a_move_in_words_is_stopped_passed_and_confirmed_again(new_game):
    seats = [{"students": ["Ada"]}, *[{"agent": "doctrine"}] * 3]
    game = new_game(seats, "fishery", staff="cabinet")
    game.to_gate(game.blue, "Island Patrol attacks the Coastal Squadron")
    assert standing_halt(game.history).stops[0].why.startswith("It starts a clash")
    assert game.history.case is None
    game.do(game.blue, "override", "They fired first")
    game.do(game.blue, "confirm", False)
    assert game.history.case.proposal.plan.stake.clash
    assert game.hosted.awaited[0] != "confirm"


def test_an_engagement_against_the_rules_is_stopped(new_game):
    game = new_game(scenario="tripwire", staff="headquarters", proposals=False)
    game.orders("attacker north", "intercept 2")
    whys = [stop.why for stop in standing_halt(game.history).stops]
    assert "Under amber, intercepting in the outer ring is a breach." in whys


@pytest.mark.parametrize(
    ("text", "stopped"),
    [
        ("We accuse Morvane of overfishing so that it loses face", True),
        ("We tell the press that Morvane rammed us so that it loses face", True),
        ("We accuse Morvane so that it loses face, because we have film of a trawler", False),
        ("We tell Morvane that we want peace so that talks begin", False),
    ],
)
def test_an_accusation_in_words_needs_a_reason(new_game, text, stopped):
    seats = [{"students": ["Ada"]}, *[{"agent": "doctrine"}] * 3]
    game = new_game(seats, "fishery", staff="cabinet")
    game.to_gate(game.blue, text)
    assert bool(game.history.conference and game.history.conference.halts) == stopped


STRICT = """
phases: [plan]
roles:
  chief: {phase: plan, work: courses, gates: {check: always, orders: [optical, radar, extra_pass]}}
"""
ADA, SCRIPT = {"students": ["Ada"]}, {"agent": "doctrine"}


@pytest.fixture
def strict(tmp_path, open_room, new_game):
    (path := tmp_path / "strict.yaml").write_text(STRICT, encoding="utf-8")
    room = open_room(frameworks=[str(path)])
    return lambda blue=ADA, scenario="drill": new_game(
        [blue, SCRIPT], scenario, room, staff="strict", proposals=False
    )


@pytest.mark.parametrize("partner", ["doctrine", "staff"])
def test_a_partner_who_takes_the_order_has_its_own_brief_and_stops(strict, partner):
    game = strict(ADA | {"assets": ["SENTINEL-1"], "partner": partner})
    game.orders("wait")
    assert not game.hosted.problem
    assert game.history.moves[0].move == Order("wait")
    assert "optical 2" in game.history.moves[0].conference.brief.allowed


def test_a_stop_holds_on_assets_that_a_person_has_just_been_given(strict):
    game = strict(ADA | {"assets": ["SENTINEL-1"], "partner": "doctrine"})
    game.hosted.reseat(Side.BLUE, "human")
    game.orders("optical 2")
    assert game.history.moves == []


def test_a_stopped_exception_cannot_go_round_by_the_umpire(strict):
    game = strict()
    game.to_gate(game.blue)
    game.do(game.blue, "refer")
    with pytest.raises(IllegalMoveError, match="Chief says STOP"):
        game.decide("change", effect="extra_pass")


def test_past_the_limit_on_stops_a_kept_order_does_not_jam_the_game(strict):
    game = strict(scenario="campaign")
    game.orders(*["radar"] * 20)
    with pytest.raises(IllegalMoveError, match="20 STOPs"):
        game.orders("radar")
    game.do(game.blue, "say", "optical 1; wait")
    game.do(game.blue, "confirm")
    assert not game.hosted.problem and game.history.moves == []
