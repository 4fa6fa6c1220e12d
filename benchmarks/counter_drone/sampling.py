"""The sampling solver on Kuhn poker and beside OpenSpiel's, and both solvers on `tripwire`."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import pyspiel
import typer
from open_spiel.python.algorithms.exploitability import exploitability
from open_spiel.python.algorithms.external_sampling_mccfr import ExternalSamplingSolver

from ssa_wargame.app.terminal.consoles import errors
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.core import InputError, Side
from ssa_wargame.envs.interfaces.openspiel import Game, load_game

from ..options import Json, Seconds, Seeds
from ..timing import raced, timed

SCENARIO = "tripwire"
KUHN_ITERATIONS, SLICE = 10_000, 500
FIRST_ITERATION = f"""
from ssa_wargame.agents.counter_drone.sampled import sampler_of
from ssa_wargame.envs import load_scenario
sampler_of(load_scenario("{SCENARIO}")).iterate()
"""
STARTS = ("compiling", "compiled already")


class Row(NamedTuple):
    measure: str
    target: str
    figure: float


def drone_sampling(seeds: Seeds = 99, seconds: Seconds = 3, as_json: Json = False) -> None:
    """The sampling solver's exploitability on Kuhn poker, and its speed beside OpenSpiel's."""
    with errors.status("Solving"):
        rows = [*_kuhn(seeds), *_rates(load_game(SCENARIO), seconds)]
    print_rows(rows, as_json)


def drone_solvers(
    seconds: Annotated[
        float, typer.Option(min=0, max=3600, help="For the explainable solver, with its start.")
    ] = 60,
    as_json: Json = False,
) -> None:
    """On tripwire: the exact solver's time to 0.01, and how near `doctrine-cfr` is to its floor."""
    solve = ["-m", "ssa_wargame.app", "solve", SCENARIO, "--target", "0.01", "--no-save"]
    with errors.status("Solving"):
        rows = [
            Row(f"exact solver: seconds to 0.01, {start}", "at most 30", taken)
            for start, taken in _process_seconds(*solve).items()
        ]
        starts = _process_seconds("-c", FIRST_ITERATION)
        rows += [Row(f"doctrine-cfr: seconds to start, {s}", "", starts[s]) for s in starts]
        rows += _from_floor(load_game(SCENARIO), seconds, starts)
    print_rows(rows, as_json)


def _kuhn(seeds: int) -> Iterator[Row]:
    from ..small_games import SmallGame

    small = SmallGame(game := pyspiel.load_game("kuhn_poker"))
    found = [float(exploitability(game, small.solved(KUHN_ITERATIONS, n))) for n in range(seeds)]
    measure = f"Kuhn poker at {KUHN_ITERATIONS:,} iterations"
    yield Row(f"{measure}: the median of {seeds} seeds", "under 0.01", median(found))
    yield Row(f"{measure}: the worst", "", max(found))


def _rates(game: Game, seconds: float) -> Iterator[Row]:
    """An iteration is a traversal for each side. Ours are over rules and buckets."""
    from ssa_wargame.agents.counter_drone.sampled import sampled_game
    from ssa_wargame.agents.solver.sampling import Sampler

    usual = sampled_game(game.scenario)
    textbook = usual._replace(windows=usual.decisions, slips=((0.0, 0.0), (0.0, 0.0)))
    ours = {"whole game": Sampler(textbook), "default windows": Sampler(usual)}
    theirs = {
        "Python": ExternalSamplingSolver(game).iteration,
        "C++": pyspiel.ExternalSamplingMCCFRSolver(game).run_iteration,
    }
    rivals = {name: partial(_counted, step, 1) for name, step in theirs.items()}
    for name, sampler in ours.items():
        sampler.iterate(0)  # `drone-solvers` times the compilation
        rivals[name] = partial(_counted, partial(sampler.iterate, SLICE), SLICE)
    rates = {name: timing.rate for name, timing in raced(rivals, seconds).items()}
    for name, rate in rates.items():
        yield Row(
            f"iterations a second: {'ours' if name in ours else 'OpenSpiel'}, {name}", "", rate
        )
    for name, target in zip(ours, ("at least 50", ""), strict=True):
        ratio = rates[name] / max(rates[peer] for peer in theirs)
        yield Row(f"times OpenSpiel's faster solver: {name}", target, ratio)


def _counted(step: Callable[[], object], iterations: int) -> int:
    step()
    return iterations


def _process_seconds(*arguments: str) -> dict[str, float]:
    """A new Python, from start to end: first with no compiled code on disk, then with it."""
    found = {}
    with TemporaryDirectory() as empty:
        environment = os.environ | {"NUMBA_CACHE_DIR": empty, "SSA_WARGAME_HOME": empty}
        launch = partial(subprocess.run, env=environment, capture_output=True, encoding="utf-8")
        for start in STARTS:
            done, found[start] = timed(launch, [sys.executable, *arguments])
            if done.returncode:
                raise InputError(f"A timed process failed: {done.stderr.strip()[-300:]}")
    return found


def _from_floor(game: Game, seconds: float, starts: dict[str, float]) -> Iterator[Row]:
    """The time that a start takes is taken from the time for solving."""
    from ssa_wargame.agents.counter_drone.policy import DoctrinePolicy
    from ssa_wargame.agents.counter_drone.sampled import sampler_of
    from ssa_wargame.experiments.counter_drone.price import price_of_doctrine
    from ssa_wargame.experiments.evaluation.scoring import Exact

    floor, exact = price_of_doctrine(game).floor, Exact(game)
    yield Row("doctrine-cfr: its floor, as Red's score", "", floor)
    sampler, spent = sampler_of(game.scenario), 0.0
    sampler.iterate(0)
    for start, taken in starts.items():
        while spent < seconds - taken:
            spent += timed(sampler.iterate, SLICE)[1]
        policy = DoctrinePolicy(game, [*map(sampler.strategy, Side)])
        found, after = exact.evaluate(policy, policy), f"after {seconds:g} s, {start}"
        yield Row(f"{after}: iterations", "", sampler.iterations)
        yield Row(
            f"{after}: Red's best response less the floor", "at most 0.05", found.ceiling - floor
        )
        yield Row(f"{after}: exploitability", "", found.exploitability)
