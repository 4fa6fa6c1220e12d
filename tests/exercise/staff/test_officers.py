"""Students in a staff's roles."""

import csv
import io

import pytest

from ssa_wargame.envs import InputError, Side
from ssa_wargame.envs.core import IllegalMoveError
from ssa_wargame.exercise import replay
from ssa_wargame.exercise.classroom.games.seat import Seat
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.classroom.students.grades import grades_csv
from ssa_wargame.exercise.staff.account import faults_of

GUESS = [("assumption", "They will wait")]


@pytest.fixture
def serving(new_game):
    def start(role, commander="staff", **plan):
        blue = {"agent": commander} if commander else {"students": ["Ada"]}
        seats = [blue | {"officers": {role: ["Di"]}}, {"agent": "doctrine"}]
        game = new_game(seats, staff="headquarters", proposals=False, **plan)
        return game, Seat(game.hosted, Side.BLUE, role.lower())

    return start


def test_an_agent_in_command_waits_for_the_report_and_follows_it(serving):
    game, di = serving("Operations")
    page = seat_data(di)
    assert (page["stage"], page["brief"]["recommended"], game.history.moves) == ("report", "", [])
    course = page["brief"]["courses"][-1]["key"]
    game.do(di, "report", GUESS, "go", course)
    assert str(game.history.moves[0].move) == course


def test_a_person_in_command_does_not_wait(serving):
    game, _ = serving("legal", commander=None)
    assert "Legal has not reported." in seat_data(game.blue)["brief"]["critique"]
    game.orders("wait")
    assert len(game.history.moves) == 2


def test_a_students_stop_binds_the_commander(serving):
    game, di = serving("legal", commander=None)
    course = next(c.key for c in game.history.conference.brief.courses if c.key != "wait")
    with pytest.raises(IllegalMoveError, match=r"cannot be stopped|Name one"):
        game.do(di, "report", GUESS, "stop", "wait")
    game.do(di, "report", [("assumption", "It is <b>rash</b>")], "stop", course)
    game.orders(course)
    assert game.history.moves == []
    assert "In a student's words" in seat_data(game.blue)["notice"][0]


def test_a_false_label_and_a_missing_hand_over_are_the_critiques_faults(serving):
    game, di = serving("logistics")
    game.do(di, "report", [("computed", "We have 99 ISR.")], "go", "")
    recorded = replay(game.hosted.exercise.path)
    played = recorded.moves[0]
    assert [fault.kind for fault in faults_of(recorded, played)] == ["hand-over", "label"]
    assert played.conference.brief.assessment("logistics").statements[0].label == "assumption"


def test_a_late_report_does_not_hold_the_game_up(serving, skip_time):
    game, _ = serving("operations", deadline=60)
    game.start_clock()
    skip_time(game, 61)
    assert game.history.moves[0].conference.reports["operations"].late


def test_an_officer_has_a_link_of_their_own_which_ends_with_the_post(serving):
    game, _ = serving("legal")
    token = game.room.link(game.hosted, Side.BLUE, "legal")
    assert token != game.room.link(game.hosted, Side.BLUE)
    assert game.room.holder(token).role == "legal"
    assert game.room.holder(game.room.link(game.hosted, Side.BLUE, "logistics")) is None
    game.room.seat_officers(game.hosted, Side.BLUE, {})
    game.room.settle()
    assert game.room.holder(token) is None


def test_an_unknown_role_makes_no_game(serving, room):
    with pytest.raises(InputError, match="The roles are"):
        serving("cook")
    assert not room.games


def test_the_grades_have_a_row_for_an_officer(serving):
    game, di = serving("logistics")
    game.do(di, "report", [("computed", "We have 99 ISR.")], "go", "")
    (row,) = rows(game).values()
    assert (row["name"], row["role"], row["reports"], row["faults"]) == (
        "Di",
        "logistics",
        "1",
        "2",
    )


def rows(game):
    text = grades_csv([(game.history, None)]).decode("utf-8-sig")
    return {row["name"]: row for row in csv.DictReader(io.StringIO(text))}


