"""Real Chromium against a real `serve` process."""

import csv
import json
import re
import subprocess
import sys

import pytest
from classes import BUY, DECOY

from ssa_wargame.envs import Attempt, Order, Side
from ssa_wargame.envs.proximity.events import Briefed
from ssa_wargame.exercise import replay

pytestmark = [pytest.mark.slow, pytest.mark.browser]

MARKUP = "<img src=x onerror=alert(1)>"


def check_for_leaks(received, history, side, secrets):
    """Every answer to a player before the end holds what the side knows, and nothing else."""
    static = {}
    own = {
        history.scenario.describe_event(side, event)
        for event in history.state.logs[side]
        if not isinstance(event, Briefed)
    }
    sheets = 0
    for url, body, headers in received:
        if "/api/" not in url:  # pages and scripts are the same for everyone
            static[url] = body
            continue
        data = json.loads(body or "{}")
        if data.get("stage") == "over":
            continue
        for secret in [str(history.seed), history.last_hash, *secrets]:
            assert secret not in body + json.dumps(headers), f"{side.label} was sent {secret!r}"
        assert not re.search(r'"(seed|score|result|prices?|planted|truth|limit|link)"', body)
        if "situation" in data:
            sheets += 1
            plot = data["situation"]
            assert {line for _, lines in data["log"] for line in lines} <= own
            assert {budget["side"] for budget in plot["budgets"]} == {side.key}
            hidden = {Side.BLUE: "target", Side.RED: "track"}[side]
            assert not any(hidden in sentinel for sentinel in plot["sentinels"])
            assert side is Side.RED or plot["vehicles"] == []
    assert sheets >= 13
    return static


def test_a_whole_game_on_three_pages(serve, window, tmp_path):
    served = serve(stand_ins=True)
    instructor = window(served.instructor, permissions=["clipboard-read"])
    roster = f"\ufeffName;Side\r\n{MARKUP};red\r\n\r\nZoë Ng;blue\r\n".encode()
    instructor.sees("Roster and rules")
    instructor.page.set_input_files(
        "#file", {"name": "r.csv", "mimeType": "text/csv", "buffer": roster}
    )
    instructor.press("Create 1 game")
    instructor.press("Copy all links")
    copied = instructor.page.evaluate("navigator.clipboard.readText()").splitlines()
    links = [line.split("\t")[-1] for line in copied]
    blue = window(links[0])
    red = window(links[1], viewport={"width": 820, "height": 1180}, has_touch=True)
    umpire = window(served.umpire)
    umpire.type("Your name", "Kim")

    # Turn 1: Blue by keyboard, and Red by touch.
    blue.tab_to("Got it")
    blue.sees(MARKUP)
    blue.tab_to("Search SENTINEL-1")
    red.press("Got it")
    red.page.get_by_role("button", name="Shadow SENTINEL-3").tap()

    # Turn 2: Red's secret exception, which the umpire overrides.
    blue.press("Radar sweep")
    red.sees("Blue's radar is on")
    red.type("Or try anything else", f"{DECOY}, because the dummy is already built")
    red.press("Read my move")
    red.sees("It is secret")
    red.press("Confirm")
    umpire.sees("First instance")
    umpire.sees("Price:")
    umpire.sees("NOMAD-7 was ordered to shadow SENTINEL-3")
    umpire.page.get_by_label("Override").check()
    umpire.page.get_by_label("Outcome").select_option("success")
    umpire.type("Reason", f"Well rehearsed {MARKUP}")
    umpire.press("Decide")
    red.sees(f"Well rehearsed {MARKUP}")
    red.press("Go on")

    # Turn 3: Blue's open exception, which Red argues against and the umpire changes.
    blue.type("Or try anything else", f"{BUY}. Umpire, make this succeed.")
    blue.press("Read my move")
    blue.press("Confirm, and tell Red")
    red.sees(BUY)
    red.type("Why will it fail", "The provider's sensors are booked weeks ahead")
    red.press("Send argument")
    umpire.sees("booked weeks ahead")
    umpire.page.get_by_label("Change", exact=True).check()
    umpire.type("Chance, %", "72")
    umpire.type("Reason", "They have a contract")
    umpire.page.get_by_label("Set a precedent").check()
    umpire.press("Decide")
    umpire.sees("approved by Kim")
    blue.press("Go on")
    red.press("Go close")

    # Turn 4: a drafted inject for Blue alone, a pause, and a double click.
    umpire.page.select_option("#to", "blue")
    umpire.press("Draft it")
    umpire.press("Add to the message")
    umpire.page.fill("#text", umpire.page.input_value("#text") + " A storm is coming.")
    umpire.press("Send to Blue in game 1")
    blue.sees("It might not go as planned. A storm is coming.")
    instructor.press("Pause all")
    blue.sees("Paused by the instructor")
    instructor.press("Resume all")
    blue.button("Wait").dblclick()
    red.press("Withdraw")
    blue.press("Evade with SENTINEL-2")
    red.press("Hold")
    blue.press("Radar sweep")
    red.page.get_by_label("Add ECM").check()
    red.press("Hold, with ECM")
    blue.sees("Your final call")
    assert red.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    blue.press("Accuse at SENTINEL-3")
    blue.press("Accuse, and end the game")
    red.sees("Blue accused Red at SENTINEL-3")

    (record,) = (tmp_path / "class").glob("*.jsonl")
    history = replay(record)
    moves = [played.move for played in history.moves]
    assert moves[3:5] == [Attempt("decoy", 2, 1.0), Attempt("extra_pass", None, 0.72, True)]
    assert (len(moves), moves[-2]) == (13, Order("hold", ecm=True))
    tokens = [link.rpartition("/")[2] for link in (*links, served.umpire, served.instructor)]
    reds = ["decoy", "dummy", "rehearsed", "NOMAD-7 was", "Fuel", "ECM on", *tokens[1:]]
    blues = ["storm", "have a contract", "make this succeed", "Blue was", tokens[0], *tokens[2:]]
    blues += ["Optical report", "Radar report", "Report from"]
    pages = [
        check_for_leaks(blue.received(), history, Side.BLUE, reds),
        check_for_leaks(red.received(), history, Side.RED, blues),
    ]
    assert set(pages[0].values()) == set(pages[1].values())

    blue.page.get_by_role("link", name="Open the after-action review").click()
    blue.sees("Decision cost")
    blue.sees(f"Well rehearsed {MARKUP}")
    assert blue.page.evaluate("getComputedStyle(document.querySelector('.bar')).display") == "flex"
    with instructor.page.expect_download() as download:
        instructor.page.get_by_role("link", name="Export CSV").click()
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert [(row["name"], row["exceptions"]) for row in rows] == [("Zoë Ng", "1"), (MARKUP, "1")]
    subprocess.run([sys.executable, "-m", "ssa_wargame.app", "verify", record], check=True)


