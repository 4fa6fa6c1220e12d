"""How long a commander waits for the computed brief."""

import io
import sys
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Annotated, NamedTuple

import typer
from rich.console import Console

from ssa_wargame.app.terminal.brief import brief_panel
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.exercise import Exercise
from ssa_wargame.exercise.staff.page import brief_data

from ..options import Json, Seeds
from ..timing import in_turns, timed
from .games import SCENARIOS, decisions


class Row(NamedTuple):
    scenario: str
    briefs: int
    median_seconds: float
    worst_seconds: float
    start_seconds: float  # of `play --staff`, to its first prompt
    start_with_no_staff: float


def _shown(exercise: Exercise) -> None:
    exercise.convene()
    history, side = exercise.history, exercise.history.mover_view().side
    assert history.conference
    Console(file=io.StringIO()).print(
        brief_panel(brief_data(history, side, history.conference), side)
    )


def _start(name: str, *options: str) -> float:
    """At a terminal, to the prompt, at which prompt_toolkit turns bracketed paste on."""
    import pexpect

    command = ["-m", "ssa_wargame.app", "play", "--scenario", name, "--no-model", *options]
    command += ["--umpire", "none"]
    with TemporaryDirectory() as folder:
        start = perf_counter()
        with pexpect.spawn(sys.executable, [*command, "--record", f"{folder}/game.jsonl"]) as game:
            game.expect_exact("\x1b[?2004h")
            return perf_counter() - start


def staff_pace(
    seeds: Seeds = 3,
    scenario: Annotated[list[str] | None, typer.Option(help="May be repeated.")] = None,
    as_json: Json = False,
) -> None:
    """Time each brief, with its record and its drawing, and the start of `play`."""
    rows = []
    for name in scenario or SCENARIOS:
        times = [timed(_shown, each)[1] for seed in range(seeds) for each in decisions(name, seed)]
        starts = {"staff": lambda n=name: _start(n, "--staff"), "none": lambda n=name: _start(n)}
        waits = map(median, in_turns(starts, seeds).values())
        rows.append(Row(name, len(times), median(times), max(times), *waits))
    print_rows(rows, as_json)
