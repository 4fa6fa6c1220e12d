"""How the solver's time and memory grow with turns and SENTINELs."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer
from scipy import stats

from ssa_wargame.agents.extras import require
from ssa_wargame.agents.solver.memory import BYTES_PER_SEQUENCE, estimated_sequences
from ssa_wargame.app.terminal.consoles import errors
from ssa_wargame.app.terminal.progress import progress
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.core import InputError, Scenario, load_engine, load_scenario

from ..options import Json
from ..timing import timed

ITERATIONS = 10
FIT_FROM = 100_000  # sequences, below which Python's own time and memory hide the solver's


class Cell(NamedTuple):
    turns: int
    sentinels: int
    histories: int
    sequences: int
    setup_seconds: float
    iteration_seconds: float
    peak_megabytes: float


class Solved(NamedTuple):
    turns: int
    sentinels: int
    isr: int
    fuel: int
    histories: int
    sequences: int
    iterations: int
    value: float
    exploitability: float
    seconds: float  # from the start of the process to its end
    peak_megabytes: float


class Fit(NamedTuple):
    """y is about `base` + `factor` × x to the power `exponent`."""

    exponent: float
    factor: float
    r_squared: float
    base: float


def sized(turns: int, sentinels: int) -> Scenario:
    """`capstone`, with its patterns of blind turns and radar passes carried on.

    A longer game has as much ISR and fuel a turn, rounded down.
    """
    capstone = load_scenario("capstone")
    budgets = capstone.model_dump()
    isr, fuel = (
        max(budget, budget * turns // budgets["turns"])
        for budget in (budgets["blue"]["isr"], budgets["red"]["fuel"])
    )
    every = range(1, turns + 1)
    blind = [[t for t in every if (t + k) % 3 == 1] for k in range(1, sentinels + 1)]
    return capstone.changed(
        name=f"{turns} turns {sentinels} sentinels",
        turns=turns,
        blue={
            "isr": isr,
            "sentinels": [{"blind_turns": unseen} for unseen in blind],
            "radar": {"passes": [t for t in every if t % 2 == 0]},
        },
        red={"fuel": fuel},
    )


def measure(turns: int, sentinels: int, gigabytes: float) -> Cell | None:
    """One size. None if it is too large."""
    scenario = sized(turns, sentinels)
    if estimated_sequences(load_engine(scenario)) * BYTES_PER_SEQUENCE > gigabytes * 1e9:
        return None
    figures = solved_apart(scenario, "--no-save", "--iterations", str(ITERATIONS), "--target", "0")
    if figures is None:
        return None
    return Cell(turns, sentinels, *(figures[name] for name in Cell._fields[2:]))


def solve_whole(turns: int, sentinels: int) -> Solved:
    """One size by `solve` with no options, so with its set-up, its checks and its files."""
    scenario = sized(turns, sentinels)
    figures, seconds = timed(solved_apart, scenario)
    if figures is None:
        raise InputError(f"{scenario.name}: too large to solve here. Lower --turns or --sentinels.")
    rules = scenario.model_dump()
    figures |= {"isr": rules["blue"]["isr"], "fuel": rules["red"]["fuel"], "seconds": seconds}
    return Solved(turns, sentinels, *(figures[name] for name in Solved._fields[2:]))


def solved_apart(scenario: Scenario, *options: str) -> dict[str, Any] | None:
    """`solve`, in a process of its own so that its peak memory is too. None if it is too large."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "scenario.yaml"
        path.write_text(scenario.model_dump_json(exclude_none=True), encoding="utf-8")
        command = [sys.executable, "-m", "ssa_wargame.app", "solve", str(path), "--json"]
        places = os.environ | {"SSA_WARGAME_HOME": folder}
        done = subprocess.run([*command, *options], env=places, capture_output=True, text=True)
    if "too large" in done.stderr:
        return None
    done.check_returncode()
    figures: dict[str, Any] = json.loads(done.stdout)
    return figures


def fit(cells: Sequence[Cell], x: str, y: str) -> Fit | None:
    """Least squares on the logarithms, over the cells that are large enough."""
    # The smallest size's memory is all Python's and the libraries', and would flatten the slope.
    base = min((c.peak_megabytes for c in cells), default=0.0) if y == "peak_megabytes" else 0.0
    large = (c for c in cells if c.sequences >= FIT_FROM)
    points = [(float(getattr(c, x)), getattr(c, y) - base) for c in large]
    if len(points) < 3:
        return None
    line = stats.linregress(*np.log(points).T)
    return Fit(float(line.slope), float(np.exp(line.intercept)), float(line.rvalue**2), base)


def plot_scaling(cells: Sequence[Cell], path: Path) -> None:
    from matplotlib.figure import Figure

    from ssa_wargame.experiments.plots import save_plot

    figure = Figure(figsize=(10, 4), layout="constrained")
    panels = {"iteration_seconds": "Seconds an iteration", "peak_megabytes": "Peak memory, MB"}
    for axes, (field, title) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for count in sorted({cell.sentinels for cell in cells}):
            points = [(c.sequences, getattr(c, field)) for c in cells if c.sentinels == count]
            axes.loglog(*zip(*points, strict=True), "o", label=f"{count} SENTINELs")
        if line := fit(cells, "sequences", field):
            sizes = np.geomspace(FIT_FROM, max(cell.sequences for cell in cells))
            label = f"slope {line.exponent:.2f}" + f" above {line.base:.0f} MB" * bool(line.base)
            fitted = line.base + line.factor * sizes**line.exponent
            axes.loglog(sizes, fitted, "k--", linewidth=1, label=label)
        axes.set_title(title, loc="left", fontweight="bold")
        axes.set_xlabel("Sequences, both sides together")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    save_plot(figure, path)


def scaling(
    turns: Annotated[int, typer.Option(min=2, max=12, help="From 2 up to this many.")] = 7,
    sentinels: Annotated[int, typer.Option(min=2, max=12, help="From 2 up to this many.")] = 6,
    gigabytes: Annotated[float, typer.Option(min=0, help="Skip sizes estimated at more.")] = 8,
    plot: Annotated[Path | None, typer.Option(help="Also draw a new .png file.")] = None,
    solve: Annotated[
        bool, typer.Option("--solve", help="Instead, time a whole solve of the largest size.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Measure the solver's time and memory over numbers of turns and SENTINELs."""
    if solve:
        if plot:
            raise InputError("--solve measures one size, so it has no --plot. Give one of them.")
        with errors.status("Solving"):
            solved = solve_whole(turns, sentinels)
        print_rows([solved], as_json)
        return
    if plot:
        require("plots")
        if plot.suffix != ".png" or plot.exists() or not plot.parent.is_dir():
            raise InputError(f"{plot}: give --plot a new .png file in a folder that exists.")
    sizes, cells = list(product(range(2, turns + 1), range(2, sentinels + 1))), []
    with progress() as report:
        for done, size in enumerate(sizes, start=1):
            if cell := measure(*size, gigabytes):
                cells.append(cell)
            report("Sizes", done, len(sizes))
    if plot:
        plot_scaling(cells, plot)
    print_rows(cells, as_json)
    for x, y in product(("sequences", "histories"), ("iteration_seconds", "peak_megabytes")):
        if line := fit(cells, x, y):
            slope = f"log-log slope {line.exponent:.2f}, R² {line.r_squared:.3f}"
            errors.print(f"{y} against {x}: {slope}")
