"""Running the solver to a target or a time budget, saving it, and resuming it."""

from collections.abc import Callable
from importlib.metadata import version
from math import inf, isqrt
from pathlib import Path
from time import perf_counter
from typing import Any, Literal, NamedTuple

import numpy as np

from ...envs.core import InputError, Scenario, Side
from ..policies.policy_file import SOLVED, PolicyFile, damaged, read_policy_file
from .cfr import Solver
from .form import Evaluation, SequenceForm
from .sequences import Vector
from .solution import Solution
from .variants import VARIANTS

Ending = Literal["target", "time", "iterations", "stopped"]
SLICE_SECONDS = 0.1  # between looks at the clock and at `stop`


class Progress(NamedTuple):
    iterations: int
    exploitability: float
    seconds: float


def run(
    solver: Solver,
    target: float,
    *,
    compact: bool = False,
    seconds: float = inf,
    iterations: float = inf,
    stop: Callable[[], bool] = lambda: False,
    on_progress: Callable[[Progress], object] = lambda progress: None,
) -> Ending:
    """Iterate until the exploitability is at most `target`, or until told to stop.

    It is measured at fixed iterations, so a run that is stopped and resumed ends the same. With
    `compact`, the policy must meet the target after rounding too.
    """
    start, count = perf_counter(), 1
    due = 0
    while due < solver.iterations:
        due = _next_check(due)
    while True:
        if solver.iterations == due:
            figure = _measured(solver, target, compact)
            on_progress(Progress(solver.iterations, figure, perf_counter() - start))
            if figure <= target:
                return "target"
            due = _next_check(due)
        if stop():
            return "stopped"
        if solver.iterations >= iterations:
            return "iterations"
        if (began := perf_counter()) - start >= seconds:
            return "time"
        count = int(min(count, due - solver.iterations, iterations - solver.iterations))
        solver.iterate(count)
        count = max(1, int(count * SLICE_SECONDS / (perf_counter() - began + 1e-9)))


def _measured(solver: Solver, target: float, compact: bool) -> float:
    solution = Solution(solver.form.sequences, solver.profile())
    figure = solver.form.exploitability(solution.profile)
    if compact and figure <= target:
        return solver.form.exploitability(solution.rounded().profile)
    return figure


def _next_check(iterations: int) -> int:
    # A measurement costs a few iterations. This gap balances that against overshooting.
    return iterations + max(12, isqrt(6 * iterations))


def save(
    solver: Solver, path: Path, scenario: Scenario, compact: bool = False, default_run: bool = False
) -> Evaluation:
    """Write the policy, and return the figures of the policy that the file gives back.

    `default_run` says that every part of the run so far had the default target and variant.
    """
    solution = Solution(solver.form.sequences, solver.profile())
    figures = solver.form.evaluate((solution.rounded() if compact else solution).profile)
    origin = {
        "variant": solver.variant,
        "iterations": solver.iterations,
        "value": figures.value,
        "exploitability": figures.exploitability,
        "default_run": default_run,
        "release": version("ssa-wargame"),
    }
    solution.save(path, scenario, origin, None if compact else _state(solver))
    return figures


def read_saved(path: Path, scenario: Scenario, variant: str | None = None) -> PolicyFile:
    """A file that can be resumed, with this variant if one is given."""
    file = read_policy_file(path, scenario)
    if file.header.kind != SOLVED or "blue.regret" not in file.arrays:
        raise InputError(
            f"{path}: holds no solver's state, so it cannot be resumed. Only `solve` writes one, "
            "and not with --compact."
        )
    saved, iterations = (file.header.origin.get(key) for key in ("variant", "iterations"))
    if not (isinstance(saved, str) and saved in VARIANTS and isinstance(iterations, int)):
        raise damaged(path, "it names no known variant and count of iterations")
    if variant not in (None, saved):
        raise InputError(f"{path}: was solved with {saved}, and cannot go on with {variant}.")
    return file


def resumed(path: Path, file: PolicyFile, form: SequenceForm) -> Solver:
    """The solver as it stood when a file from `read_saved` was written."""
    origin: dict[str, Any] = file.header.origin
    trees = [sequences.situations for sequences in Solution.from_file(path, file).sequences]
    if trees != [sequences.situations for sequences in form.sequences]:
        raise damaged(path, "its trees are not this scenario's")
    solver = Solver(form, origin["variant"])
    solver.iterations = max(0, origin["iterations"])
    for name, vector in _state(solver).items():
        saved = file.arrays.get(name)
        if saved is None or saved.shape != vector.shape or not np.isfinite(saved).all():
            raise damaged(path, f"{name} is missing or wrong")
        vector[:] = saved
    return solver


def _state(solver: Solver) -> dict[str, Vector]:
    parts = {"average": solver.averages, "regret": solver.regrets, "strategy": solver.strategies}
    return {f"{side.key}.{name}": part[side] for name, part in parts.items() for side in Side}
