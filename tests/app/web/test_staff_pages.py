import pytest
from browsers import PHONE

from ssa_wargame.exercise.classroom.games.seat import Seat
from ssa_wargame.exercise.staff.framework import titled

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_a_commander_asks_flags_passes_a_stop_and_reads_the_review(new_game, page_of):
    seats = [{"students": ["Ada"]}, {"agent": "doctrine"}]
    game = new_game(seats, "capstone", staff="headquarters", drill=1.0)
    ada = page_of(game.blue)
    ada.sees("It might not go as planned.")
    ada.audit("staff-brief")
    page_of(game.blue, **PHONE).audit("staff-brief")

    ada.page.get_by_label("The role to ask").select_option("logistics")
    ada.type("Your question", "How many <b>turns</b> are left?")
    ada.press("Ask")
    ada.sees("How many ‹b›turns‹/b› are left?")
    ada.sees("Turns left after this one: 5.")
    plant = game.history.conference.plant
    ada.press(f"Flag as wrong: from {titled(plant.sender)} to {titled(plant.receiver)}")
    ada.sees("It was wrong, so the brief is redone.")
    ada.press("Order: Wait")

    ada.sees("Turn 2 of 6")
    ada.press("Accuse at SENTINEL-1")
    ada.press("Accuse, and end the game")
    ada.sees("Legal says STOP")
    assert ada.in_view("#notice")
    ada.audit("staff-stop")
    ada.press("Pass the STOP…")
    ada.type("Your reason", "A hunch")
    ada.audit("staff-override")
    ada.press("Pass it")
    ada.page.get_by_text("Open the after-action review").click()
    ada.sees("The commander passed the STOP: “A hunch”")
    ada.sees("The commander caught it.")
    ada.page.get_by_text("The brief", exact=True).first.click()
    ada.audit("staff-review")


def test_an_instructor_seats_a_student_in_a_role_under_an_agent(room, page_of):
    instructor = page_of("instructor")
    instructor.page.fill("#roster", "Di")
    instructor.page.select_option("#scenario", "vanguard")
    instructor.page.select_option("#agent", "doctrine")
    instructor.page.select_option("#staff", "headquarters")
    instructor.page.select_option("#role", "intelligence")
    instructor.audit("staff-new")
    instructor.press("Create 1 game")
    instructor.sees("Intelligence: Di")
    instructor.audit("staff-class")
    (game,) = room.games.values()
    di = page_of(Seat(game, game.history.sides[0], "intelligence"))
    di.sees("Your report: Intelligence")
    room.settle()
    di.page.get_by_label("Your worksheet").get_by_role("checkbox").first.check()
    di.type("Your statement 1", "There are 40 drones coming")
    di.page.get_by_label("The label of statement 1").select_option("computed")
    di.audit("staff-report")
    made = len(game.history.moves)
    with di.page.expect_response(lambda answer: answer.request.method == "POST"):
        di.press("Send report")
    room.settle()
    said = game.history.moves[made].conference.brief.assessment("intelligence").statements
    assert [each.label for each in said] == ["computed", "assumption"]


def test_a_party_drafts_a_course_and_meets_a_stop(new_game, page_of):
    seats = [{"students": ["Ada"]}, *[{"agent": "doctrine"}] * 3]
    ada = page_of(new_game(seats, "fishery", staff="cabinet").blue)
    ada.page.get_by_label("Write: Attack").first.click()
    assert ada.page.input_value("#text").startswith("We attack")
    ada.audit("staff-matrix")
    ada.type("Say what you do", "Island Patrol attacks the Coastal Squadron")
    ada.press("Read my move")
    ada.press("Confirm")
    ada.sees("Counsel says STOP")
    ada.press("Pass the STOP…")
    ada.type("Your reason", "They fired first")
    ada.press("Pass it")
    ada.press("Confirm")
    ada.sees("umpire")
