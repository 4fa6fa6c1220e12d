"""Shared command in a class."""

import csv
import io
import json

import pytest

from ssa_wargame.envs import InputError, Order, Side
from ssa_wargame.exercise.classroom import Forces
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.classroom.students.grades import grades_csv
from ssa_wargame.exercise.proximity.searches import scenes
from ssa_wargame.exercise.review.narrative import turning_points

BLUE = {"students": ["Ada"], "assets": ["SENTINEL-1", "SENTINEL-2"], "partner": "random"}
RED = {"students": ["Ben"], "assets": ["NOMAD-7", "NOMAD-9"], "partner": "random"}


@pytest.fixture
def game(new_game):
    return new_game([BLUE, RED], "campaign")


def reds(history):
    return ["*" if p.by_partner else str(p.move) for p in history.moves if p.side is Side.RED]


def test_a_line_is_worked_through_and_the_opponent_sees_none_of_it(game, open_room):
    game.do(game.blue, "order", "wait")
    assert all(played.by_partner for played in game.history.moves)
    before = json.dumps(seat_data(game.blue))
    game.do(game.red, "say", "NOMAD-9 will shadow SENTINEL-6 quietly")
    game.do(game.red, "confirm")
    assert [s["state"] for s in seat_data(game.red)["turn"]["slots"]] == ["now", "partner", "kept"]
    game.do(game.red, "order", "hold")
    data = seat_data(game.red)
    assert (data["stage"], data["lines"][0]) == ("confirm", "For NOMAD-9.")
    assert data["turn"]["slots"][1]["text"].startswith("Partner: ")
    assert json.dumps(seat_data(game.blue)) == before

    room = open_room()  # a restart
    red = room.holder(room.link(room.game(game.hosted.id), Side.RED))
    red.confirm(red.step, False)
    room.settle()
    assert reds(red.history) == ["hold", "*", "shadow 6"]


def test_the_buttons_are_the_persons_own_and_a_partner_is_not_graded(game):
    buttons = [b for group in seat_data(game.blue)["orders"] for b in group["buttons"]]
    mine = {b["order"] for b in buttons if not b["partners"] and "accuse" not in b["order"]}
    assert mine == {"wait", "optical 1", "optical 2", "evade 1", "evade 2"}
    game.do(game.blue, "hand_over")
    game.do(game.red, "hand_over")
    game.do(game.red, "finish")
    assert reds(game.history) == ["*", "*", "hold"]
    text = grades_csv([(game.history, None)]).decode("utf-8-sig")
    _, red = csv.DictReader(io.StringIO(text))
    assert (red["decisions"], red["moves_by_agent"], red["decision_cost"]) == ("1", "2", "")


def test_the_instructor_can_change_a_share_in_the_middle_of_a_turn(game):
    game.do(game.blue, "finish")
    game.do(game.red, "say", "NOMAD-9 shadows SENTINEL-2")
    game.do(game.red, "confirm")
    scenario, forces = game.history.scenario, game.room.forces
    game.hosted.reseat(Side.RED, "human", forces.command(scenario, Side.RED, ["NOMAD-8"], "random"))
    game.room.settle()
    game.do(game.red, "order", "hold")
    assert reds(game.history) == ["*", "hold", "*"]
    assert Side.BLUE in game.history.chain.commands


@pytest.mark.parametrize(
    ("change", "message"),
    [({"assets": ["NOMAD-7"]}, "Blue has no asset"), ({"partner": "os:system"}, "not one of")],
)
def test_a_bad_share_makes_no_game(new_game, room, change, message):
    with pytest.raises(InputError, match=message):
        new_game([BLUE | change, RED], "campaign")
    assert not room.games


def test_a_red_team_is_refused_as_blues_agent_or_partner(request):
    forces = Forces(
        agents=[team := str(request.config.rootpath / "tests/support/mappo-red.safetensors")]
    )
    campaign = forces.scenario("campaign")
    assert forces.seated(team, campaign, Side.RED) == team
    with pytest.raises(InputError, match="cannot play Blue"):
        forces.seated(team, campaign, Side.BLUE)
    with pytest.raises(InputError, match="cannot play Blue"):
        forces.command(campaign, Side.BLUE, ["radar"], team)


def test_the_review_tells_what_was_there_when_blue_looked(new_game):
    game = new_game(scenario="campaign")
    seen, unseen = game.history.view(Side.BLUE).in_sight[:2]
    game.do(game.blue, "say", f"optical {seen}, done")
    game.do(game.blue, "confirm")
    game.do(game.red, "say", f"shadow {seen}, shadow {unseen}, hold")
    game.do(game.red, "confirm")
    assert game.history.moves[0].move == Order("optical", seen)
    grid, points = scenes(game.history), turning_points(game.history)
    assert ([*grid[seen][1].near], grid[seen][1].searched) == (["NOMAD-7"], True)
    assert ([*grid[unseen][1].near], grid[unseen][1].searched) == (["NOMAD-8"], False)
    assert f"NOMAD-8 was shadowing SENTINEL-{unseen} on turn 1." in points
    assert "NOMAD-9 only lurked." in points
    assert any("Blue had 2 chances to find Red. It searched on 1," in point for point in points)
