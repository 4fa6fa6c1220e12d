"""The docs' plots and tables of measurements, each remade by its commands in figures.yaml.

Every command is a process of its own, so that its time and memory are its own too.
"""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer
from pydantic import Field
from rich.table import Column, Table

from ssa_wargame.app.terminal.consoles import console, errors, plain
from ssa_wargame.envs.core import InputError
from ssa_wargame.envs.core.games import DEFAULT_GAME
from ssa_wargame.envs.core.saving import write_whole
from ssa_wargame.envs.files import Line, Section, read_yaml, validate
from ssa_wargame.experiments.folders import fresh_folder

from . import CHECKOUT
from .options import NewFolder

PROGRAMS = {
    "ssa-wargame": [sys.executable, "-m", "ssa_wargame.app"],
    "python": [sys.executable],
    "pytest": [sys.executable, "-m", "pytest"],
}
Command = Annotated[str, Field(pattern=rf"^({'|'.join(PROGRAMS)}) ")]
FileName = Annotated[str, Field(pattern=r"^[\w.-]+$")]


class Figure(Section):
    about: Line
    seconds: int = Field(gt=0)  # roughly, at full size on two cores
    commands: tuple[Command, ...] = Field(min_length=1)
    small: tuple[Command, ...] = ()  # a quick check; by default, the same commands
    images: dict[FileName, str] = Field({})  # each file in docs/, and where the commands put it
    results: dict[FileName, str] = Field({})  # the same for configs/results/GAME/NAME/


def shipped_figures() -> dict[str, Figure]:
    path = Path(__file__).with_suffix(".yaml")
    return {name: validate(Figure, keys, path) for name, keys in read_yaml(path).items()}


def chosen_figures(names: Sequence[str]) -> dict[str, Figure]:
    """Those named, or else all, the quickest first."""
    figures = shipped_figures()
    if unknown := [name for name in names if name not in figures]:
        raise InputError(f"No figure is called {unknown[0]!r:.60}. Try: {', '.join(figures)}.")
    return {n: figures[n] for n in sorted(names or figures, key=lambda n: figures[n].seconds)}


def remake(
    name: str, figure: Figure, out: Path, small: bool, on_command: Callable[[str], object]
) -> str | None:
    """Write `NAME.txt` and the figure's images into `out`. Returns what went wrong, if anything."""
    work, problems, transcript = out / name, [], b""
    work.mkdir()
    paths = os.environ.get("PYTHONPATH"), str(CHECKOUT)  # so that `benchmarks` is found from `work`
    for command in (small and figure.small) or figure.commands:
        on_command(command)
        transcript += f"$ {command}\n".encode()
        program, *arguments = shlex.split(command)
        done = subprocess.run(
            [*PROGRAMS[program], *arguments],
            cwd=CHECKOUT if program == "pytest" else work,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        transcript += done.stdout + (done.stderr if done.returncode else b"") + b"\n"
        write_whole(out / f"{name}.txt", transcript)
        if done.returncode:
            last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            problems.append(f"`{command}` failed: {last:.300}")
    for image, made in figure.images.items():
        if (work / made).is_file():
            write_whole(out / image, (work / made).read_bytes())
        elif not problems:
            problems.append(f"Its commands did not write {made}.")
    return " ".join(problems) or None


def publish(name: str, figure: Figure, out: Path, docs: Path) -> None:
    """Replace the project's copies of what `remake` wrote into `out`."""
    for image in figure.images:
        write_whole(docs / image, (out / image).read_bytes())
    for result, made in figure.results.items():
        stored = docs.resolve().parent / "configs" / "results" / DEFAULT_GAME / name / result
        write_whole(stored, (out / name / made).read_bytes())


def figures(
    names: Annotated[
        list[str] | None, typer.Argument(help="Which to remake.", show_default="all")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Only list them, with times.")] = False,
    small: Annotated[
        bool, typer.Option("--small", help="A quick check, whose numbers mean nothing.")
    ] = False,
    out: NewFolder = None,
    docs: Annotated[
        Path | None, typer.Option(help="Also replace the images in this folder of docs.")
    ] = None,
) -> None:
    """Remake the docs' plots and tables of measurements. Exits 1 if any fails."""

    chosen = chosen_figures(names or ())
    if docs and small:
        raise InputError("Small figures do not belong in the docs. Leave out --small or --docs.")
    if docs and not (docs.is_dir() and (docs.resolve().parent / "configs").is_dir()):
        raise InputError(f"{docs}: give --docs the project's folder `docs`.")
    if listing or not small:
        table = Table("figure", Column("time", justify="right"), "about", box=None)
        for name, figure in chosen.items():
            table.add_row(name, _rough(figure.seconds), figure.about)
        total = _rough(sum(figure.seconds for figure in chosen.values()))
        console.print(table, f"In all, about {total} on two cores.")
    if listing:
        return
    folder, failed = fresh_folder(out, "figures"), False
    for name, figure in chosen.items():
        if problem := remake(name, figure, folder, small, lambda line: errors.print(f"$ {line}")):
            errors.print(plain(f"FAILED: {name}: {problem}"))
            failed = True
        elif docs:
            publish(name, figure, folder, docs)
    console.print(plain(f"Wrote each figure's output and images to {folder}"), soft_wrap=True)
    if failed:
        raise typer.Exit(1)


def _rough(seconds: int) -> str:
    return f"{seconds} s" if seconds < 90 else f"{seconds / 60:.0f} min"
