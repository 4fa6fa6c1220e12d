import json

import pytest

from ssa_wargame.envs import Side, load_scenario
from ssa_wargame.envs.core import IllegalMoveError
from ssa_wargame.exercise import Exercise, replay
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.classroom.plants.findings import findings
from ssa_wargame.exercise.record.conference import Staffing
from ssa_wargame.exercise.record.notes import Arrangement
from ssa_wargame.exercise.review.costs import decisions
from ssa_wargame.exercise.staff.account import account
from ssa_wargame.exercise.staff.critique import critique
from ssa_wargame.exercise.staff.figures import figures_of
from ssa_wargame.exercise.staff.framework import load_framework
from ssa_wargame.exercise.staff.gates import roles_of
from ssa_wargame.exercise.staff.planting import Slip, views_of


def test_a_plant_is_one_hand_over_and_the_page_does_not_mark_it(new_game):
    game = new_game(drill=1.0)
    brief, data = game.history.conference.brief, json.dumps(seat_data(game.blue))
    wrong = [each for each in brief.hand_overs if each.text == brief.plant.shown]
    assert [(each.sender, each.receiver) for each in wrong] == [
        (brief.plant.sender, brief.plant.receiver)
    ]
    assert brief.plant.shown in data and brief.plant.truth in data and "plant" not in data
    assert critique(roles_of(game.history), brief, game.history.engine) == []


def test_it_flows_to_whoever_did_not_hear_from_the_sender():
    roles = load_framework("headquarters").roles

    def misled(sender, receiver):
        views = views_of(roles, "true", Slip(sender, receiver, "false", ""))
        return {role for role, view in views.items() if view == "false"}

    assert misled("logistics", "operations") == {"operations", "legal"}
    assert misled("intelligence", "operations") == {"operations"}


def test_a_right_flag_redoes_the_brief_and_each_person_has_one(new_game):
    game = new_game(drill=1.0)
    plant = game.history.conference.plant
    game.do(game.blue, "flag", plant.sender, plant.receiver)
    assert plant.shown not in json.dumps(seat_data(game.blue))
    with pytest.raises(IllegalMoveError, match="already"):
        game.do(game.blue, "flag", "operations", "legal")
    game.orders("wait")
    recorded = replay(game.hosted.exercise.path)
    assert [(each.who, each.outcome) for each in findings(recorded)] == [("Ada", "caught")]
    assert "The commander caught it." in account(recorded, recorded.moves[0], None)[-1]


def test_the_review_gives_what_trusting_a_plant_cost(tmp_path):
    scenario, seats, costs = load_scenario("drill"), dict.fromkeys(Side, "staff"), []
    for seed in range(20):
        with Exercise.start(tmp_path / f"{seed}.jsonl", scenario, seats, seed=seed) as exercise:
            history = exercise.history
            exercise.annotate(Arrangement(drill=1.0))
            exercise.annotate(Staffing(framework=load_framework("headquarters")))
            (figures := figures_of(history.engine)).wait()
            while not history.state.over:
                exercise.play_chances(exercise.asking(figures)())
        for side in Side:
            own = [played for played in history.moves if played.side is side]
            for played, judged in zip(own, decisions(history, side, figures.basis().analyst)):  # noqa: B905
                line = account(history, played, judged)[-1]
                if "Trusting it cost" in line:
                    costs.append(float(line.split()[-1].rstrip(".")))
                    assert costs[-1] == pytest.approx(judged.cost, abs=0.03)
    assert max(costs) > 0.05


def test_a_matrix_games_plant_is_a_wrong_track_or_strength(new_game):
    seats = [{"students": ["Ada"]}, *[{"agent": "doctrine"}] * 3]
    plant = new_game(seats, "fishery", drill=1.0).history.conference.plant
    assert plant.shown != plant.truth and plant.shown.split()[:2] == plant.truth.split()[:2]


def test_peoples_opponent_has_no_plants(new_game):
    game = new_game([{"students": ["Ada"]}, {"agent": "staff"}], drill=1.0)
    game.orders("wait")
    assert [bool(played.conference) for played in game.history.moves] == [True, False]


def test_a_plant_that_a_stop_shows_up_is_no_students_catch(new_game):
    for _ in range(200):  # a class draws its own seeds
        game = new_game(drill=1.0)
        game.orders("optical 1", "hold")
        if (brief := game.history.conference.brief).plant.sender == "intelligence":
            break
    game.orders(next(each.course for each in brief.objections if each.verdict == "stop"))
    assert game.history.conference.corrected
    game.orders("wait")
    assert (findings(game.history)[-1].who, findings(game.history)[-1].outcome) == ("Ada", "missed")
