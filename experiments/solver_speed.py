"""The solver's speed: its variants, and beside LiteEFG and OpenSpiel on the same game."""

import contextlib
import io
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

import pyspiel

from ..agents.extras import require
from ..agents.policies.openspiel_tree import tree_of
from ..agents.solver.anytime import run
from ..agents.solver.cfr import Solver
from ..agents.solver.form import SequenceForm, form_of
from ..agents.solver.variants import DEFAULT_VARIANT, MAX_ITERATIONS, VARIANTS
from ..envs.core import Engine, State, load_engine
from ..envs.interfaces.openspiel import Game, information_state

PEER_ITERATIONS = 400
# LiteEFG's module, its strategy to measure, and the average that it recommends for that.
LITEEFG = {
    "CFR+": ("CFRplus", (), "linear-avg-iterate"),
    "DCFR": ("DCFR", ("average-iterate",), "last-iterate"),
    "PCFR+": ("PCFR", (), "linear-avg-iterate"),
}


class Timing(NamedTuple):
    solver: str
    setup_seconds: float
    iteration_seconds: float
    iterations: int | None = None  # to the target; None if it was not run so far
    target_seconds: float | None = None


class Comparison(NamedTuple):
    timings: list[Timing]
    compile_seconds: float  # of the kernels, once for each installation
    against_liteefg: float | None  # time to the target: its best variant over the default
    against_openspiel: float  # an iteration, with the game in Python
    against_openspiel_native: float  # an iteration, with the whole tree in C++


def time_variants(engine: Engine, target: float, threads: int | None = None) -> list[Timing]:
    """Each variant's time to the target. It includes the solver's own measurements on the way."""
    Solver(form_of(load_engine("drill"))).warm_up()
    start = perf_counter()
    form = SequenceForm.of(engine, threads)
    setup = perf_counter() - start
    timings = []
    for variant in VARIANTS:
        runs: list[float] = []
        while sum(runs) < 0.5:
            start = perf_counter()
            solver = Solver(form, variant)
            reached = run(solver, target, iterations=MAX_ITERATIONS) == "target"
            runs.append(perf_counter() - start)
        iterations = solver.iterations
        each = _each(solver.iterate, 0.5)
        timings.append(
            Timing(variant, setup, each, *((iterations, median(runs)) if reached else ()))
        )
    return timings


def compare_solvers(game: Game, target: float) -> Comparison:
    """All on one thread. The peers' own measurements of exploitability are not timed."""
    require("bench")
    start = perf_counter()
    native = tree_of(game.engine).native
    native_setup = perf_counter() - start
    ours = time_variants(game.engine, target, threads=1)
    peers = list(_liteefg(game.engine, target))
    python = _openspiel("OpenSpiel CFR+, game in Python", game, 0.0)
    compiled = _openspiel("OpenSpiel CFR+, tree in C++", native, native_setup)
    default = next(timing for timing in ours if timing.solver == DEFAULT_VARIANT)
    best = min((t.target_seconds for t in peers if t.target_seconds), default=None)
    return Comparison(
        [*ours, *peers, python, compiled],
        _compile_seconds(),
        best / default.target_seconds if best and default.target_seconds else None,
        python.iteration_seconds / default.iteration_seconds,
        compiled.iteration_seconds / default.iteration_seconds,
    )


def _each(step: Callable[[], object], seconds: float) -> float:
    """The median time of a step, over at least three."""
    times: list[float] = []
    end = perf_counter() + seconds
    while len(times) < 3 or perf_counter() < end:
        start = perf_counter()
        step()
        times.append(perf_counter() - start)
    return median(times)


def _openspiel(name: str, game: Any, setup: float) -> Timing:
    start = perf_counter()
    solver = pyspiel.CFRPlusSolver(game)
    setup += perf_counter() - start
    return Timing(name, setup, _each(solver.evaluate_and_update_policy, 2.0))


def _liteefg(engine: Engine, target: float) -> Iterator[Timing]:
    import LiteEFG

    with TemporaryDirectory() as folder:
        start = perf_counter()
        path = Path(folder) / "game.openspiel"
        path.write_text(_liteefg_game(engine), encoding="utf-8")
        written = perf_counter() - start
        for name, (module, which, average) in LITEEFG.items():
            start = perf_counter()
            with contextlib.redirect_stdout(io.StringIO()):
                graph = import_module(f"LiteEFG.baselines.{module}").graph()
            env = LiteEFG.FileEnv(str(path), traverse_type="Enumerate")
            env.set_graph(graph)
            setup, spent = written + perf_counter() - start, 0.0
            done, reached = 0, False
            while done < PEER_ITERATIONS and not reached:
                start = perf_counter()
                graph.update_graph(env)
                env.update_strategy(graph.current_strategy(*which))
                spent += perf_counter() - start
                nash_conv = sum(env.exploitability(graph.current_strategy(*which), average))
                done, reached = done + 1, nash_conv / 2 <= target
            figures = (done, spent) if reached else ()
            yield Timing(f"LiteEFG {name}", setup, spent / done, *figures)


def _liteefg_game(engine: Engine) -> str:
    """The tree in LiteEFG's text format. Its own converter is slower, and writes to `~`."""
    lines = ["# Opt {", "#     openspiel,", "#     players: 2,", "# }"]
    infosets: dict[tuple[int, str], list[str]] = {}
    stack: list[tuple[str, State]] = [("n", engine.opening())]
    while stack:
        name, state = stack.pop()
        moves = engine.legal_actions(state.position)
        if state.over:
            lines.append("node {} leaf payoffs 1={!r} 2={!r}".format(name, *state.returns))
        elif (side := state.mover) is None:
            outcomes = dict(engine.chance_outcomes(state.position))
            moves = tuple(outcomes)
            odds = " ".join(f"{name}_{move}={p!r}" for move, p in outcomes.items())
            lines.append(f"node {name} chance actions {odds}")
        else:
            children = " ".join(f"{name}_{move}" for move in moves)
            lines.append(f"node {name} player {side + 1} actions {children}")
            known = information_state(engine.view(state, side))
            infosets.setdefault((side + 1, known), []).append(name)
        stack += [(f"{name}_{move}", engine.apply(state, move)) for move in moves]
    for number, ((player, _), nodes) in enumerate(infosets.items()):
        lines.append(f"infoset pl{player}_{number}__ nodes {' '.join(nodes)}")
    return "\n".join(lines) + "\n"


def _compile_seconds() -> float:
    """How much longer a solve takes in a new process when no kernel is cached."""
    command = [sys.executable, "-m", "ssa_wargame.app", "solve", "drill", "--json"]
    with TemporaryDirectory() as folder:
        places = os.environ | {"NUMBA_CACHE_DIR": folder, "SSA_WARGAME_HOME": folder}
        outputs = [
            subprocess.run(command, env=places, capture_output=True, check=True).stdout
            for _ in range(2)
        ]
    cold, warm = (float(json.loads(output)["seconds"]) for output in outputs)
    return cold - warm
