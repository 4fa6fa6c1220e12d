"""A message reaches its addressee and nobody else, and a draft says what the record holds."""

import pytest
from classes import DECOY

from ssa_wargame.envs import IllegalMoveError, Side
from ssa_wargame.exercise import read_record
from ssa_wargame.exercise.classroom.games.messages import send
from ssa_wargame.exercise.classroom.pages.review import review_data
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.record.notes import Message
from ssa_wargame.exercise.record.reask import recorded_calls


def write(game, kind, to, text):
    send(game.hosted, Message(kind=kind, to=to, text=text, umpire="Kim"))


def drafted(game, kind, to, idea=""):
    game.room.drafts.begin(game.hosted, kind, to, idea)
    game.room.settle()
    return game.room.drafts.latest[game.history.game_id].sentences


def test_a_repeated_inject_is_sent_again(new_game):
    game = new_game()
    for _ in range(2):
        write(game, "inject", "blue", "A storm")
    assert [len(seat_data(seat)["messages"]) for seat in (game.blue, game.red)] == [2, 0]


def test_each_side_reviews_the_shared_summary_and_only_its_own_messages(new_game):
    game = new_game()
    write(game, "report", "blue", "Psst")
    game.orders("wait", "hold", "accuse 1")
    write(game, "summary", "both", "Well played")
    write(game, "summary", "blue", "You rushed")
    blue, red, staff = (review_data(game.history, None, reader) for reader in (*Side, None))
    for review in (blue, staff):
        assert [summary.text for summary in review["summaries"]] == ["Well played", "You rushed"]
        assert review["turns"][0]["messages"][0]["text"] == "Psst" and review["may_save_record"]
    assert [summary.text for summary in red["summaries"]] == ["Well played"]
    assert "Psst" not in str(red) and not red["may_save_record"]


def test_a_report_is_the_sides_own_record_and_needs_no_model(new_game, open_room):
    game = new_game(room=open_room(model=False))
    game.orders("optical 1", "shadow 2")
    sentences = drafted(game, "report", "blue", "a solar storm")
    assert all(sentence.recorded for sentence in sentences)
    assert "Optical report" in str(sentences) and "shadow" not in str(sentences)
    for kind, to in [("summary", "blue"), ("report", "both"), ("inject", "both")]:
        with pytest.raises(IllegalMoveError):
            drafted(game, kind, to)


def test_what_the_model_adds_is_marked_and_it_is_told_only_what_the_readers_know(new_game, model):
    game, model.prose = new_game(), "It is turn 2 of 2. Red was sighted at SENTINEL-3."
    game.orders("optical 1", "shadow 2")
    for kind, to in [("inject", "both"), ("report", "blue")]:
        sentences = drafted(game, kind, to, "a solar storm")
        assert [s.text for s in sentences if not s.recorded] == ["Red was sighted at SENTINEL-3."]
        asked = model.prompts[-1].tail[-1].content
        assert "a solar storm" in asked and "shadow" not in asked and "Target" not in asked
    assert seat_data(game.blue)["messages"] == []


def test_a_messages_turn_does_not_tell_of_a_held_roll(new_game):
    game = new_game()
    game.orders("wait")
    game.to_gate(game.red, DECOY)
    game.decide("accept", go_on=False)
    write(game, "inject", "both", "A storm")
    assert seat_data(game.blue)["messages"][0]["turn"] == 1


def test_a_drafts_prompt_can_be_asked_again_from_the_record(new_game, model):
    game = new_game()
    drafted(game, "inject", "both")
    ((_, _, prompt),) = recorded_calls(read_record(game.hosted.exercise.path), "stand-in")
    assert prompt == model.prompts[-1] and prompt.prefix == ()
