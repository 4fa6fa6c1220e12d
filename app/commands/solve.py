"""`ssa-wargame solve`."""

import json
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf, isfinite
from pathlib import Path
from threading import Event, current_thread, main_thread
from time import perf_counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...agents.solver.variants import DEFAULT_TARGET, DEFAULT_VARIANT, MAX_ITERATIONS, VARIANTS
from ...envs.core import InputError, Side, load_engine
from ...envs.core.loading import DEFAULT_SCENARIO
from ..terminal.consoles import console, errors, plain
from .solve_file import keep_longer, policy_place

if TYPE_CHECKING:
    from ...agents.solver.anytime import Ending, Progress
    from ...agents.solver.form import Evaluation

SAVE_SECONDS = 60
QUICK_SAVE = 2  # seconds. After a slower save, the next is put off in proportion.
LOG_SECONDS = 2
ENDINGS = {
    "time": "The time ran out",
    "iterations": "The iterations ran out",
    "stopped": "Stopped",
}


def solve(
    scenario: Annotated[str, typer.Argument(help="A scenario's name or path.")] = DEFAULT_SCENARIO,
    target: Annotated[
        float, typer.Option(min=0, help="Stop at this exploitability.")
    ] = DEFAULT_TARGET,
    seconds: Annotated[
        float | None, typer.Option(min=0, help="Stop after this long, set-up included.")
    ] = None,
    iterations: Annotated[
        int | None,
        typer.Option(min=0, help="Stop after this many more.", show_default=f"{MAX_ITERATIONS:,}"),
    ] = None,
    variant: Annotated[
        str | None, typer.Option(help=f"{', '.join(VARIANTS)}.", show_default=DEFAULT_VARIANT)
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The policy file.", show_default="the resumed file, or in your folder"),
    ] = None,
    resume: Annotated[Path | None, typer.Option(help="Carry on from this policy file.")] = None,
    compact: Annotated[
        bool, typer.Option("--compact", help="Write a small file, which cannot be resumed.")
    ] = False,
    saving: Annotated[bool, typer.Option("--save/--no-save", help="Write any file.")] = True,
    threads: Annotated[int | None, typer.Option(min=1, max=8, show_default="all cores")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Find a scenario's equilibrium. Ctrl-C stops it and keeps the policy so far."""
    start = perf_counter()
    if variant not in (None, *VARIANTS):
        raise InputError(f"--variant is one of {', '.join(VARIANTS)}, not {variant!r}.")
    if not isfinite(target) or (seconds is not None and not isfinite(seconds)):
        raise InputError("--target and --seconds are finite numbers.")
    engine = load_engine(scenario)
    rules = engine.scenario
    from ...agents.solver import anytime, memory
    from ...agents.solver import stored_solutions as library

    memory.check_scenario(engine)
    saved = anytime.read_saved(resume, rules, variant) if resume else None
    path = policy_place(out, resume, rules) if saving else None

    from ...agents.solver.cfr import Solver
    from ...agents.solver.form import SequenceForm

    with errors.status(f"Compiling {rules.name} to tables"):
        form = SequenceForm.of(engine, threads)
        solver = Solver(form, variant or DEFAULT_VARIANT)
        if resume and saved:
            solver = anytime.resumed(resume, saved, form)
        solver.warm_up()
    setup = perf_counter()
    save_due = setup + SAVE_SECONDS
    first = solver.iterations
    usual = (target, solver.variant) == (DEFAULT_TARGET, DEFAULT_VARIANT) and (
        saved is None or saved.header.origin.get("default_run") is True
    )
    del saved  # its arrays are as large as the solver's own

    def save(path: Path, compact: bool) -> "Evaluation":
        if kept := keep_longer(path, solver.iterations):
            errors.print(plain(f"The longer solve in {path} is kept as {kept}"), soft_wrap=True)
        return anytime.save(solver, path, rules, compact, usual)

    with _stoppable() as stop, _display(form.infosets) as show:

        def on_progress(progress: "Progress") -> None:
            nonlocal save_due
            show(progress)
            if path and (began := perf_counter()) > save_due:
                save(path, False)
                ended = perf_counter()
                save_due = ended + SAVE_SECONDS * max(1, (ended - began) / QUICK_SAVE)

        ending = anytime.run(
            solver,
            target,
            compact=compact or usual,
            seconds=inf if seconds is None else seconds - (setup - start),
            iterations=first + (MAX_ITERATIONS if iterations is None else iterations),
            stop=stop.is_set,
            on_progress=on_progress,
        )
        compact = compact and ending != "stopped"
        figures = save(path, compact) if path else solver.evaluate()
        if path and usual and ending == "target" and not library.known_solution(rules):
            library.keep(solver, rules)

    result = {
        "scenario": rules.name,
        "value": figures.value,
        "exploitability": figures.exploitability,
        "iterations": solver.iterations,
        "seconds": perf_counter() - start,
        "histories": form.tables.histories,
        "infosets": form.infosets,
        "sequences": sum(sequences.size for sequences in form.sequences),
        "value_bounds": [figures.floor, figures.ceiling],
        "variant": solver.variant,
        "ended": ending,
        "setup_seconds": setup - start,
        "iteration_seconds": solver.seconds / max(1, solver.iterations - first),
        "peak_megabytes": _peak_bytes() / 1e6,
        "policy": path and str(path),
    }
    red = rules.label(Side.RED)
    typer.echo(json.dumps(result)) if as_json else _print(result, ending, scenario, compact, red)
    if ending == "stopped":
        raise typer.Exit(130)


def _print(
    result: dict[str, Any], ending: "Ending", scenario: str, compact: bool, red: str
) -> None:
    floor, ceiling = result["value_bounds"]
    lines = [
        "{scenario}: {histories:,} histories, {infosets:,} information sets.".format(**result),
        f"{red}'s value is {result['value']:.4f}, and certainly from {floor:.4f} to {ceiling:.4f}.",
        "Exploitability {exploitability:.2g} after {iterations:,} iterations of {variant}, "
        "in {seconds:.1f} s.".format(**result),
    ]
    if path := result["policy"]:
        lines.append(f"Policy: {path}")
    if ending != "target":
        how = f' Carry on with: ssa-wargame solve "{scenario}" --resume "{path}"'
        lines.append(f"{ENDINGS[ending]} before the target.{how if path and not compact else ''}")
    console.print(plain("\n".join(lines)), soft_wrap=True)


@contextmanager
def _stoppable() -> Iterator[Event]:
    """Ctrl-C or a request to terminate ends the run between iterations, where it can be saved."""
    stop = Event()
    numbers = (signal.SIGINT, signal.SIGTERM) if current_thread() is main_thread() else ()
    earlier = {number: signal.signal(number, lambda *_: stop.set()) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextmanager
def _display(infosets: int) -> Iterator[Callable[["Progress"], None]]:
    """One changing line on a terminal, and a line every few seconds in a log."""
    logged = -inf
    with errors.status("Solving") as status:

        def show(progress: "Progress") -> None:
            nonlocal logged
            line = (
                f"iteration {progress.iterations:,}: exploitability {progress.exploitability:.5f} "
                f"over {infosets:,} information sets, {progress.seconds:.0f} s"
            )
            status.update(line)
            if not errors.is_terminal and progress.seconds - logged >= LOG_SECONDS:
                errors.print(line)
                logged = progress.seconds

        yield show


def _peak_bytes() -> int:
    if sys.platform == "win32":
        import psutil

        return int(psutil.Process().memory_info().peak_wset)
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else 1024 * peak
