"""The instructor's page, in Chromium."""

import csv
import io
import threading

import pytest
from browsers import LAPTOP, PHONE
from classes import PEOPLE

from ssa_wargame.app.web.addresses import Address
from ssa_wargame.envs import Side
from ssa_wargame.exercise.classroom.students.grades import grades_csv

pytestmark = [pytest.mark.slow, pytest.mark.browser]


def copied(instructor):
    instructor.sees("copied.")
    text = instructor.page.evaluate("navigator.clipboard.readText()")
    return [line.split("\t") for line in text.splitlines()]


def test_every_click_counts_in_a_busy_class(new_game, page_of):
    games, stop = [new_game(scenario="capstone") for _ in range(6)], threading.Event()
    instructor = page_of("instructor")

    def churn():
        while not stop.wait(0.02):
            for game in games[1:]:
                game.hosted.arrange(deadline=None if game.hosted.arrangement.deadline else 60)

    threading.Thread(target=churn, daemon=True).start()
    try:
        for label, paused in [
            ("Pause all", True),
            ("Resume all", False),
            ("Pause, game 1", True),
            ("Resume, game 1", False),
        ] * 10:
            instructor.button(label).click(delay=120)
            instructor.page.locator("#games tbody tr").first.get_by_text(
                "Paused" if paused else "to move"
            ).wait_for()
            assert games[0].hosted.arrangement.stopped is paused
    finally:
        stop.set()


def test_one_setting_for_all_leaves_each_games_others(new_game, page_of):
    games = [new_game(deadline=60), new_game(deadline=300, drill=0.5)]
    games[1].hosted.open()
    instructor = page_of("instructor")
    instructor.sees("The clock is not running in 2 games")
    instructor.press("Deadline and drill…")
    instructor.page.get_by_role("dialog").get_by_label("Drill in scepticism").select_option("0.2")
    instructor.press("Save")
    instructor.press("Start the clock")
    instructor.sees("300 s a move")
    settings = [(game.hosted.arrangement.deadline, game.hosted.arrangement.drill) for game in games]
    assert settings == [(60, 0.2), (300, 0.2)]


def test_edits_to_the_preview_outlast_another_agent_and_a_longer_roster(room, page_of):
    instructor = page_of("instructor")
    instructor.page.fill("#roster", "name,id\nSam,1\nSam,2\nCy,3")
    instructor.page.select_option("#scenario", "drill")
    instructor.page.get_by_label("Blue: names").first.fill("Sam <1>; Di")
    instructor.page.select_option("#agent", "random")
    instructor.page.select_option("#pairing", "pairs")
    instructor.page.fill("#roster", "name,id\nSam,1\nSam,2\nCy,3\n")
    instructor.press("Create 2 games")
    instructor.sees("Sam <1>, Di")
    first, second = room.games.values()
    assert first.arrangement.students == (("Sam", "Di"), ("Sam",))
    assert second.history.seats[Side.RED] == "random"


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_instructor_sees_and_changes_how_a_roster_is_read(room, page_of, faults, device):
    instructor = page_of("instructor", **device)
    page, text = instructor.page, (faults / "rosters" / "canvas-gradebook.csv").read_text("utf-8")
    saved = {"name": "r.txt", "mimeType": "text/plain", "buffer": text.encode("utf-16")}
    page.set_input_files("#file", saved)
    instructor.sees("2 students read. 3 rows left out")
    assert page.locator("#roster-id option:checked").inner_text() == "SIS User ID (s11)"
    instructor.audit("roster")
    page.select_option("#roster-id", label="ID (11)")
    page.get_by_label("Seat line 6").click()
    instructor.sees("3 students read. 2 rows left out")
    page.select_option("#roster-name", label="none")
    instructor.sees("Choose the one with the names.")
    assert page.is_disabled("#create")
    page.select_option("#roster-name", "0")
    instructor.press("Create 2 games")
    instructor.sees("2 games created")
    seats = [hosted.arrangement.students for hosted in room.games.values()]
    assert seats == [(("FamilyA, GivenA",), ("FamilyB, GivenB",)), (("Student, Test",), ())]
    assert '"id": "99"' in (room.folder / "students.json").read_text(encoding="utf-8")


