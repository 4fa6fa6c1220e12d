"""A class under load: a real `serve` process, and a connection for each page that would be open."""

import gc
import json
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Semaphore, Thread
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from ssa_wargame.adjudicator import load_settings
from ssa_wargame.app.terminal.consoles import errors
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.core import InputError

from ..options import Json
from ..timing import timed

TALKERS = 3  # further games, whose moves in English keep the model's queue full
WORDS = "Buy a tracking pass from a commercial provider, because we hold a contract with them."
MOVES_A_GAME = 13


class Load(NamedTuple):
    games: int
    connections: int
    orders: int
    failed: int
    median_ms: float
    p95_ms: float
    p99_ms: float
    model_busy: float  # the share of the time
    rulings: int


class Page:
    """One page's connection to the server."""

    def __init__(self, port: int, path: str) -> None:
        self._connection, self._path = HTTPConnection("127.0.0.1", port, timeout=60), path
        self._has, self.sheet = "", dict[str, Any]()

    def poll(self) -> dict[str, Any]:
        """Wait for a change, or for the server to give up."""
        self._connection.request("GET", f"{self._path}?has={self._has}")
        self._read()
        return self.sheet

    def post(self, body: object, path: str = "") -> Any:
        headers = {"content-type": "application/json"}
        self._connection.request("POST", self._path + path, json.dumps(body).encode(), headers)
        return self._read()

    def _read(self) -> Any:
        response = self._connection.getresponse()
        content = response.read()
        if response.status >= 400:
            raise HTTPException(f"{response.status}: {content.decode():.200}")
        answer = json.loads(content) if content else None
        if tag := response.getheader("x-sheet"):
            self._has, self.sheet = tag, answer or {}
        return answer