def test_a_students_own_objection_does_not_spoil_what_they_quoted(serving):
    game, di = serving("legal", commander=None)
    line = seat_data(di)["worksheet"]["lines"][0]["text"]
    game.do(
        di, "report", [("computed", line)], "concern", game.history.conference.brief.recommended
    )
    game.orders("wait")
    assert rows(game)["Di"]["faults"] == "0"


def test_a_report_is_no_fault_for_what_a_caught_plant_then_changes(serving):
    for _ in range(200):  # a class draws its own seeds
        game, di = serving("operations", commander=None, drill=1.0)
        brief = game.history.conference.brief
        line = brief.assessment("operations").worksheet[0]
        if brief.plant.sound not in line:
            break
    game.do(di, "report", [("computed", line)], "go", "wait")
    game.do(di, "flag", brief.plant.sender, brief.plant.receiver)
    redone = game.history.conference.brief
    assert (redone.recommended, redone.assessment("operations").statements[0].label) == (
        "wait",
        "assumption",
    )
    with pytest.raises(IllegalMoveError, match="checked already"):
        game.do(game.blue, "flag", brief.plant.sender, brief.plant.receiver)
    game.orders("wait")
    assert [rows(game)["Di"][key] for key in ("faults", "caught")] == ["0", "1"]


def test_a_verdict_is_judged_on_what_was_recommended_when_it_was_given(new_game):
    officers = {"operations": ["Op"], "legal": ["Di"]}
    seats = [{"students": ["Ada"], "officers": officers}, {"students": ["Ben"]}]
    game = new_game(seats, "tripwire", staff="headquarters", proposals=False)
    game.orders("attacker north")
    game.do(Seat(game.hosted, Side.BLUE, "legal"), "report", GUESS, "go", "")
    rash = next(c.key for c in game.history.conference.brief.courses if "intercept" in c.key)
    game.do(Seat(game.hosted, Side.BLUE, "operations"), "report", GUESS, "go", rash)
    game.orders("withhold")
    assert rows(game)["Di"]["faults"] == "0"


def test_a_plant_stays_where_it_is_whatever_students_do(serving):
    for _ in range(10):
        game, di = serving("legal", commander=None, drill=1.0)
        game.do(di, "report", GUESS, "concern", "wait")
        game.room.seat_officers(game.hosted, Side.BLUE, {"logistics": ["Ed"]})
        assert len({brief.plant for brief in game.history.conference.briefs}) == 1


def test_a_replaced_officer_keeps_their_own_work(serving):
    game, di = serving("logistics", commander=None)
    game.do(di, "report", [("computed", "We have 99 ISR.")], "go", "")
    game.do(di, "flag", "intelligence", "legal")
    game.room.seat_officers(game.hosted, Side.BLUE, {"logistics": ["Ed"]})
    game.orders("wait")
    found = {name: (row["faults"], row["false_alarms"]) for name, row in rows(game).items()}
    assert found == {"Ada": ("", "0"), "Di": ("2", "1"), "Ed": ("0", "0")}


def test_a_game_that_loses_its_last_officer_is_not_played_out(serving):
    game, _ = serving("legal")
    game.room.seat_officers(game.hosted, Side.BLUE, {})
    game.room.settle()
    assert not game.history.finished


def test_a_students_stop_covers_the_order_in_any_manner(new_game):
    seats = [{"students": ["Ada"]}, {"students": ["Ben"], "officers": {"legal": ["Di"]}}]
    game = new_game(seats, "capstone", staff="headquarters", proposals=False)
    game.orders("wait", "hold", "radar")
    course = next(c.key for c in game.history.conference.brief.courses if "shadow" in c.key)
    game.do(Seat(game.hosted, Side.RED, "legal"), "report", GUESS, "stop", course)
    game.orders(course.removesuffix(" ecm"), f"{course.removesuffix(' ecm')} ecm")
    assert len(game.history.conference.halts) == 2
