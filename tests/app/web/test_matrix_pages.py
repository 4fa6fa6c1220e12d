import pytest
from browsers import PHONE

from ssa_wargame.exercise.classroom import Plan
from ssa_wargame.exercise.classroom.games.seat import Seat

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_two_parties_argue_and_an_umpire_changes_the_action(room, page_of):
    seats = [{"students": ["Ada"]}, {"students": ["Ben"]}, *[{"agent": "doctrine"}] * 2]
    (game,) = room.create(Plan(scenario="fishery", games=[seats]))
    skerra, morvane = (Seat(game, side) for side in game.history.sides[:2])
    ada, ben, umpire = page_of(skerra), page_of(morvane, **PHONE), page_of("umpire")

    ada.type("Only that party", "Shall we <b>talk</b>?")
    ada.press("Send message")
    ben.sees("Shall we <b>talk</b>?")
    ada.type("Say what you do", "We ask the Sea Court so that fishing is paused, tension +1")
    ada.audit("matrix-move")
    ada.press("Read my move")
    ada.sees("Is this what you meant?")
    ada.audit("matrix-confirm")
    ada.press("Confirm")
    ben.type("Your reasons", "The Sea Court can order a pause in fishing")
    ben.audit("matrix-argue")
    ben.press("Argue for")

    umpire.sees("For (Morvane)")
    umpire.page.get_by_label("Override").check()
    umpire.page.get_by_label("Outcome").select_option("success")
    umpire.type("Move herring stock by", "5")
    umpire.type("The result, which becomes a fact", "the court hears the case")
    umpire.type("Reason", "A pause comes later")
    umpire.audit("matrix-console")
    umpire.press("Decide")
    ada.press("Go on")

    ben.type("Say what you do", "Coastal Squadron attacks the Island Patrol")
    ben.page.get_by_label("In secret").check()
    ben.press("Read my move")
    ben.sees("It is secret")
    ben.press("Confirm")
    umpire.sees("holds the field")
    umpire.type("Reason", "Fair")
    umpire.press("Decide")
    ben.press("Go on")
    ada.sees('Now so: "The court hears the case"')
    assert game.history.state.position.board.tracks == (40, 6)  # the inject took 5 back

    for turn in range(2, 5):
        for window in (ada, ben):
            window.sees(f"Turn {turn} of 4")
            window.press("Pass")
    ada.page.get_by_text("Open the after-action review").click()
    ada.sees("Aims, and what happened")
    ada.audit("matrix-review")
    page_of("instructor").audit("matrix-class")
