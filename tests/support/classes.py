"""A class for tests: in this process, or as a real `serve` process with a real browser.

Run as a script, this is `ssa-wargame` with the stand-in models.
"""

import shutil
import subprocess
import sys
import threading

import httpx
import pytest

from ssa_wargame.adjudicator import Decision, Settings
from ssa_wargame.envs import Side
from ssa_wargame.exercise.classroom import Classroom, Forces, Models, Plan
from ssa_wargame.exercise.classroom.seat import Seat
from ssa_wargame.exercise.notes import Scrutiny

BUY = "Buy a tracking pass from a commercial provider"
DECOY = "Eject a dummy subsatellite toward SENTINEL-2"
PEOPLE = [{"students": ["Ada"]}, {"students": ["Ben", "Cy"]}]
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Game:
    """One game of a class in this process. Each act waits for whatever it sets going."""

    def __init__(self, room, table):
        self.room, self.table, self.history = room, table, table.history
        self.blue, self.red = (Seat(table, side) for side in Side)

    def do(self, seat, act, *arguments):
        getattr(seat, act)(seat.step, *arguments)
        self.room.settle()

    def orders(self, *texts):
        for text in texts:
            self.do(Seat(self.table, self.history.state.mover), "order", text)

    def to_gate(self, seat, text=BUY):
        self.do(seat, "say", text)
        self.do(seat, "confirm", False)

    def decide(self, kind, seconds=30, flagged=False, umpire="Kim", **fields):
        decision = Decision(kind=kind, umpire=umpire, reason="For the test", **fields)
        self.table.decide(self.table.ticket, decision, Scrutiny(seconds=seconds, flagged=flagged))
        self.room.settle()


@pytest.fixture
def open_room(tmp_path, stand_in_opens):
    rooms = []

    def open_(model=True, **forces):
        """Opening it again closes the one before, as a restart does."""
        while rooms:
            rooms.pop().close()
        models = Models(Settings(), model, announce=lambda text: None)
        rooms.append(Classroom(tmp_path / "class", Forces(**forces), models))
        return rooms[-1]

    yield open_
    for room in rooms:
        room.close()


@pytest.fixture
def room(open_room):
    return open_room()


@pytest.fixture
def new_game(request):
    def make(seats=PEOPLE, scenario="drill", room=None, **plan):
        room = room or request.getfixturevalue("room")
        (table,) = room.create(Plan(scenario=scenario, games=[seats], **plan))
        room.settle()
        return Game(room, table)

    return make


class Served:
    def __init__(self, folder, *options, stand_ins=False, port=0):
        program = [__file__] if stand_ins else ["-m", "ssa_wargame.app"]
        command = [sys.executable, *program, "serve", str(folder), "--port", str(port), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        links = (line.split()[-1] for line in self.process.stdout if "/go/" in line)
        self.instructor, self.umpire = next(links), next(links)
        self.address, self.token = self.instructor.split("/go/")
        self.port = int(self.address.rpartition(":")[2])
        self.http = httpx.Client(base_url=self.address, trust_env=False, timeout=60)
        threading.Thread(target=self.process.stdout.read, daemon=True).start()

    def create(self, games=(PEOPLE,), scenario="drill", **plan):
        plan |= {"scenario": scenario, "games": games}
        made = self.http.post(f"/api/class/{self.token}/games", json=plan).raise_for_status()
        return made.json()["games"]

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def serve(tmp_path):
    started = []

    def start(*options, **how):
        started.append(Served(tmp_path / "class", *options, **how))
        return started[-1]

    yield start
    for served in started:
        served.kill()
        served.http.close()


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.fail("The browser tests need `chromium` on the PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


if __name__ == "__main__":
    from stand_ins import StandInModel, stand_in_adjudicator

    from ssa_wargame.adjudicator import Adjudicator
    from ssa_wargame.app.cli import main

    Adjudicator.open = classmethod(
        lambda cls, scenario, settings, _: stand_in_adjudicator(scenario, StandInModel(), settings)
    )
    main()
