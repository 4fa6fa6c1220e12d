import pytest
from browsers import PHONE

from ssa_wargame.exercise.classroom import Plan
from ssa_wargame.exercise.classroom.games.seat import Seat

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_an_operator_modifies_and_approves_proposals_against_a_raider(room, page_of):
    seats = [{"students": ["Ada"]}, {"students": ["Ben"]}]
    (game,) = room.create(Plan(scenario="vanguard", games=[seats]))
    blue, red = (Seat(game, side) for side in game.history.sides)
    ada, ben = page_of(blue), page_of(red, **PHONE)

    ben.audit("drone-red")
    ben.page.locator('[data-order="attacker north"]').click()
    ben.sees("You: launch an attacker from the north")
    ben.page.locator('[data-order="decoy east"]').click()
    ada.sees("Your move: Track 1")
    ada.audit("drone-proposal")
    ada.press("Approve")
    ada.sees("Your move: Track 2")
    ada.press("Withhold")
    ben.sees("Turn 2 of 6")

    game.reseat(red.side, "doctrine-cfr")
    room.settle()
    ada.sees("Turn 2 of 6")
    page_of(blue, **PHONE).audit("drone-phone")
    page_of("umpire").audit("drone-console")
    while not game.history.finished:
        blue.order(blue.step, game.history.recommended.order)
        room.settle()
    ada.page.get_by_text("Open the after-action review").click()
    ada.sees("Approved: the proposal was")
    ada.audit("drone-review")
    page_of("instructor").audit("drone-class")
