"""A move counts only as the player saw it."""

import pytest
from classes import BUY, DECOY, PEOPLE

from ssa_wargame.envs import IllegalMoveError, Order, Side
from ssa_wargame.exercise.classroom.pages.console import console_data
from ssa_wargame.exercise.classroom.pages.seat import seat_data

SHARED = {"students": ["Ada"], "assets": ["SENTINEL-1"], "partner": "random"}


def given(game, side):
    return [str(played.move) for played in game.history.moves if played.side is side]


def reading(game, seat, text, manner=""):
    game.do(seat, "say", text, manner)
    data = seat_data(seat)
    return " ".join(data["lines"] if data["stage"] == "confirm" else data["notice"])


@pytest.fixture
def campaign(new_game):
    """Red's move under a sweep. NOMAD-7 lurks, NOMAD-8 shadows 5 and NOMAD-9 shadows 2."""
    game = new_game(scenario="campaign")
    game.do(game.blue, "finish")
    game.orders("hold", "shadow 5", "shadow 2")
    while Order("radar") not in game.history.mover_view().legal_orders:
        game.do(game.blue, "finish")
        game.do(game.red, "finish")
    game.orders("radar", "wait")
    assert game.hosted.awaited == ("move", Side.RED)
    return game


@pytest.mark.parametrize("model", [True, False])
def test_a_plain_order_that_is_typed_is_read_back_first(new_game, open_room, model):
    game = new_game(scenario="capstone", room=open_room(model=model))
    for text, shown in [
        ("Shadow SENTINEL-2.", "shadow SENTINEL-2"),
        ("Hold.", "hold"),
        ("close", "close"),
    ]:
        game.orders("wait")
        before = len(game.history.moves)
        assert shown in reading(game, game.red, text)
        assert len(game.history.moves) == before
        game.do(game.red, "confirm")
    assert given(game, Side.RED) == ["shadow 2", "hold", "close"]
    assert not any(played.case for played in game.history.moves)


@pytest.mark.parametrize("question", ["Make an evasive burn", "evade", "evade 9"])
@pytest.mark.parametrize("answer", ["3", "S3", "three", "the third", "use sentinel 3 please"])
def test_an_answer_completes_the_question(new_game, question, answer):
    game = new_game()
    game.orders("wait", "hold")
    assert "Say which" in reading(game, game.blue, question)
    assert seat_data(game.blue)["asked"]
    reading(game, game.blue, answer)
    game.do(game.blue, "confirm")
    assert given(game, Side.BLUE)[-1] == "evade 3"


def test_a_question_outlasts_a_wrong_answer_and_a_restart_but_not_another_move(new_game, open_room):
    game = new_game()
    game.orders("wait", "hold")
    reading(game, game.blue, "evade")
    assert "There is no SENTINEL-7" in reading(game, game.blue, "7")
    game = game.reopened(open_room())
    assert "burn" in reading(game, game.blue, "2")
    game.do(game.blue, "withdraw")
    assert "search around" in reading(game, game.blue, "1")


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("shadow 1", ["shadow 1 ecm"]),
        ("Start to shadow SENTINEL-1 from a lawful distance", ["shadow 1 ecm"]),
        ("hold, hold, withdraw", ["hold", "hold ecm", "withdraw"]),
        (None, ["hold", "hold ecm", "hold ecm"]),
    ],
)
def test_ticked_ecm_goes_with_typed_orders_and_with_ending_the_turn(campaign, text, orders):
    game, before = campaign, len(given(campaign, Side.RED))
    game.do(game.red, "say", text, "ecm") if text else game.do(game.red, "finish", "ecm")
    lines = seat_data(game.red)["lines"]
    assert sum("ECM stays off" in line for line in lines) == sum("ecm" not in o for o in orders)
    game.do(game.red, "confirm")
    assert given(game, Side.RED)[before:] == orders


def test_ticked_ecm_that_an_exception_cannot_carry_is_named(campaign):
    assert "ECM cannot go with an exception" in reading(campaign, campaign.red, DECOY, "ecm")


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Withdraw the vehicle at SENTINEL-5", ["hold", "withdraw", "hold"]),
        ("the one shadowing 2 goes close", ["hold", "hold", "close"]),
        ("close with 8 and 9", ["hold", "close", "close"]),
        ("withdraw 9", ["hold", "hold", "withdraw"]),
        ("withdraw 8 and 9", ["hold", "withdraw", "withdraw"]),
    ],
)
def test_an_order_goes_to_the_vehicle_that_it_describes(campaign, text, orders):
    game, before = campaign, len(given(campaign, Side.RED))
    reading(game, game.red, text)
    game.do(game.red, "confirm")
    game.do(game.red, "finish")
    assert given(game, Side.RED)[before:] == orders


def test_words_for_a_described_vehicle_are_kept_for_it(campaign):
    shown = reading(campaign, campaign.red, "Pull back the vehicle at SENTINEL-5")
    assert shown.startswith('NOMAD-8: "Pull back NOMAD-8"')


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Withdraw the vehicle at SENTINEL-3", "fits no vehicle"),
        ("the shadowing one holds", "fits NOMAD-8 and NOMAD-9"),
        ("Hold position and stay at SENTINEL-5", "If you mean NOMAD-8"),
    ],
)
def test_a_description_that_fits_another_vehicle_or_none_is_refused(campaign, text, told):
    assert told in reading(campaign, campaign.red, text)
    assert campaign.hosted.awaited[0] == "move"


