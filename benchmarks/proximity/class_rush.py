"""A class in which every game sends an exception at once, to a real `serve` process and model."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from typing import Annotated, NamedTuple

import numpy as np
import typer

from ssa_wargame.app.terminal.consoles import errors
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.experiments.qualification.data import Data
from ssa_wargame.experiments.qualification.trials import argued_moves

from ..options import Json
from ..timing import timed
from .class_load import Page, ServedClass, served

ORDERS_A_GAME = 15  # within a seat's limit of tries at one move
PAUSE_SECONDS = 0.5  # between orders


class Rush(NamedTuple):
    games: int
    ruled: int
    last_ruling_s: float
    orders: int
    median_order_s: float
    slowest_order_s: float


def _until_read(page: Page, text: str) -> None:
    page.post({"act": "say", "step": page.sheet["step"], "text": text})
    while page.sheet["stage"] == "reading":
        page.poll()


def time_rush(games: int) -> Rush:
    """Each exception has three reasons, and no text is sent twice. Meanwhile others give orders."""
    data = Data.load("dev")
    argued = [move.text for move in argued_moves(data.reasons, "shipped") if move.side == "blue"]
    orders = [m.text for m in data.moves if m.side == "blue" and m.expect["kind"] == "order"]
    random.Random(0).shuffle(orders)
    with served(busy=True) as (port, token):
        room = ServedClass(port, token, 0)
        room.wait_for_model()
        made = room.create(games + len(orders) // ORDERS_A_GAME + 1)
        pages = [Page(port, f"/api/seat/{game['blue']}") for game in made]
        for page in pages:
            page.poll()
        started = time.perf_counter()

        def argue(number: int, text: str) -> float | None:
            page = pages[number]
            _until_read(page, text)
            if page.sheet["stage"] != "confirm":
                return None
            page.post({"act": "confirm", "step": page.sheet["step"]})
            while page.sheet["stage"] in ("weighing", "replying"):
                if page.sheet["stage"] == "replying":
                    red = Page(port, f"/api/seat/{made[number]['red']}")
                    red.post({"act": "argue", "step": red.poll()["step"]})
                page.poll()
            return time.perf_counter() - started

        with ThreadPoolExecutor(games) as pool:
            rulings = [pool.submit(argue, *each) for each in zip(range(games), cycle(argued))]
            waits: list[float] = []
            for number, text in enumerate(orders):
                if waits and all(ruling.done() for ruling in rulings):
                    break
                page = pages[games + number // ORDERS_A_GAME]
                waits.append(timed(_until_read, page, text)[1])
                if page.sheet["stage"] == "confirm":
                    page.post({"act": "withdraw", "step": page.sheet["step"]})
                time.sleep(PAUSE_SECONDS)
            ruled = [seconds for ruling in rulings if (seconds := ruling.result()) is not None]
    median = float(np.median(waits))
    return Rush(games, len(ruled), max(ruled, default=0), len(waits), median, max(waits))


def class_rush(
    games: Annotated[int, typer.Option(min=2, max=300, help="Played at once.")] = 20,
    as_json: Json = False,
) -> None:
    """Time a class in which every game sends an exception at once. It asks the model."""
    with errors.status("Playing a class"):
        print_rows([time_rush(games)], as_json)
