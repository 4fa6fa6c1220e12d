"""The umpire's console, in Chromium."""

import random
import threading

import pytest
from browsers import LAPTOP, PHONE
from classes import BUY, DECOY

from ssa_wargame.exercise.classroom.background.queues import Job
from ssa_wargame.exercise.classroom.plants.findings import findings
from ssa_wargame.exercise.classroom.plants.planting import false_draft

pytestmark = [pytest.mark.slow, pytest.mark.browser]

HIRE = "Pay a private company to observe the shell for us"


def decide(umpire, kind=None, button="Decide"):
    if kind:
        umpire.page.get_by_label(kind, exact=True).check()
    umpire.type("Reason", "So be it")
    umpire.press(button)


def pick(umpire, number):
    umpire.page.locator("#games .pick").nth(number - 1).click()
    umpire.sees(f"The truth in game {number}")


def test_a_precedent_needs_its_box_also_on_a_challenge_and_can_be_restored(new_game, page_of):
    game, umpire = new_game(scenario="capstone"), page_of("umpire")
    game.to_gate(game.blue)
    decide(umpire)
    umpire.sees("Game 1 is decided")
    assert game.room.precedents.all() == ()
    game.do(game.blue, "challenge", "Too low", 1)
    umpire.sees("The player challenges this")
    umpire.page.get_by_label("Change", exact=True).check()
    umpire.type("Chance, %", "72")
    umpire.page.get_by_label("like moves go ahead as extra_pass, from a base rate of 83%").check()
    decide(umpire)
    umpire.sees("Precedent 1 is set: extra_pass, from 83%")
    umpire.press("Retire precedent 1")
    umpire.press("Restore precedent 1")
    umpire.button("Retire precedent 1").wait_for()
    assert [(p.status, p.approver) for p in game.room.precedents.all()] == [("approved", "Kim")]


def test_do_the_same_shows_each_draft_and_decides_only_those_ticked(new_game, page_of):
    games = [new_game() for _ in range(3)]
    for game, text in zip(games, (BUY, HIRE, BUY), strict=True):
        game.to_gate(game.blue, text)
    umpire = page_of("umpire")
    umpire.page.get_by_label("Change", exact=True).check()
    umpire.type("Chance, %", "72")
    umpire.page.get_by_label(f"Game 2: “{HIRE}”").check()
    assert (
        umpire.page.locator(".under")
        .first.inner_text()
        .startswith("It will be extra_pass, rolled at 72%")
    )
    umpire.page.get_by_label("Set a precedent").check()
    decide(umpire, button="Decide 2 rulings")
    umpire.sees("So is game 2")
    umpire.sees("Precedent 1 has been set or changed since this draft was made")
    assert [[p.move.chance for p in game.history.moves] for game in games] == [[0.72], [0.72], []]


def test_an_override_offers_no_standard_order(new_game, page_of):
    game, umpire = new_game(), page_of("umpire")
    game.to_gate(game.blue)
    umpire.page.get_by_label("Change", exact=True).check()
    umpire.page.get_by_label("Play it as").select_option("order:optical 1")
    umpire.page.get_by_label("Override").check()
    umpire.page.get_by_label("Outcome").select_option("shortfall")
    umpire.sees("It will be extra_pass: shortfall, with no roll")
    decide(umpire)
    umpire.sees("Game 1 is decided")
    assert game.history.moves[0].move.chance == 0


def test_changing_a_planted_draft_does_not_roll_the_plant(new_game, page_of):
    game = new_game()
    game.orders("wait")
    game.to_gate(game.red, DECOY)
    ruling, view = game.history.case.ruling, game.history.mover_view()
    game.hosted.annotate(false_draft(view, ruling, "wrong sum", random.Random(0)))
    umpire = page_of("umpire")
    umpire.page.get_by_label("Change", exact=True).check()
    umpire.page.get_by_role("combobox", name="At", exact=True).select_option("3")
    umpire.page.get_by_label("Set a precedent").check()
    decide(umpire)
    umpire.sees("That draft carried a planted error")
    assert game.history.moves[1].move == ruling.attempt._replace(target=3)
    assert ([f.outcome for f in findings(game.history)], game.room.precedents.all()) == (
        ["missed"],
        (),
    )


