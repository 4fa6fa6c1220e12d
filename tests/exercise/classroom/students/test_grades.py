import csv
import io

import pytest
from classes import PEOPLE
from typer.testing import CliRunner

from ssa_wargame.app.cli import app
from ssa_wargame.app.web.review_page import review_page
from ssa_wargame.envs import Side
from ssa_wargame.exercise.classroom.background.measuring import measure
from ssa_wargame.exercise.classroom.pages.review import review_data
from ssa_wargame.exercise.classroom.students.grades import grades_csv
from ssa_wargame.exercise.record.notes import Message

DRILL_VALUE = 0.5884


def rows(*games):
    measured = ((game.history, measure(game.history)) for game in games)
    text = grades_csv(measured, games[0].room.register).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_each_student_has_a_row_for_each_game(new_game):
    game, unfinished = new_game(), new_game()
    game.to_gate(game.blue)
    game.decide("override", outcome="shortfall")
    game.orders("hold", "accuse 1")
    unfinished.hosted.reseat(Side.BLUE, "doctrine")
    unfinished.room.settle()
    ada, ben, cy, absent, *_ = rows(game, unfinished)
    assert (ada["name"], ada["side"], ada["score"], ada["exceptions"]) == (
        "Ada",
        "blue",
        "-2.000",
        "1",
    )
    assert float(ada["score_against_value"]) == pytest.approx(-2 + DRILL_VALUE, abs=0.002)
    assert float(ada["decision_cost"]) > 0.5
    assert (ben["teammates"], cy["teammates"], cy["score"]) == ("Cy", "Ben", "2.000")
    assert (absent["score"], absent["decisions"], absent["moves_by_agent"]) == ("", "0", "1")


def test_a_name_cannot_be_a_formula(new_game):
    game = new_game([{"students": ["=1+1", "a;@b"]}, {"students": ["-2"]}])
    assert [row["name"] for row in rows(game)] == ["'=1+1", "a;'@b", "'-2"]
    assert rows(game)[0]["opponent"] == "'-2"


def test_the_review_sets_the_truth_beside_each_belief_and_lists_refused_rulings(new_game):
    game = new_game()
    game.to_gate(game.blue)
    game.decide("override", outcome="refused")
    game.orders("wait", "shadow 2", "wait", "close", "accuse 2")
    review = review_data(game.history, measure(game.history))
    chart = review["charts"]["beliefs"]["rows"]
    assert [next(row["place"] for row in chart if row["cells"][n]["true"]) for n in range(3)] == [
        "lurking",
        "shadowing SENTINEL-2",
        "close to SENTINEL-2",
    ]
    assert sum(row["cells"][2]["belief"] for row in chart) == pytest.approx(1)
    assert review["turns"][1]["moves"][1]["beliefs"][0]["truth"] == "wait"
    assert "overrides it: refused" in review["rulings"][0]["lines"][-2]
    assert review_data(game.history, None)["sides"][0]["value"] is None


def test_a_student_who_made_no_move_has_no_cost(new_game, skip_time):
    game = new_game(deadline=60)
    game.start_clock()
    skip_time(game, 61)
    assert [(row["decisions"], row["decision_cost"]) for row in rows(game)] == [
        ("1", ""),
        ("0", ""),
        ("0", ""),
    ]


def test_a_replaced_student_keeps_their_moves_and_the_review_agrees(new_game):
    game = new_game()
    game.orders("optical 1", "hold")
    game.room.seat_students(game.hosted, Side.BLUE, ["Eve"])
    game.hosted.reseat(Side.RED, "doctrine")
    game.orders("wait", "wait")
    ada, eve, ben, _ = rows(game)
    columns = ("name", "decisions", "has_seat", "moves_by_agent")
    assert [[row[column] for column in columns] for row in (ada, eve, ben)] == [
        ["Ada", "1", "no", "0"],
        ["Eve", "2", "yes", "0"],
        ["Ben", "1", "yes", "1"],
    ]
    blue, red = review_data(game.history, measure(game.history))["sides"]
    assert [(s.who, s.decisions) for s in red["shares"]] == [("Ben", 1), ("Cy", 1), ("doctrine", 1)]
    reviewed = [f"{share.cost:.3f}" for share in (*blue["shares"], red["shares"][0])]
    assert reviewed == [row["decision_cost"] for row in (ada, eve, ben)]


def test_words_stay_their_speakers_when_the_seat_changes_before_the_ruling(new_game):
    game = new_game()
    game.to_gate(game.blue)
    game.room.seat_students(game.hosted, Side.BLUE, ["Eve"])
    game.hosted.reseat(Side.BLUE, "doctrine")
    game.decide("accept")
    assert [row["exceptions"] for row in rows(game)[:2]] == ["1", "0"]


def test_two_students_of_one_name_are_told_apart_and_no_id_enters_the_record(new_game, open_room):
    game = new_game([{"students": ["Sam Li <17, sam@example.edu>"]}, PEOPLE[1]])
    game.orders("wait", "hold")
    game.room.seat_students(game.hosted, Side.BLUE, ["Sam Li <18>"])
    game.room.seat_students(game.hosted, Side.BLUE, ["Sam Li <18>", "Samuel Li <17>"])
    game = game.reopened(open_room())
    assert [(row["name"], row["student_id"], row["decisions"]) for row in rows(game)[:2]] == [
        ("Samuel Li", "17", "1"),
        ("Sam Li", "18", "0"),
    ]
    assert "example.edu" not in game.hosted.exercise.path.read_text(encoding="utf-8")


def test_the_exported_hash_holds_through_a_summary_a_pause_and_a_revoke(new_game):
    game = new_game()
    game.orders("wait", "hold", "accuse 1")
    noted, path = rows(game)[0]["record_hash"], str(game.hosted.exercise.path)
    game.hosted.annotate(Message(kind="summary", to="both", text="Done", umpire="Kim"))
    game.hosted.arrange(paused=True)
    game.room.revoke(game.hosted, Side.BLUE)
    assert rows(game)[0]["record_hash"] == noted == review_data(game.history, None)["play_hash"]
    verified = CliRunner().invoke(app, ["verify", path, "--hash", noted])
    assert noted in "".join(verified.output.split()) and "message, arrangement" in verified.output
    assert CliRunner().invoke(app, ["verify", path, "--hash", noted[::-1]]).exit_code == 1


def test_a_tie_is_no_right_guess(new_game):
    game = new_game()
    game.orders("wait", "hold", "accuse 1")
    review = review_data(game.history, measure(game.history))
    (target,) = (b for b in review["turns"][0]["moves"][0]["beliefs"] if "target" in b["fact"])
    assert len(target["likeliest"]) == 3
    assert "none: 3 tie at 33%" in review_page(review)


def test_a_corrected_name_is_the_same_student_and_kept_orders_are_their_authors(new_game):
    game = new_game([PEOPLE[0], {"students": ["Ben"]}], "campaign")
    game.do(game.blue, "finish")
    game.do(game.red, "say", "NOMAD-8 holds, NOMAD-9 holds")
    game.do(game.red, "confirm")
    game.room.seat_students(game.hosted, Side.BLUE, ["Ada Ng"], respelled=True)
    game.room.seat_students(game.hosted, Side.RED, ["Zed"])
    game.orders("hold")
    made = [(row["name"], row["decisions"]) for row in rows(game)]
    assert made == [("Ada Ng", "2"), ("Ben", "2"), ("Zed", "1")]
