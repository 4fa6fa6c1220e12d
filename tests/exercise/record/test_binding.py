"""A precedent is set only on purpose, and means what it says."""

import pytest
from classes import BUY

from ssa_wargame.adjudicator import Decision
from ssa_wargame.envs import IllegalMoveError
from ssa_wargame.exercise.classroom.games import decisions
from ssa_wargame.exercise.classroom.pages.console import console_data
from ssa_wargame.exercise.record.notes import Scrutiny


def stored(game):
    return [(p.base_rate, p.status) for p in game.room.precedents.all()]


def item(game):
    queue = console_data(game.room, None)["queue"]
    return next(each for group in queue for each in group if each["game"] == game.hosted.id)


@pytest.mark.parametrize(
    ("kind", "fields", "left"),
    [
        ("accept", {}, (58, "approved")),
        ("change", {"chance": 0.72}, (83, "approved")),
        ("change", {"chance": 0.72, "once": True}, (58, "retired")),
        ("override", {"outcome": "refused"}, (58, "retired")),
        ("override", {"outcome": "success"}, (58, "retired")),
    ],
)
def test_a_corrected_ruling_loses_its_precedent(new_game, kind, fields, left):
    game = new_game()
    game.to_gate(game.blue)
    game.decide("accept", go_on=False)
    game.do(game.blue, "challenge", "Wrong", 1)
    game.decide(kind, **fields)
    assert stored(game) == [left]


def test_a_challenge_leaves_alone_a_precedent_that_another_ruling_set(new_game):
    first, second = new_game(), new_game()
    first.to_gate(first.blue)
    first.decide("accept")
    second.to_gate(second.blue)
    second.do(second.blue, "challenge", "Not here", 1)
    second.decide("override", outcome="refused")
    assert stored(first) == [(58, "approved")]


@pytest.mark.parametrize("fields", [{}, {"chance": 0.17}])
def test_an_older_draft_does_not_overwrite_a_precedent_set_since(new_game, fields):
    first, second = new_game(), new_game()
    for game in (first, second):
        game.to_gate(game.blue)
    first.decide("change", chance=0.83)
    assert "Precedent 1 has been set or changed" in item(second)["precedent"]["obstacle"]
    assert "It stays as it is" in second.decide("change" if fields else "accept", **fields)
    assert stored(first) == [(92, "approved")]


@pytest.mark.parametrize("edit", [{"base_rate": 17}, {"status": "retired"}, {}])
def test_a_draft_changes_its_precedent_only_as_that_still_stands(new_game, edit):
    first, second = new_game(), new_game()
    first.to_gate(first.blue)
    first.decide("accept")
    second.to_gate(second.blue, f"{BUY}. We are the best customers that they have ever had")
    first.room.precedents.edit(1, **edit)
    edited = stored(first)
    second.decide("change", chance=0.72)
    assert stored(first) == (edited if edit else [(83, "approved")])


@pytest.mark.parametrize("percent", [3, 50, 65, 97])
def test_the_base_rate_that_the_console_shows_is_the_one_stored(new_game, percent):
    game = new_game()
    game.to_gate(game.blue)
    shown = item(game)["precedent"]["rates"][percent]
    game.decide("change", chance=percent / 100)
    assert stored(game) == [(shown, "approved")]


def test_like_drafts_are_decided_only_if_named_and_set_no_precedent(new_game):
    games = [new_game() for _ in range(4)]
    texts = [BUY, "Pay a private company to observe the shell for us", BUY, BUY]
    games[3].hosted.arrange(drill=0.001)
    for game, text in zip(games, texts, strict=True):
        game.to_gate(game.blue, text)
    first, named, _, drilled = (game.hosted for game in games)
    decision = Decision(kind="change", chance=0.72, umpire="Kim", reason="Fair")
    with pytest.raises(IllegalMoveError, match="this draft alone"):
        decisions.decide(
            drilled, drilled.ticket, decision, Scrutiny(seconds=9), [(first, first.ticket)]
        )
    others = [(hosted, hosted.ticket) for hosted in (named, drilled)]
    decisions.decide(first, first.ticket, decision, Scrutiny(seconds=9), others)
    assert [[p.move.chance for p in game.history.moves] for game in games] == [
        [0.72],
        [0.72],
        [],
        [],
    ]
    assert [p.situation for p in games[0].room.precedents.all()] == [BUY]


def test_correcting_a_ruling_spares_the_precedent_of_another_in_its_turn(new_game):
    game = new_game(scenario="campaign")
    game.to_gate(game.blue)
    game.decide("accept")
    game.to_gate(game.blue)
    game.do(game.blue, "challenge", "Too low", 2)
    game.decide("change", chance=0.72, once=True)
    assert [status for _, status in stored(game)] == ["approved"]


def test_a_precedent_retired_before_the_move_is_confirmed_lets_nothing_through(new_game):
    first, second = new_game(), new_game()
    first.to_gate(first.blue)
    first.decide("change", chance=0.92)
    second.do(second.blue, "say", BUY)
    first.room.precedents.edit(1, status="retired")
    second.do(second.blue, "confirm")
    assert item(second)["draft"]["holds"][0].endswith("It stays as it is: retired.")
