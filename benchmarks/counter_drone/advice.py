"""How long the advice service takes to reply while it solves, beside the broker's bare echo."""

import json
import time
from contextlib import closing
from random import Random
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs import load_engine, load_scenario

from ..options import Json, ScenarioName, Seconds
from ..timing import timed

PREFIX, ECHO = "ssa-wargame", "ssa-wargame/solver/reply/echo"
PAUSE_SECONDS = 0.01  # after each reply, so that most queries find the service asleep
GAMES = 30


class Latency(NamedTuple):
    answerer: str
    replies: int
    median_ms: float
    p99_ms: float
    worst_ms: float
    over_50_ms: int
    iterations: int | None  # that the solver made meanwhile


def sample_queries(scenario: Any) -> list[tuple[str, str]]:
    """The side and the query for each decision of some random games."""
    from ssa_wargame.agents.counter_drone.service import query_of

    engine, dice, found = load_engine(scenario), Random(0), []
    for seed in range(GAMES):
        state = engine.settle(engine.opening(), seed)[0]
        while (side := state.mover) is not None:
            query = query_of(scenario, engine.view(state, side).own)
            found.append((side.key, query.model_dump_json(exclude_defaults=True)))
            action = dice.choice(engine.legal_actions(state.position))
            state = engine.settle(engine.apply(state, action), seed)[0]
    return found


def advice(
    scenario: ScenarioName = "stillwater",
    seconds: Seconds = 60,
    change_every: Annotated[
        float, typer.Option(min=0.01, help="Seconds between changes of communications.")
    ] = 15,
    as_json: Json = False,
) -> None:
    """Time the advice service's replies from its first moment. Needs mosquitto on the PATH."""
    from ssa_wargame.agents.counter_drone.service import AdviceService
    from ssa_wargame.envs.core.loading import PRESETS

    from .broker import Listener, advise_command, free_port, mosquitto, running

    AdviceService(rules := load_scenario(scenario))  # which refuses another game's
    queries = sample_queries(rules)
    port, asked, echoed, changes = free_port(), list[float](), list[float](), 0
    with (
        TemporaryDirectory() as empty,  # so that the replies during a compilation are timed too
        mosquitto(port),
        closing(Listener(port, f"{PREFIX}/solver/status")) as statuses,
        closing(Listener(port, f"{PREFIX}/solver/reply/+")) as client,
        running(advise_command(scenario, port), NUMBA_CACHE_DIR=empty) as service,
    ):

        def round_trip(topic: str, query: str) -> bytes:
            client.send(topic, query)
            return client.next()

        statuses.next()
        start = time.perf_counter()
        while not asked or time.perf_counter() - start < seconds:
            if time.perf_counter() - start > (changes + 1) * change_every:
                changes += 1
                preset = PRESETS[changes % len(PRESETS)]
                client.send(f"{PREFIX}/world/degrade", json.dumps({"preset": preset}))
            side, query = queries[len(asked) % len(queries)]
            asking = f"{PREFIX}/solver/query/{side}/{len(asked)}"
            for topic, times in (asking, asked), (ECHO, echoed):
                reply, taken = timed(round_trip, topic, query)
                if error := json.loads(reply).get("error"):
                    raise ValueError(error)
                times.append(1000 * taken)
                time.sleep(PAUSE_SECONDS)
        service.terminate()
        solved = {}
        while (status := json.loads(statuses.next()))["online"]:
            solved[status["world"]["loss"]] = status["iterations"]
    rows = [_row("advise", asked, sum(solved.values())), _row("the broker's echo", echoed, None)]
    print_rows(rows, as_json)


def _row(answerer: str, times: list[float], iterations: int | None) -> Latency:
    median, p99, worst = np.percentile(times, (50, 99, 100)).tolist()
    late = sum(each > 50 for each in times)
    return Latency(answerer, len(times), median, p99, worst, late, iterations)