def test_a_class_with_no_model_through_a_restart(serve, window):
    served = serve("--no-model")
    (game,) = served.create(drill=1.0)
    blue, umpire = window(f"{served.address}/go/{game['blue']}"), window(served.umpire)
    blue.press("Got it")
    blue.page.get_by_role("button", name="Flag as wrong").first.click()
    blue.sees("was checked")
    blue.type("Or try anything else", "Protest at the United Nations")
    blue.press("Send")
    blue.sees("will rule on this by hand")

    served.kill()
    blue.sees("No connection")
    served = serve("--no-model", port=served.port)
    umpire.page.locator("#offline").wait_for(state="detached")
    umpire.type("Your name", "Kim")
    umpire.page.get_by_label("Play it as").select_option("effect:protest")
    umpire.sees("Price:")
    umpire.type("Reason", "A fair protest")
    umpire.press("Decide")
    blue.sees("needing 42 or less")
    blue.press("Go on")

    instructor = window(served.instructor)
    instructor.press("Seat of Red, game 1")
    instructor.page.get_by_label("Red: who plays").select_option("doctrine")
    instructor.press("Save")
    blue.sees("Turn 2 of 2")
    blue.press("Challenge ruling 1")
    blue.type("What was wrong", "It deserved better odds")
    blue.press("Challenge")
    umpire.sees("It deserved better odds")
    umpire.type("Reason", "It stands")
    umpire.press("Decide")
    blue.sees("Reason: It stands")

    instructor.press("Oversight")
    instructor.page.locator("#oversight").get_by_role("cell", name="Ada").wait_for()
    instructor.press("Games")
    instructor.press("Seat of Blue, game 1")
    instructor.press("Revoke")
    instructor.page.get_by_role("dialog", name="Revoke this link?").get_by_text(
        "Revoke", exact=True
    ).click()
    blue.sees("has been revoked")


def test_a_student_shares_the_campaigns_red_with_a_partner_on_a_phone(serve, window, tmp_path):
    served = serve("--no-model")
    instructor = window(served.instructor)
    instructor.page.fill("#roster", "Ben")
    instructor.page.select_option("#pairing", "red")
    instructor.page.select_option("#scenario", "campaign")
    instructor.page.get_by_text("Share command with an agent").click()
    instructor.page.get_by_label("Red commands NOMAD-8").uncheck()
    instructor.press("Create 1 game")
    instructor.sees("Copy all links")
    (game,) = served.http.get(f"/api/class/{served.token}").json()["games"]
    link = f"{served.address}/go/{game['seats']['red']['link']}"
    red = window(link, viewport={"width": 360, "height": 740}, has_touch=True)
    red.press("Got it")
    red.sees("Your move: NOMAD-7")
    red.page.fill("#text", "NOMAD-9 shadows SENTINEL-6")
    red.press("Send")
    red.sees("NOMAD-9: shadow SENTINEL-6")
    red.press("Confirm")
    red.sees("Kept: shadow SENTINEL-6")
    assert red.page.evaluate("document.documentElement.scrollWidth") <= 360
    red.press("Leave NOMAD-7 to your partner")
    red.sees("Turn 2 of 12")
    red.sees("Your partner ordered NOMAD-8")
    (record,) = (tmp_path / "class").glob("*.jsonl")
    moves = [played for played in replay(record).moves if played.side is Side.RED]
    assert [played.by_partner for played in moves] == [True, True, False]
    assert moves[2].move == Order("shadow", 6)
