import csv
import io

import pytest

from ssa_wargame.envs import Side
from ssa_wargame.exercise.classroom.debrief import debrief
from ssa_wargame.exercise.classroom.figures import measure
from ssa_wargame.exercise.classroom.grades import grades_csv

DRILL_VALUE = 0.5884


def rows(*games):
    text = grades_csv((game.history, measure(game.history)) for game in games).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_each_student_has_a_row_for_each_game(new_game):
    game, unfinished = new_game(), new_game()
    game.to_gate(game.blue)
    game.decide("override", outcome="shortfall")
    game.orders("hold", "accuse 1")
    unfinished.table.reseat(Side.BLUE, "doctrine")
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
    review = debrief(game.history, measure(game.history))
    chart = review["chart"]["rows"]
    assert [next(row["place"] for row in chart if row["cells"][n]["true"]) for n in range(3)] == [
        "lurking",
        "shadowing SENTINEL-2",
        "close to SENTINEL-2",
    ]
    assert sum(row["cells"][2]["belief"] for row in chart) == pytest.approx(1)
    assert review["turns"][1]["moves"][1]["beliefs"][0]["truth"] == "wait"
    assert "overrides it: refused" in review["rulings"][0]["lines"][-1]
    assert debrief(game.history, None)["sides"][0]["value"] is None