@contextmanager
def _uncollected() -> Iterator[None]:
    """Collecting among hundreds of pages' sheets would stop every one of them for 100 ms."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def served(busy: bool) -> Iterator[tuple[int, str]]:
    """The port and the instructor's token of a class that is thrown away afterwards."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        settings = Path(scratch, "settings.yaml")  # the user's own, but not their precedents
        apart = load_settings().model_copy(update={"precedents": Path(scratch, "precedents.json")})
        settings.write_text(apart.model_dump_json(), encoding="utf-8")
        command = [sys.executable, "-m", "ssa_wargame.app", "serve", scratch, "--port", "0"]
        command += ["--settings", str(settings)] if busy else ["--no-model"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                assert server.stdout
                link = next((line for line in server.stdout if line.startswith("Instructor")), "")
                if not link:
                    raise InputError("The server did not start.")
                address, token = link.split()[-1].split("/go/")
                Thread(target=server.stdout.read, daemon=True).start()
                yield int(address.rpartition(":")[2]), token
            finally:
                server.kill()


class ServedClass:
    def __init__(self, port: int, token: str, think: float) -> None:
        self.port, self.token, self.think = port, token, think
        self.instructor = Page(port, f"/api/class/{token}")
        self.waits: list[float] = []
        self.failures: list[Exception] = []
        self.rulings, self.begun, self.stopped = 0, Event(), Event()
        self.seated = Semaphore(0)

    def wait_for_model(self) -> None:
        while (model := self.instructor.poll()["model"])["state"] != "ready":
            if model["state"] in ("off", "down"):
                raise InputError(f"{model['detail']} To measure with no model, add --no-busy.")

    def create(self, count: int) -> list[dict[str, str]]:
        games = [[{"students": ["Blue"]}, {"students": ["Red"]}]] * count
        return list(
            self.instructor.post({"scenario": "capstone", "games": games}, "/games")["games"]
        )

    def start(self, work: Any, *arguments: object) -> None:
        def guarded() -> None:
            try:
                work(*arguments)
            except (OSError, HTTPException) as error:
                if not self.stopped.is_set():
                    self.failures.append(error)

        Thread(target=guarded, daemon=True).start()

    def sit(self, links: list[str], plays: bool) -> None:
        """One seat through game after game. A teammate only watches."""
        dice = random.Random(links[0])
        for link in links:
            page = Page(self.port, f"/api/seat/{link}")
            page.poll()
            self.seated.release()
            self.begun.wait()
            while page.sheet["stage"] != "over":
                if not plays or page.sheet["stage"] != "move":
                    page.poll()
                elif self.stopped.wait(dice.uniform(0, 2 * self.think)):
                    return
                else:
                    kinds = [kind for kind in page.sheet["orders"] if kind["kind"] != "accuse"]
                    legal = [b["order"] for k in kinds for b in k["buttons"] if not b["refusal"]]
                    order = {"act": "order", "step": page.sheet["step"], "text": dice.choice(legal)}
                    self.waits.append(timed(page.post, order)[1])

    def talk(self, link: str) -> None:
        page = Page(self.port, f"/api/seat/{link}")
        page.poll()
        while not self.stopped.is_set():
            if act := {"move": "say", "confirm": "confirm"}.get(page.sheet["stage"]):
                page.post({"act": act, "step": page.sheet["step"], "text": WORDS})
            else:
                page.poll()

    def umpire(self) -> None:
        """Refuses each ruling once it has its price, so that the talker tries again."""
        page = Page(self.port, f"/api/console/{self.token}")
        refusal = {"kind": "override", "outcome": "refused", "umpire": "Bench", "reason": "Again"}
        while not self.stopped.is_set():
            for item in (item for group in page.poll()["queue"] for item in group):
                if all("limit" in price or price["why_not"] for price in item["prices"]):
                    body = {
                        "ticket": item["ticket"],
                        "decision": refusal,
                        "scrutiny": {"seconds": 0},
                    }
                    with suppress(HTTPException):  # this sheet was drawn before the last refusal
                        page.post(body, f"/games/{item['game']}/decision")
                        self.rulings += 1

    def oversee(self) -> None:
        while not self.stopped.is_set():
            self.instructor.poll()


def time_class(games: int, connections: int, seconds: float, think: float, busy: bool) -> Load:
    """Each game has two players. Other connections are the staff's two, and then teammates'."""
    if connections < 2 * games + 2:
        raise InputError(f"{games} games and the staff need {2 * games + 2} connections.")
    with served(busy) as (port, token), _uncollected():
        room = ServedClass(port, token, think)
        if busy:
            room.wait_for_model()
        rounds = min(2 + int(seconds / (MOVES_A_GAME * max(think, 0.1))), 990 // games)
        played = [room.create(games) for _ in range(rounds)]
        seats = [
            [made[n][side] for made in played] for side in ("blue", "red") for n in range(games)
        ]
        for game in room.create(TALKERS) if busy else ():
            room.start(room.talk, game["blue"])
        room.start(room.umpire)
        room.start(room.oversee)
        for at, links in enumerate(islice(cycle(seats), connections - 2)):
            room.start(room.sit, links, at < len(seats))
            room.seated.acquire(timeout=10)
        room.begun.set()
        queued, end = [], time.monotonic() + seconds
        while time.monotonic() < end:
            time.sleep(0.1)
            queued.append(bool(room.instructor.sheet.get("model", {}).get("queue")))
        room.stopped.set()
        waits = list(room.waits)
    if not waits:
        raise InputError(f"No order was answered. {' '.join(map(str, room.failures[:1]))}")
    median, p95, p99 = (float(ms) for ms in 1000 * np.percentile(waits, [50, 95, 99]))
    failed, share = len(room.failures), float(np.mean(queued))
    return Load(games, connections, len(waits), failed, median, p95, p99, share, room.rulings)


def class_load(
    games: Annotated[int, typer.Option(min=2, max=300, help="Played at once.")] = 20,
    connections: Annotated[int | None, typer.Option(min=4, show_default="3 a game")] = None,
    seconds: Annotated[float, typer.Option(min=1, help="How long to play.")] = 30,
    think: Annotated[float, typer.Option(min=0, help="A player's mean seconds for a move.")] = 2,
    busy: Annotated[bool, typer.Option(help="Keep the model and the umpire busy.")] = True,
    as_json: Json = False,
) -> None:
    """Time standard orders in a class, against a real `serve` process."""
    with errors.status("Playing a class"):
        print_rows([time_class(games, connections or 3 * games, seconds, think, busy)], as_json)
