"""A player's page, in Chromium."""

import pytest
from browsers import LAPTOP, PHONE
from classes import BUY, DECOY, PEOPLE

from ssa_wargame.envs import Order
from ssa_wargame.exercise.classroom.games.messages import send
from ssa_wargame.exercise.record.notes import Message

pytestmark = [pytest.mark.slow, pytest.mark.browser]


def say(window, text, button="Read my move"):
    window.page.fill("#text", text)
    window.press(button)


def write(game, kind, to, text):
    send(game.hosted, Message(kind=kind, to=to, text=text, umpire="Kim"))


def test_a_typed_order_is_read_first_and_an_answer_completes_a_question(new_game, page_of):
    game = new_game()
    game.orders("wait")
    blue, red = page_of(game.blue), page_of(game.red)
    say(red, "Shadow SENTINEL-2.")
    red.sees("Read as: shadow SENTINEL-2")
    assert len(game.history.moves) == 1
    red.press("Confirm")
    say(blue, "Make an evasive burn")
    blue.sees("Which SENTINEL?")
    assert blue.page.input_value("#text") == ""
    say(blue, "3")
    blue.press("Confirm")
    red.sees("Turn 2 of 2")
    blue.sees("Waiting for Red")
    assert game.history.moves[2].move == Order("evade", 3)


def test_ticked_ecm_goes_with_words_and_with_the_end_of_the_turn(new_game, page_of):
    game = new_game(scenario="campaign")
    game.orders("radar", "wait")
    red = page_of(game.red)
    red.page.get_by_label("Add ECM").check()
    assert red.button("Hold").is_disabled()
    say(red, "shadow 1", "Read my move, with ECM")
    red.sees("with ECM on")
    red.press("Confirm")
    red.sees("Your move: NOMAD-8")
    assert not red.page.get_by_label("Add ECM").is_checked()
    red.page.get_by_label("Add ECM").check()
    red.press("End the turn, with ECM")
    red.sees("ECM stays off")
    assert game.history.moves[2].move == Order("shadow", 1, True)


def test_the_opponent_reads_just_what_the_mover_was_shown(new_game, page_of):
    game = new_game()
    game.orders("wait")
    blue, red = page_of(game.blue), page_of(game.red)
    say(red, f"{DECOY}, because it is built. Keep quiet that our real target is SENTINEL-1.")
    red.sees("If you tell Blue, it will read exactly this")
    preview = red.page.inner_text(".declared")
    red.press("Confirm, and tell Blue")
    blue.sees("Argue against")
    assert blue.page.inner_text(".declared") == preview and "target" not in preview


def test_a_refusal_is_listed_and_challenged_by_its_number(new_game, page_of):
    game = new_game(scenario="capstone")
    game.to_gate(game.blue)
    game.decide("override", outcome="success")
    game.orders("hold")
    blue, red = page_of(game.blue), page_of(game.red)
    game.to_gate(game.blue, "Hack Red's mission control and send false thruster commands")
    game.decide("override", outcome="refused")
    blue.sees("Ruling 2, turn 2: Refused")
    blue.press("Challenge ruling 2")
    blue.type("What was wrong", "It is fair")
    blue.press("Challenge")
    blue.sees("your challenge to ruling 2")
    game.decide("accept")
    blue.press("Challenge ruling 1")
    blue.type("What was wrong", "Roll it")
    blue.press("Challenge")
    blue.sees("your challenge to ruling 1")
    game.decide("change", chance=0.5)
    red.sees("Taken back: turn 1, hold")


def test_a_message_stays_open_until_it_is_put_away(new_game, page_of):
    game = new_game()
    blue = page_of(game.blue)
    for kind, text in [("inject", "A storm"), ("report", "All quiet")]:
        write(game, kind, "blue", text)
    blue.sees("All quiet")
    blue.page.reload()
    blue.sees("A storm")
    blue.press("Mark as read")
    write(game, "inject", "both", "A storm")
    blue.sees("Mark as read")
    assert (
        blue.page.locator(".message").filter(visible=True).all_inner_texts()[0].endswith("A storm")
    )
    assert blue.page.locator(".message").filter(visible=True).count() == 1


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_whole_game_by_keyboard_alone_with_each_result_in_view(new_game, page_of, device):
    game = new_game(PEOPLE, "capstone", deadline=600, drill=0.5)
    game.start_clock()
    blue, red = (page_of(seat, primed=False, **device) for seat in (game.blue, game.red))
    blue.sees("Where Red can be")
    assert blue.in_view("dialog h2")
    blue.audit("primer")
    for player in (blue, red):
        player.tab_to("Got it")

    def keys(player, label, text):
        player.tab_to(player.page.get_by_label(label), key=None)
        player.page.keyboard.type(text)

    blue.audit("blue-move")
    assert "scores" in blue.button("Search SENTINEL-1").inner_text()
    blue.tab_to("Search SENTINEL-1")
    target = game.history.state.position.red.target
    red.sees("Your move")
    assert "+0.15" in red.button(f"Shadow SENTINEL-{target}").inner_text()
    red.tab_to(f"Shadow SENTINEL-{target}")
    blue.sees("Optical report")
    assert all(map(blue.in_view, ("#news .note:last-child", "#heading", "#due", "#prompt")))

    keys(blue, "Or try anything else", f"{BUY}. We are their best customer.")
    blue.tab_to("Read my move")
    blue.sees("will read exactly this")
    assert blue.in_view(".reading")
    blue.audit("confirm")
    blue.tab_to("Confirm, and tell Red")
    keys(red, "Why will it fail", "It is booked")
    red.audit("argue")
    red.tab_to("Send argument")
    blue.sees("The umpire is reviewing")
    game.decide("accept", go_on=False)
    blue.sees("on d100")
    assert blue.in_view(".result")
    blue.audit("rolled")
    blue.tab_to("Challenge it")
    keys(blue, "What was wrong", "Too low")
    blue.audit("challenge")
    blue.tab_to("Challenge")
    blue.sees("hearing your challenge")
    game.decide("change", chance=0.97)
    red.tab_to("Go close")

    blue.tab_to("Wait")
    red.sees("Turn 3 of 6")
    red.tab_to(red.page.get_by_text("What such a move can do"))
    red.audit("red-move")
    red.tab_to("Hold")
    for turn in range(4, 7):
        blue.sees(f"Turn {turn} of 6")
        blue.tab_to("Wait")
        red.tab_to("Hold")
    blue.sees("Your final call")
    labels = blue.page.locator(".order button > span:first-child").all_inner_texts()
    assert labels == ["Wait", *(f"Accuse at SENTINEL-{k}" for k in (1, 2, 3))]
    blue.audit("final-call")
    blue.tab_to(f"Accuse at SENTINEL-{target}")
    blue.tab_to("Accuse, and end the game")
    blue.pass_any_stop()
    red.sees(f"At the final call Blue accused Red at SENTINEL-{target}")
    red.audit("over")
    write(game, "summary", "both", "Well played")
    write(game, "summary", "blue", "You rushed")
    game.room.measurer.of(game.hosted)[1].result()
    red.tab_to(red.page.get_by_role("link", name="Open the after-action review"))
    red.sees("Well played")
    assert "You rushed" not in red.page.content()
    red.audit("review")


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_campaign_fits(new_game, page_of, device):
    game = new_game(scenario="campaign")
    page_of(game.blue, **device).audit("campaign-blue")
    game.orders("radar", "wait")
    red = page_of(game.red, **device)
    red.audit("campaign-red")
    say(red, "shadow 1, shadow 2, hold")
    red.press("Confirm")
    red.sees("Waiting for Blue")
    assert red.in_view(".result")
