"""The policy called `cfr`: shipped, or solved once and kept in the user's folder."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ...envs.core import Engine, InputError, Scenario, load_engine
from ...envs.core.games import is_built_in
from ...envs.files import CONFIGS, home
from ...envs.interfaces.openspiel import Game
from ...envs.tables import engine_tables
from ..policies.policy_file import SOLVED, SUFFIX, digest_for, read_policy_file
from .memory import check_scenario
from .policy import SolvedPolicy
from .solution import Solution
from .variants import DEFAULT_TARGET, MAX_ITERATIONS

if TYPE_CHECKING:
    from .cfr import Solver

SHIPPED = CONFIGS / "policies"


def file_name(scenario: Scenario) -> str:
    code = "" if is_built_in(scenario) else _fingerprint(load_engine(scenario))
    return f"{digest_for(SOLVED, scenario)[:16]}{code}{SUFFIX}"


@lru_cache(maxsize=8)
def _fingerprint(engine: Engine) -> str:
    """Of all that a user's own game does, so that no solution outlives an edit to its code."""
    try:
        check_scenario(engine)
        tables = engine_tables(engine)
    except InputError:  # it has no solution to keep
        return ""
    columns = (tables.mover, tables.first_edge, tables.move, tables.chance, tables.payoff)
    found = hashlib.sha256(str([tables.signals, *map(str, tables.events)]).encode())
    for column in (*columns, tables.child, tables.seen):
        found.update(column.tobytes())
    return f"-{found.hexdigest()[:12]}"


def known_solution(scenario: Scenario) -> Solution | None:
    name = file_name(scenario)
    for path in SHIPPED.glob(f"*-{name}"):
        return _shipped(path, load_engine(scenario))
    with suppress(InputError):  # what is missing or damaged here is solved again
        return _read(home() / "solved" / name, scenario)
    return None


def known_policy(game: Game) -> SolvedPolicy | None:
    """The scenario's policy, if it needs no solving."""
    solution = known_solution(game.scenario)
    return SolvedPolicy(game, solution) if solution else None


def solved_policy(game: Game, threads: int | None = None) -> SolvedPolicy:
    """The scenario's policy, solved now if need be. One too large raises InputError."""
    if known := known_policy(game):
        return known
    from .anytime import run
    from .cfr import Solver
    from .form import SequenceForm, form_of

    form = form_of(game.engine) if threads is None else SequenceForm.of(game.engine, threads)
    solver = Solver(form)
    run(solver, DEFAULT_TARGET, compact=True, iterations=MAX_ITERATIONS)
    keep(solver, game.scenario)
    return SolvedPolicy(game, Solution(form.sequences, solver.profile()).rounded())


def keep(solver: "Solver", scenario: Scenario) -> None:
    """Make this the scenario's `cfr`. Only a default run may be, so that seeded games repeat."""
    from .anytime import save

    with suppress(OSError):  # a folder that cannot be written costs only a second solve
        save(solver, home() / "solved" / file_name(scenario), scenario, compact=True)


def _read(path: Path, scenario: Scenario) -> Solution:
    return Solution.from_file(path, read_policy_file(path, scenario))


@lru_cache(maxsize=4)
def _shipped(path: Path, engine: Engine) -> Solution:
    return _read(path, engine.scenario)