def test_looking_away_keeps_the_time_on_a_draft_and_what_was_typed(new_game, page_of):
    game, _ = new_game(), new_game()
    game.to_gate(game.blue)
    umpire = page_of("umpire")
    umpire.page.clock.install()
    umpire.type("Reason", "Half a thought")
    umpire.page.fill("#text", "For game 1")
    umpire.page.clock.fast_forward(20_000)
    pick(umpire, 2)
    assert umpire.page.input_value("#text") == ""
    umpire.page.clock.fast_forward(600_000)
    pick(umpire, 1)
    assert umpire.page.input_value("#text") == "For game 1"
    umpire.press("Decide")
    umpire.sees("Game 1 is decided")
    case = game.history.decided[0].first.case
    assert 20 <= case.scrutiny.seconds < 600 and case.decision.reason == "Half a thought"


def test_the_console_stays_with_the_game_being_written_to(new_game, page_of):
    first, second, umpire = new_game(), new_game(), page_of("umpire")
    umpire.sees("Write to game 1")
    umpire.page.select_option("#to", "blue")
    umpire.page.focus("#text")
    second.to_gate(second.blue)
    umpire.sees("Game 2, turn 1")
    for _ in range(2):
        umpire.page.fill("#text", "For Ada")
        umpire.press("Send to Blue in game 1")
        umpire.page.wait_for_function("() => !document.getElementById('text').value")
        umpire.page.focus("#text")
    assert [len(game.history.notes.messages) for game in (first, second)] == [2, 0]


def test_a_draft_leaves_typed_text_alone_and_marks_what_is_not_recorded(new_game, page_of, model):
    game, umpire, free = new_game(), page_of("umpire"), threading.Event()
    model.prose = "Red was sighted at SENTINEL-3."
    game.orders("optical 1", "hold")
    game.room.models.queue.add(Job(lambda: free.wait(30)))
    umpire.page.select_option("#kind", "report")
    umpire.page.fill("#idea", "the risk")
    umpire.press("Draft it")
    umpire.sees("The model is writing")
    umpire.page.fill("#text", "My own words.")
    free.set()
    marked = umpire.page.get_by_label("Red was sighted at SENTINEL-3. not in the record")
    assert not marked.is_checked() and umpire.page.input_value("#text") == "My own words."
    umpire.press("Add to the message")
    text = umpire.page.input_value("#text")
    assert text.startswith("My own words. It is turn 2") and "Optical report" in text
    assert "sighted" not in text


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_eleven_games_keep_their_rows(new_game, page_of, device):
    games = [new_game() for _ in range(11)]
    games[4].to_gate(games[4].blue, "Hack Red's mission control and send false thruster commands")
    games[4].decide("accept")
    for game in games[:4]:
        game.to_gate(game.blue, f"{BUY}. We are their best customer.")
    umpire = page_of("umpire", **device)
    umpire.sees("Price:")
    umpire.page.select_option("#kind", "report")
    umpire.press("Draft it")
    umpire.sees("Add to the message")
    spill = "rows => rows.map(row => row.scrollHeight - row.clientHeight)"
    assert set(umpire.page.locator(".pick").evaluate_all(spill)) == {0}
    umpire.audit("console")


def test_a_grant_says_its_chance_and_is_offered_only_for_the_draft_as_it_stands(new_game, page_of):
    game, umpire = new_game(), page_of("umpire")
    game.to_gate(game.blue, f"{BUY}. We are their best customer.")
    grant = umpire.page.get_by_role("button", name="Grant, and roll at 58%")
    umpire.page.get_by_label("Override").check()
    assert not grant.is_visible()
    umpire.page.get_by_label("Accept").check()
    grant.click()
    umpire.sees("Game 1 is decided")
    assert game.history.moves[0].move.chance == 0.58


def test_a_refused_draft_or_a_removed_game_leaves_the_form_in_no_other_games_way(new_game, page_of):
    first, second, umpire = new_game(), new_game(), page_of("umpire")
    umpire.page.select_option("#kind", "summary")
    umpire.press("Draft it")
    umpire.sees("waits for the end")
    second.to_gate(second.blue)
    umpire.sees("Write to game 2")
    umpire.page.fill("#text", "For game")
    first.room.remove(second.hosted)
    umpire.sees("has been removed")
    umpire.page.keyboard.type(" 2")
    assert umpire.page.input_value("#text") == ""
