"""A class for another game, for three sides, and for a scenario with names of its own."""

import re
from pathlib import Path

import pytest
from browsers import LAPTOP, PHONE
from classes import BUY

from ssa_wargame.envs.core import InputError, load_scenario
from ssa_wargame.exercise.classroom import Plan
from ssa_wargame.exercise.classroom.pages.seat import seat_data
from ssa_wargame.exercise.staging import presentation_of

EXAMPLES = Path(__file__).parents[3] / "examples"
OWN_GAME = ("--scenario", str(EXAMPLES / "own_game.yaml"))
PROXIMITY = r"SENTINEL|NOMAD|\b(ECM|ISR|[Rr]adar)\b"
STANDARD_NAMES = r"SENTINEL|\b(Blue|Red)\b(?! team)"  # a staff's red team is no side
LONGEST = "Meridian Deep Ocean Weather Observer 12B"
RENAMED = f"""
extends: capstone
name: harbour
blue:
  name: Harbour Watch
  briefing: Keep the <b>lights</b> on.
  sentinels:
    - {{name: HARBOURMOW-WW1, blind_turns: [3]}}
    - {{name: Harbourlight 2, owner: Aster Telecom, value: 2, blind_turns: [1, 2]}}
    - {{name: {LONGEST}, owner: the weather service, blind_turns: [1, 2, 5]}}
red:
  name: Northern Directorate
  briefing: Photograph the antenna.
"""
# All the words on a page: in folds, in lists that are shut, and for a screen reader.
WORDS = """() => [document.title, document.body.textContent,
    ...[...document.querySelectorAll("*")].flatMap((each) =>
        ["aria-label", "title", "placeholder", "alt"].map((name) => each.getAttribute(name) ?? ""))
].join("\\n")"""
# The orbit picture's lines of text that leave it, or that lie over another.
MISPLACED = """() => {
    const frame = document.querySelector(".orbit").getBoundingClientRect();
    const boxes = [...document.querySelectorAll(".orbit text")]
        .map((text) => [text.textContent, text.getBoundingClientRect()]);
    const meet = (a, b) => a.left < b.right && b.left < a.right
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > a.height / 3;
    return boxes.filter(([, box]) => box.left < frame.left || box.right > frame.right
        || box.top < frame.top || box.bottom > frame.bottom
        || boxes.some(([, other]) => other !== box && meet(box, other))).map(([text]) => text);
}"""


def audit(window, name, unwanted):
    window.audit(name)
    assert re.findall(rf".{{0,40}}(?:{unwanted}).{{0,40}}", window.page.evaluate(WORDS)) == [], name


def seat_class(served, window, roster, unwanted, name):
    """The instructor makes one game, with planted errors. Gives that page, and each seat's link."""
    instructor = window(served.instructor, **LAPTOP)
    instructor.page.fill("#roster", roster)
    instructor.page.get_by_label("Drill in scepticism").select_option("0.5")
    instructor.button("Create 1 game").wait_for()
    assert not re.search(unwanted, instructor.page.inner_text("#plan"))
    assert not re.search(unwanted, instructor.page.inner_text("#pairing"))
    instructor.audit(f"{name}-new")
    instructor.press("Create 1 game")
    instructor.sees("Turn 1 of")
    (game,) = served.http.get(f"/api/class/{served.token}").json()["games"]
    return instructor, [f"{served.address}/go/{seat['link']}" for seat in game["seats"].values()]


def rule_on(mover, umpire, text, name, unwanted):
    mover.page.fill("#text", text)
    mover.press("Read my move")
    mover.sees("Is this what you meant?")
    audit(mover, f"{name}-confirm", unwanted)
    mover.press("Confirm")
    umpire.sees("Base rate")
    umpire.sees(re.compile("Price: |No price: "))
    umpire.type("Your name", "Kim")
    umpire.page.get_by_label("Override").check()
    umpire.page.get_by_label("Outcome").select_option("success")
    umpire.type("Reason", "It is plausible")
    audit(umpire, f"{name}-console", unwanted)
    umpire.press("Decide")
    mover.sees("No roll. Success")
    mover.press("Go on")


