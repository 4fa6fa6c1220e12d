"""Every ruling has an identity, refusals included."""

import shutil
from pathlib import Path

import pytest
from classes import BUY, DECOY

from ssa_wargame.envs import Attempt, IllegalMoveError, Order, Side
from ssa_wargame.exercise import Exercise, replay
from ssa_wargame.exercise.classroom import StaleError
from ssa_wargame.exercise.classroom.pages.instructor import instructor_data
from ssa_wargame.exercise.classroom.pages.review import review_data
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.classroom.students.grades import shares
from ssa_wargame.exercise.review.narrative import worded_moves
from ssa_wargame.exercise.turn import Reach, Turn

RELEASED = Path(__file__).parents[2] / "released" / "records"
PROTEST = "Summon Red's ambassador and deliver a warning"


def moves(game):
    return [played.move for played in replay(game.hosted.exercise.path).moves]


@pytest.fixture
def refused(new_game):
    """Blue's ruling 1 was a success on turn 1, and its ruling 2 is a refusal on turn 2."""
    game = new_game(scenario="capstone")
    game.to_gate(game.blue)
    game.decide("override", outcome="success")
    game.orders("hold")
    game.to_gate(game.blue, PROTEST)
    game.do(game.red, "argue", "")
    game.decide("override", outcome="refused")
    return game


def test_a_refusal_is_listed_and_its_challenge_leaves_earlier_rulings_alone(refused):
    game = refused
    listed = [
        (r["number"], r["outcome"], r["may_challenge"]) for r in seat_data(game.blue)["rulings"]
    ]
    assert listed == [(1, "Success", True), (2, "Refused", True)]
    game.do(game.blue, "challenge", "It is a fair protest", 2)
    game.decide("change", chance=0.72)
    assert moves(game) == [
        Attempt("extra_pass", None, 1.0),
        Order("hold"),
        Attempt("protest", None, 0.72, True),
    ]
    assert seat_data(game.red)["notice"] == []


def test_the_latest_ruling_is_the_refusal(refused):
    with refused.hosted.changing():
        refused.hosted.turn.challenge("It is a fair protest")
    assert refused.history.open_challenge.ruled.number == 2


def test_to_refuse_a_refusal_again_upholds_it_and_takes_nothing_back(refused):
    refused.orders("wait", "hold")
    refused.do(refused.blue, "challenge", "It was a fair protest", 2)
    refused.decide("override", outcome="refused")
    assert len(moves(refused)) == 4


def test_a_ruling_is_challenged_once_and_not_after_it_is_taken_back(refused):
    game = refused
    game.do(game.blue, "challenge", "I should have rolled", 1)
    game.decide("override", outcome="refused")
    for number, why in [(1, "challenged already"), (2, "taken back"), (3, "no ruling 3")]:
        with pytest.raises(IllegalMoveError, match=why):
            game.do(game.blue, "challenge", "Again", number)


def test_the_games_last_ruling_can_be_challenged_and_the_opponent_cannot_tell(new_game):
    game = new_game()
    game.orders("wait", "hold", "wait")
    before = seat_data(game.blue), instructor_data(game.room)["games"]
    game.to_gate(game.red, DECOY)
    game.decide("override", outcome="shortfall", go_on=False)
    assert (seat_data(game.blue), instructor_data(game.room)["games"]) == before
    with pytest.raises(StaleError):
        game.orders("wait")
    game.do(game.red, "challenge", "It was well rehearsed", 1)
    assert seat_data(game.blue) == before[0]
    game.decide("override", outcome="success")
    assert moves(game)[-1] == Attempt("decoy", 2, 1.0)
    assert (seat_data(game.blue)["stage"], seat_data(game.blue)["notice"]) == ("move", [])


