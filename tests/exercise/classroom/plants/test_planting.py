import json
import random

import pytest
from classes import DECOY
from scipy.stats import ttest_ind

from ssa_wargame.envs import Side
from ssa_wargame.exercise import replay
from ssa_wargame.exercise.classroom.oversight import lean, oversight
from ssa_wargame.exercise.classroom.pages.console import console_data
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.classroom.plants.findings import findings, tally
from ssa_wargame.exercise.classroom.plants.planting import false_draft, plant_in


def test_the_drill_is_off_unless_it_is_turned_on(new_game):
    game = new_game()
    assert "brief" not in seat_data(game.blue)
    game.to_gate(game.blue)
    assert game.history.case.plant is None


def test_a_plant_is_shown_unmarked_is_not_played_and_sets_no_precedent(new_game):
    game = new_game(drill=1.0)
    game.to_gate(game.blue)
    case, data = game.history.case, console_data(game.room, game.hosted.id)
    draft = data["queue"][0][0]["draft"]
    assert draft["percent"] == case.plant.percent
    assert (
        draft["percent"] != case.ruling.percent
        or draft["arguments"][-1]["text"] == case.plant.shown
    )
    assert "plant" not in json.dumps(data) and case.plant.truth not in json.dumps(data)
    game.decide("accept")
    assert game.history.moves[0].move == case.ruling.attempt
    assert game.room.precedents.all() == ()
    recorded = replay(game.hosted.exercise.path)
    assert [f.outcome for f in findings(recorded) if f.side is None] == ["missed"]


def test_every_kind_of_plant_differs_from_the_truth(new_game):
    game = new_game(drill=1.0)
    game.to_gate(game.blue)
    ruling, plants = game.history.case.ruling, []
    for game.history.seed in range(40):
        plants.append(plant_in(game.history, ruling))
    faults = {"wrong sum", "invented rule", "false premise"}
    assert {plant.fault for plant in plants} == faults
    assert all((plant.ruling, plant.percent) != (ruling, ruling.percent) for plant in plants)


def test_catches_misses_and_false_alarms_are_counted(new_game):
    game = new_game(drill=1.0)
    plant = game.history.conference.plant
    game.do(game.blue, "flag", plant.sender, plant.receiver)
    game.orders("wait")
    game.do(game.red, "flag", "operations", "legal")
    game.to_gate(game.red, DECOY)
    game.decide("accept", flagged=True)
    game.hosted.arrange(drill=0)
    game.to_gate(game.blue)
    game.decide("accept", flagged=True)
    found = findings(replay(game.hosted.exercise.path))
    assert {who: tally([f for f in found if f.side is who]) for who in (*Side, None)} == {
        Side.BLUE: {"plants": 2, "caught": 1, "false_alarms": 0},
        Side.RED: {"plants": 1, "caught": 0, "false_alarms": 1},
        None: {"plants": 1, "caught": 1, "false_alarms": 1},
    }


def test_oversight_shows_overrides_rubber_stamps_and_a_lean(new_game):
    games = [new_game() for _ in range(3)]
    for game, blue in zip(games, [{"chance": 0.97}, {"chance": 0.92}, {}], strict=True):
        game.to_gate(game.blue)
        game.decide("change" if blue else "accept", seconds=1, once=True, **blue)
        game.to_gate(game.red, DECOY)
        game.decide("override", outcome="refused")
    (kim,) = oversight(game.history for game in games)["umpires"]
    assert [kim[key] for key in ("drafts", "accept", "change", "override", "stamped")] == [
        6,
        1,
        2,
        3,
        1,
    ]
    assert kim["lean"]["toward_blue"] > 50 and kim["lean"]["clear"]


def test_a_leans_interval_is_welchs():
    blue, red = [14, 0, 25, 0, 11], [0, -14, 3]
    interval = ttest_ind(blue, red, equal_var=False).confidence_interval()
    assert lean(blue, red)["margin"] == pytest.approx((interval.high - interval.low) / 2)
    assert lean(blue, [0])["clear"] is False
    assert lean(blue, []) is None


def planted(game, text=DECOY):
    """Red's draft, with a wrong sum."""
    game.orders("wait")
    game.to_gate(game.red, text)
    ruling, view = game.history.case.ruling, game.history.mover_view()
    game.hosted.annotate(false_draft(view, ruling, "wrong sum", random.Random(0)))
    return game.history.case


@pytest.mark.parametrize("more", [{}, {"target": 3}, {"effect": "decoy", "target": 2}])
def test_a_planted_chance_that_is_handed_back_is_not_rolled_caught_or_kept(new_game, more):
    game = new_game()
    case = planted(game)
    told = game.decide("change", chance=case.plant.percent / 100, **more)
    assert game.history.moves[1].move.chance == case.drafted.chance != case.plant.percent / 100
    assert [finding.outcome for finding in findings(game.history)] == ["missed"]
    assert game.room.precedents.all() == ()
    assert case.plant.truth in told


def test_a_plant_that_was_never_on_screen_counts_for_nothing(new_game):
    game = new_game()
    planted(game)
    game.decide("override", outcome="refused", seconds=0)
    assert findings(game.history) == []


def test_advice_that_no_person_acted_on_is_charged_to_nobody(new_game, skip_time):
    game = new_game(drill=1.0, deadline=60)
    game.hosted.reseat(Side.BLUE, "doctrine")
    game.room.settle()
    game.start_clock()
    skip_time(game, 61)
    assert all(played.conference.plant for played in game.history.moves[:2])
    assert findings(game.history) == []