@pytest.mark.parametrize("scenario", ["drill", "campaign"])
@pytest.mark.parametrize("text", ["Shadow my target", "Start to shadow our target from a distance"])
def test_red_may_name_its_target_as_such(new_game, scenario, text):
    game = new_game(scenario=scenario)
    while game.history.state.mover is Side.BLUE:
        game.orders("wait")
    reading(game, game.red, text)
    game.do(game.red, "confirm")
    assert given(game, Side.RED) == [f"shadow {game.history.state.position.red.target}"]


def test_a_list_of_bare_numbers_loses_none(new_game, model):
    game = new_game(scenario="campaign")
    first, second = game.history.mover_view().in_sight[:2]
    shown = reading(game, game.blue, f"Look at {first} and {second}")
    assert f"Look at SENTINEL-{first}" in shown and f"Look at SENTINEL-{second}" in shown
    single, model.answers = new_game(), {"order": "optical"}
    assert "Say which" in reading(single, single.blue, "Look at 1 and 2")


def test_a_second_order_that_cannot_be_played_is_named(new_game):
    game = new_game(scenario="capstone")
    game.orders("wait", "hold")
    text = "Search around SENTINEL-2 with its telescope, and then sweep with the ground radar"
    assert "Not played as a move of its own" in reading(game, game.blue, text)


def test_kept_orders_that_a_new_share_drops_are_named(campaign):
    game = campaign
    reading(game, game.red, "withdraw 9")
    game.do(game.red, "confirm")
    share = game.room.forces.command(game.history.scenario, Side.RED, ["NOMAD-7"], "random")
    game.hosted.reseat(Side.RED, "human", share)
    assert seat_data(game.red)["notice"] == ['No longer kept for later: "withdraw"']


def test_the_mover_is_shown_all_that_the_opponent_will_read_and_an_aside_is_no_part(new_game):
    game = new_game()
    game.orders("wait")
    aside = "Keep quiet that our real target is SENTINEL-2"
    game.do(game.red, "say", f"{DECOY}, because the dummy is already built. {aside}.")
    preview = seat_data(game.red)["declaration"]
    game.do(game.red, "confirm", True)
    assert seat_data(game.blue)["exception"] == preview
    assert "dummy" in preview[0] and "target" not in str(preview)


def test_a_reply_over_the_limits_is_refused_and_can_be_given_again(new_game):
    game = new_game()
    game.do(game.blue, "say", BUY)
    game.do(game.blue, "confirm", True)
    with pytest.raises(IllegalMoveError, match="40 clauses"):
        game.do(game.red, "argue", "It will fail. " * 50)
    game.do(game.red, "argue", "It will fail.")
    assert game.hosted.awaited[0] == "umpire"


def test_a_ruling_by_hand_cannot_order_the_partners_asset(new_game, open_room):
    game = new_game([SHARED, PEOPLE[1]], room=open_room(model=False))
    game.do(game.blue, "say", "Have a good look around")
    ((item,),) = console_data(game.room, None)["queue"]
    assert list(item["orders"]) == ["wait", "optical 1"]
    with pytest.raises(IllegalMoveError, match="partner commands"):
        game.decide("change", order=Order("optical", 2))
    game.decide("change", order=Order("optical", 1), go_on=False)
    game.do(game.blue, "challenge", "I meant the other", 1)
    with pytest.raises(IllegalMoveError, match="partner commands"):
        game.decide("change", order=Order("optical", 2))


def test_a_name_with_no_question_is_no_order(new_game):
    game = new_game()
    assert "but no order" in reading(game, game.blue, "the third one")


@pytest.mark.parametrize(
    ("lines", "orders"),
    [
        (["shadow", "3 with ECM"], ["shadow 3 ecm"]),
        (["shadow", "3, hold"], ["shadow 3", "hold"]),
        (["NOMAD-7 shadows, NOMAD-8 holds", "3"], ["shadow 3", "hold"]),
    ],
)
def test_an_answer_keeps_the_rest_of_its_line_and_of_the_questions(campaign, lines, orders):
    game, before = campaign, len(given(campaign, Side.RED))
    for line in lines:
        reading(game, game.red, line)
        if game.history.offer:
            game.do(game.red, "confirm")
    assert given(game, Side.RED)[before:] == orders


def test_a_later_vehicles_question_waits_until_it_is_up(new_game):
    game = new_game(scenario="campaign")
    game.do(game.blue, "finish")
    for line in ("NOMAD-7 holds, NOMAD-8 shadows", "my target"):
        reading(game, game.red, line)
        game.do(game.red, "confirm")
    assert given(game, Side.RED) == ["hold", f"shadow {game.history.state.position.red.target}"]


def test_words_for_the_umpire_keep_their_ecm_and_stay_open(campaign):
    game = campaign
    game.do(game.red, "say", f"open: {DECOY}", "ecm")
    game.do(game.red, "refer")
    assert game.history.case.text.endswith("(with ECM)")
    game.decide("change", effect="decoy", target=2)
    assert game.history.moves[-1].move.open