def test_a_ruling_that_ends_the_game_waits_for_its_mover(new_game, open_room):
    game = new_game(room=open_room(model=False))
    game.orders("wait", "shadow 1")
    game.do(game.blue, "say", "Denounce them")
    game.decide("change", order=Order("accuse", 2), go_on=False)
    game = game.reopened(open_room(model=False))
    sheets = [seat_data(seat) for seat in (game.blue, game.red)]
    assert [data["stage"] for data in sheets] == ["rolled", "waiting"]
    assert not game.history.finished and "Final score" not in str(sheets)
    game.do(game.blue, "challenge", "I meant the first", 1)
    game.decide("change", order=Order("accuse", 1))
    assert seat_data(game.red)["ending"] == (
        "On turn 2 Blue accused Red at SENTINEL-1. NOMAD-7 was shadowing SENTINEL-1."
    )


def test_a_correction_tells_the_opponent_what_it_lost_and_nothing_of_the_move(new_game):
    game = new_game()
    game.orders("wait")
    game.to_gate(game.red, DECOY)
    game.decide("override", outcome="shortfall")
    game.orders("optical 1")
    game.do(game.red, "challenge", "The dummy was built", 1)
    game.decide("override", outcome="success")
    data = seat_data(game.blue)
    assert data["notice"][1:] == [
        "Taken back: turn 2, search around SENTINEL-1 with its telescope."
    ]
    assert not any(word in str(data).lower() for word in ("decoy", "dummy", "challenged", "kim"))
    game.orders("wait")
    assert seat_data(game.blue)["notice"] == []


@pytest.mark.parametrize("fields", [{"chance": 0.97}, {"outcome": "refused"}])
def test_the_review_keeps_the_words_the_first_ruling_and_its_roll(new_game, fields):
    game = new_game()
    game.to_gate(game.blue)
    game.decide("accept", go_on=False)
    game.do(game.blue, "challenge", "Too low", 1)
    game.decide("override" if "outcome" in fields else "change", **fields)
    (ruling,) = review_data(replay(game.hosted.exercise.path), None)["rulings"]
    story = " ".join(ruling["lines"])
    second = "needing 97 or less" if "chance" in fields else "overrides it: refused"
    parts = [BUY, "Kim accepts it", "needing 42 or less", '"Too low"', second]
    assert [story.index(part) for part in parts] == sorted(story.index(part) for part in parts)


def test_an_override_has_no_roll_and_a_standard_order_no_outcome(new_game):
    game = new_game()
    game.to_gate(game.blue)
    last = game.history.last_hash
    with pytest.raises(IllegalMoveError, match="no shortfall to set"):
        game.decide("override", outcome="shortfall", order=Order("optical", 1))
    assert game.history.last_hash == last
    game.decide("override", outcome="success")
    told = " ".join(seat_data(game.blue)["rulings"][0]["lines"])
    assert "No roll. Success" in told and "d100" not in told


def test_a_record_of_version_2_keeps_its_challenges_and_gets_past_a_long_reply(
    tmp_path, stand_in_opens
):
    with Exercise.resume(Path(shutil.copy(RELEASED / "version-2.jsonl", tmp_path))) as game:
        (first,) = worded_moves(game.history)
        assert "makes it the order 'optical 1'" in first.lines[1]
        assert [c.correction.move.chance for c in game.history.challenges] == [0.72, 0.83]
        assert [(s.who, s.decisions) for s in shares(game.history, Side.BLUE, None)] == [
            ("Ada", 1)
        ] * 2
        turn = Turn(game, Reach())
        turn.enter(turn.question()(game.open_model(), game.log))
        assert turn.awaited == ("umpire", Side.BLUE)


def test_a_roll_still_waits_after_another_ruling_is_upheld(refused):
    game = refused
    game.to_gate(game.blue, "Hack Red's mission control and send false thruster commands")
    game.decide("accept", go_on=False)
    game.do(game.blue, "challenge", "The protest was fair", 2)
    game.decide("accept", go_on=False)
    assert (seat_data(game.blue)["stage"], seat_data(game.blue)["ruling"]) == ("rolled", 3)