@pytest.mark.slow
@pytest.mark.browser
def test_the_example_game_from_its_roster_to_its_review(serve, window):
    served = serve(*OWN_GAME, stand_ins=True, plugin=EXAMPLES / "own_game.py")
    unwanted = f"{PROXIMITY}|{STANDARD_NAMES}"
    roster = "Name,Side\nBen Li,smugglers\nAda Ng,Customs"
    instructor, links = seat_class(served, window, roster, unwanted, "example")
    customs, smugglers, umpire = (window(link, **LAPTOP) for link in (*links, served.umpire))
    customs.sees("A load scores 1 at Gull Bay")
    audit(customs, "example-primer", unwanted)
    for player in (customs, smugglers):
        player.press("Got it")
    customs.sees("You have fuel for two patrols")
    assert customs.in_view("img.picture")
    assert customs.page.locator("img.picture").evaluate("image => image.naturalWidth") > 0
    audit(customs, "example-seat", unwanted)
    audit(window(links[0], **PHONE), "example-seat", unwanted)

    text = (
        "Borrow diesel from the lifeboat station, because the lifeboat station keeps spare diesel"
    )
    rule_on(customs, umpire, text, "example", unwanted)
    customs.sees("Fuel: 4.")
    smugglers.press("Land a load at Old Pier")
    customs.sees("Tracks at Old Pier at dawn.")
    customs.press("Patrol off Gull Bay")
    smugglers.page.fill("#text", "land seal")
    smugglers.press("Read my move")
    smugglers.press("Confirm")
    customs.sees("Turn 3 of 3")
    assert "two loads" not in str(customs.received())
    customs.press("Stay in harbour")
    smugglers.sees("You have no loads left.")
    smugglers.press("Stay in harbour")
    customs.sees("Final score: Customs -5.00, Smugglers +5.00")
    instructor.sees("Smugglers +5.00")
    instructor.audit("example-instructor")
    assert not any(
        "proximity" in url for each in (customs, umpire, instructor) for url in each.urls
    )

    customs.page.get_by_role("link", name="Open the after-action review").click()
    for shown in ("Decision cost", "best guess", "You have two loads", "It is plausible"):
        customs.sees(shown)
    audit(customs, "example-review", unwanted)
    grades = served.http.get(f"/api/class/{served.token}/results.csv").text
    assert "three-nights,Ada Ng,blue,,Ben Li,yes,-5.000" in grades


@pytest.mark.slow
@pytest.mark.browser
def test_every_page_goes_by_a_scenarios_own_names(serve, window, tmp_path):
    (scenario := tmp_path / "harbour.yaml").write_text(RENAMED, encoding="utf-8")
    served = serve("--scenario", str(scenario), stand_ins=True)
    instructor, links = seat_class(served, window, "Ada Ng\nBen Li", STANDARD_NAMES, "renamed")
    watch, north, umpire = (window(link, **LAPTOP) for link in (*links, served.umpire))
    for player in (watch, north):
        player.sees("within 500 m")
        player.page.get_by_text("The whole rule book").click()
        player.sees("A fictional, unclassified exercise")
        audit(player, "renamed-primer", STANDARD_NAMES)
        player.press("Got it")
    watch.sees("Keep the <b>lights</b> on.")
    watch.press("Search HARBOURMOW-WW1")
    north.press(f"Shadow {LONGEST}")
    rule_on(watch, umpire, BUY, "renamed", STANDARD_NAMES)
    north.sees("Turn 2 of 6")
    north.sees("Your move")
    phone = window(links[1], **PHONE)
    phone.press("Got it")
    for name, each in {"watch": watch, "north": north, "phone": phone, "umpire": umpire}.items():
        each.sees("Harbourlight 2 belongs to Aster Telecom, and counts 2 times")
        audit(each, f"renamed-{name}", STANDARD_NAMES)
        assert each.page.evaluate(MISPLACED) == [], name
    assert "Photograph" not in str(watch.received()) and "lights</b>" not in str(north.received())
    assert not re.search(STANDARD_NAMES, instructor.page.inner_text("#games"))

    north.press("Go close")
    watch.press(f"Accuse at {LONGEST}")
    watch.press("Accuse, and end the game")
    watch.pass_any_stop()
    north.sees(f"Harbour Watch accused Northern Directorate at {LONGEST}")
    north.page.get_by_role("link", name="Open the after-action review").click()
    for shown in ("Keep the <b>lights</b> on.", "Photograph the antenna.", "Aster Telecom"):
        north.sees(shown)
    north.page.get_by_text("Decision cost").first.wait_for(timeout=300_000)
    audit(north, "renamed-review", STANDARD_NAMES)


