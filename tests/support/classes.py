"""A class for tests: in this process, or as a real `serve` process.

Run as a script, this is `ssa-wargame` with the stand-in models.
"""

import subprocess
import sys
import threading

import httpx
import pytest
import uvicorn

from ssa_wargame.adjudicator import Decision, Settings
from ssa_wargame.app.web.listening import listen
from ssa_wargame.app.web.site import site
from ssa_wargame.exercise.classroom import Classroom, Forces, Models, Plan
from ssa_wargame.exercise.classroom.games import clock, decisions
from ssa_wargame.exercise.classroom.games.seat import Seat
from ssa_wargame.exercise.record.notes import Scrutiny

BUY = "Buy a tracking pass from a commercial provider"
DECOY = "Eject a dummy subsatellite toward SENTINEL-2"
PEOPLE = [{"students": ["Ada"]}, {"students": ["Ben", "Cy"]}]


class Game:
    """One game of a class in this process. Each act waits for whatever it sets going."""

    def __init__(self, room, hosted):
        self.room, self.hosted, self.history = room, hosted, hosted.history
        self.blue, self.red = (Seat(hosted, side) for side in hosted.history.sides[:2])

    def reopened(self, room):
        room.settle()
        return Game(room, room.game(self.hosted.id))

    def start_clock(self):
        self.hosted.open()
        self.hosted.run_clock(True)

    def do(self, seat, act, *arguments):
        getattr(seat, act)(seat.step, *arguments)
        self.room.settle()

    def orders(self, *texts):
        for text in texts:
            self.do(Seat(self.hosted, self.history.state.mover), "order", text)

    def to_gate(self, seat, text=BUY):
        self.do(seat, "say", text)
        self.do(seat, "confirm", False)

    def decide(self, kind, seconds=30, flagged=False, umpire="Kim", go_on=True, **fields):
        """With `go_on`, the mover then leaves any roll unchallenged."""
        decision = Decision(kind=kind, umpire=umpire, reason="For the test", **fields)
        scrutiny = Scrutiny(seconds=seconds, flagged=flagged)
        told = decisions.decide(self.hosted, self.hosted.ticket, decision, scrutiny)
        self.room.settle()
        if go_on and self.history.held:
            self.do(Seat(self.hosted, self.history.held.side), "go_on")
        return " ".join(told)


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
        (hosted,) = room.create(Plan(scenario=scenario, games=[seats], **plan))
        room.settle()
        return Game(room, hosted)

    return make


@pytest.fixture
def skip_time(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(clock, "time", type("Time", (), {"monotonic": lambda: now[0]}))

    def skip(game, seconds):
        now[0] += seconds
        for hosted in game.room.games.values():
            hosted.enforce_deadline()
        game.room.settle()

    return skip


@pytest.fixture
def serve_room():
    """Puts a class of this process on a port, and gives the address."""
    servers = []

    def start(room, more=(), public_url=""):
        bound, (address,) = listen(0, lan=False)
        app = site(room, [address, *more], public_url)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
        threading.Thread(target=server.run, args=([bound],), daemon=True).start()
        servers.append(server)
        return address.url

    yield start
    for server in servers:
        server.should_exit = True


@pytest.fixture
def http(room, serve_room):
    with httpx.Client(base_url=serve_room(room), trust_env=False, timeout=30) as client:
        yield client


class Served:
    def __init__(self, folder, *options, stand_ins=False, port=0, plugin=None):
        program = [__file__] if stand_ins else ["-m", "ssa_wargame.app"]
        program += ["--plugin", str(plugin)] if plugin else []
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


if __name__ == "__main__":
    from stand_ins import StandInModel, stand_in_adjudicator

    from ssa_wargame.adjudicator import Adjudicator
    from ssa_wargame.app.cli import main

    Adjudicator.open = classmethod(
        lambda cls, scenario, settings, _: stand_in_adjudicator(scenario, StandInModel(), settings)
    )
    main()