def test_students_of_one_name_are_told_apart(room, page_of, faults):
    instructor = page_of("instructor")
    instructor.page.set_input_files("#file", faults / "rosters" / "same-name.csv")
    instructor.press("Create 1 game")
    instructor.press("Copy all links")
    wanted = [["Family, Given", "11"], ["Family, Given", "12"]]
    assert [row[:2] for row in copied(instructor)] == wanted
    exported = grades_csv([(t.exercise.history, None) for t in room.games.values()], room.register)
    grades = csv.DictReader(io.StringIO(exported.decode("utf-8-sig")))
    assert [[row["name"], row["student_id"]] for row in grades] == wanted


def test_a_fault_is_told_in_the_instructors_words(room, page_of):
    instructor = page_of("instructor")
    instructor.press("Add a game")
    instructor.type("Blue: names", "; ".join(f"Student {n}" for n in range(31)))
    instructor.press("Create 1 game")
    instructor.sees("Game 1, Blue: the list of students may have 30 entries at most.")


def test_all_links_include_finished_games_with_ids_at_the_chosen_address(
    room, new_game, serve_room, window
):
    new_game([{"students": ["Sam <1, sam@example.edu>"]}, {"students": ["=Sam <2>"]}]).orders(
        "wait", "hold", "accuse 1"
    )
    new_game([PEOPLE[0], {"agent": "random"}])
    more = [Address("http://10.8.0.2:8642", "tun0"), Address("http://192.168.1.20:8642", "wlan0")]
    link = f"{serve_room(room, more)}/go/{room.links.staff('instructor')}"
    instructor = window(link, permissions=["clipboard-read"])
    instructor.press("Copy all links")
    instructor.page.get_by_text("http://192.168.1.20:8642").click()
    rows = copied(instructor)
    assert [row[:-1] for row in rows] == [
        ["Sam", "1", "sam@example.edu", "Game 1", "Blue"],
        ["'=Sam", "2", "", "Game 1", "Red"],
        ["Ada", "", "", "Game 2", "Blue"],
    ]
    assert all(row[-1].startswith("http://192.168.1.20:8642/go/") for row in rows)


def test_covering_restarting_and_removing_a_game(new_game, page_of):
    game = new_game([PEOPLE[0], {"agent": "random"}], "capstone")
    instructor, blue = page_of("instructor"), page_of(game.blue)
    instructor.press("Seat of Blue, game 1")
    instructor.sees("the game moves only when you press Play a turn")
    instructor.page.get_by_label("Blue: who plays").select_option("doctrine")
    instructor.press("Save")
    instructor.press("Play a turn, game 1")
    blue.sees("Turn 2 of 6")
    for verb, then in [("Restart", "Turn 1 of 6"), ("Remove", "its game is removed")]:
        instructor.press("Settings, game 1")
        instructor.press(f"{verb}…")
        instructor.press(verb)
        blue.sees(then)
    instructor.sees("No games yet")


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_each_tab_fits(new_game, page_of, device):
    games = [new_game(drill=1.0, deadline=60) for _ in range(3)]
    games[0].to_gate(games[0].blue)
    games[0].decide("accept")
    games[1].orders("wait", "hold", "accuse 1")
    instructor = page_of("instructor", **device)
    instructor.press("New games")
    instructor.page.fill("#roster", "name,email\nZoë Ng,zoe.ng@example.edu\nBen Li,\nCy Ko,")
    instructor.sees("Create 2 games")
    for tab in ("New games", "Oversight", "Staff links", "Games"):
        instructor.press(tab)
        instructor.audit(tab.lower().replace(" ", "-"))
        if tab == "Oversight":
            narrowest = "cells => Math.min(...cells.map(cell => cell.offsetWidth))"
            wide = instructor.page.locator("#oversight td").evaluate_all(narrowest)
            assert wide > (300 if device is PHONE else 50)
    instructor.press("Seat of Blue, game 1")
    instructor.audit("seat-dialog")