def test_a_brief_goes_by_a_scenarios_own_names(open_room, new_game, tmp_path):
    (scenario := tmp_path / "harbour.yaml").write_text(RENAMED, encoding="utf-8")
    game = new_game(scenario="harbour", room=open_room(scenarios=[str(scenario)]), drill=1.0)
    told = []
    for order in ("wait", "hold"):
        told.append(str(seat_data((game.blue, game.red)[game.history.state.mover])["brief"]))
        game.orders(order)
    assert not re.search(STANDARD_NAMES, " ".join(told))
    assert "Northern Directorate's target is" in told[0]


def test_the_primer_gives_the_scenarios_own_range():
    scenario = load_scenario("campaign").changed(geometry={"close_km": 20})
    text = str(presentation_of(scenario).primer(scenario.sides[0]))
    assert "within 20 km" in text and "500 m" not in text


def test_a_plan_needs_a_seat_for_each_side(room):
    with pytest.raises(InputError, match="has 2 seats: Blue and Red"):
        room.create(Plan(scenario="drill", games=[[{"agent": "random"}] * 3]))


def test_a_manner_or_a_side_that_the_game_lacks_is_refused(http, room, new_game):
    game, staff = new_game(), room.links.staff("instructor")
    last, said = game.history.last_hash, {"act": "say", "step": game.blue.step, "text": "wait"}
    message = {"kind": "inject", "to": "green", "text": "A storm", "umpire": "Kim"}
    for path, body in [
        (f"seat/{room.link(game.hosted, game.blue.side)}", said | {"manner": "loudly"}),
        (f"console/{staff}/games/{game.hosted.id}/message", message),
        (f"class/{staff}/games/{game.hosted.id}/green/revoke", {}),
    ]:
        assert http.post(f"/api/{path}", json=body).status_code == 422
    assert game.history.last_hash == last


@pytest.mark.slow
@pytest.mark.browser
def test_three_sides_are_seated_by_hand_and_a_picture_runs_no_script(serve, window):
    served = serve(
        "--scenario", "auction", "--no-model", plugin=Path(__file__).parent / "auction.py"
    )
    instructor = window(served.instructor, **LAPTOP)
    instructor.page.fill("#roster", "Ada Ng\nBen Li")
    instructor.sees("A roster pairs two sides, and this scenario has 3")
    instructor.page.fill("#roster", "")
    instructor.sees("Type or paste a roster")
    instructor.press("Add a game")
    instructor.type("North: names", "Ada")
    instructor.page.get_by_label("South: who plays").select_option("random")
    instructor.page.get_by_label("West: who plays").select_option("")
    instructor.type("West: names", "Cy")
    instructor.page.get_by_label("Drill in scepticism").select_option("1")
    instructor.press("Create 1 game")
    instructor.sees("North to move")
    instructor.audit("three-instructor")
    (game,) = served.http.get(f"/api/class/{served.token}").json()["games"]
    revoke = f"/api/class/{served.token}/games/{game['id']}/west/revoke"
    served.http.post(revoke, json={}).raise_for_status()
    assert served.http.get(f"/go/{game['seats']['west']['link']}").status_code == 404
    (game,) = served.http.get(f"/api/class/{served.token}").json()["games"]

    north, west = (
        window(f"{served.address}/go/{game['seats'][s]['link']}") for s in ("north", "west")
    )
    umpire = window(served.umpire)
    umpire.type("Your name", "Kim")
    umpire.page.fill("#text", "The hall is full")
    umpire.press("Send to all sides in game 1")
    for player in (north, west):
        player.press("Got it")
        player.sees("The hall is full")
    west.sees("Waiting for the other sides")
    north.audit("three-seat")
    umpire.audit("three-console")
    north.press("Bid")
    west.press("Pass")
    west.sees("Final score: North +1.00")
    assert west.page.evaluate("window.ran") is None
    west.page.get_by_role("link", name="Open the after-action review").click()
    west.sees("The solver is for two sides")
    west.audit("three-review")
    grades = served.http.get(f"/api/class/{served.token}/results.csv").text
    assert "auction,Cy,west,,Ada; random,yes,0.000" in grades


@pytest.mark.slow
@pytest.mark.browser
def test_the_inspectors_pages_go_by_its_own_names(new_game, page_of):
    game = new_game(scenario="inspector", drill=0.5)
    for name, each in {"first": game.blue, "second": game.red, "umpire": "umpire"}.items():
        page = page_of(each)
        page.sees("At stake")
        audit(page, f"inspector-{name}", STANDARD_NAMES)
        assert page.page.evaluate(MISPLACED) == [], name
    shows = presentation_of(game.history.scenario)
    for name in ("timeline", "hill"):
        assert not re.search(STANDARD_NAMES, shows.diagram(name, 1))
