"""This checkout's solver and environments beside another's, each time in a new process."""

import io
import json
import os
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import typer

from ssa_wargame.app.terminal.consoles import errors
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.envs.core import InputError
from ssa_wargame.envs.core.loading import DEFAULT_SCENARIO

from . import CHECKOUT
from .options import Json, Seconds
from .probe import MEASURES
from .timing import in_turns

Times = dict[str, float]


class Row(NamedTuple):
    """Medians over the rounds. A speed-up above 1 means that this checkout is faster."""

    task: str
    our_seconds: float
    their_seconds: float
    speed_up: float
    least_speed_up: float
    most_speed_up: float


def beside(
    other: Annotated[str, typer.Argument(help="Another checkout's folder, or a commit.")],
    measure: Annotated[
        list[str] | None, typer.Option(help=f"{', '.join(MEASURES)}.", show_default="all")
    ] = None,
    scenario: Annotated[str, typer.Option(help="One that both ship.")] = DEFAULT_SCENARIO,
    rounds: Annotated[int, typer.Option(min=1, max=100, help="Of each measure.")] = 4,
    seconds: Seconds = 3,
    as_json: Json = False,
) -> None:
    """Time the solver and the environments beside those of another checkout. This runs its code."""
    if unknown := set(measure or ()) - set(MEASURES):
        raise InputError(f"--measure is one of {', '.join(MEASURES)}, not {min(unknown)!r:.60}.")
    rows: list[Row] = []
    with TemporaryDirectory() as scratch:
        checkouts = {"ours": CHECKOUT, "theirs": _checkout(other, Path(scratch, "checkout"))}
        for each in measure or MEASURES:
            probes = {
                whose: partial(_probed, path, Path(scratch, whose), each, scenario, str(seconds))
                for whose, path in checkouts.items()
            }
            with errors.status(f"Timing {each}"):
                rows += compared(*in_turns(probes, rounds).values())
    print_rows(rows, as_json)


def compared(ours: list[Times], theirs: list[Times]) -> Iterator[Row]:
    for task in ours[0]:
        mine, others = ([times[task] for times in rounds] for rounds in (ours, theirs))
        ratios = [other / own for own, other in zip(mine, others, strict=True)]
        yield Row(task, median(mine), median(others), median(ratios), min(ratios), max(ratios))


def _checkout(other: str, scratch: Path) -> Path:
    if ((folder := Path(other).expanduser()) / "envs").is_dir():
        return folder.resolve()
    command = ["git", "-C", str(CHECKOUT), "archive", "--format=zip", "-0", "--end-of-options"]
    done = subprocess.run([*command, other], capture_output=True, check=False)
    if done.returncode:
        raise InputError(f"{other}: neither a checkout's folder nor a commit of this one.")
    zipfile.ZipFile(io.BytesIO(done.stdout)).extractall(scratch)
    return scratch.resolve()


def _probed(checkout: Path, home: Path, *arguments: str) -> Times:
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.probe", str(checkout), *arguments],
        cwd=CHECKOUT,
        env=os.environ | {"SSA_WARGAME_HOME": str(home)},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        raise InputError(f"{checkout}: {arguments[0]} failed:\n{done.stderr[-2000:]}")
    return dict(json.loads(done.stdout))
