"""The docs' plots and tables of measurements, each remade by the commands that its page cites.

Every command is a process of its own, so that its time and memory are its own too.
"""

import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from ..envs.core import InputError
from ..envs.core.saving import write_whole
from ..envs.files import CONFIGS, Line, Section, read_yaml, shipped_names, validate
from .grid.manifest import SOURCE

PROGRAMS = {
    "ssa-wargame": [sys.executable, "-m", "ssa_wargame.app"],
    "python": [sys.executable],
    "pytest": [sys.executable, "-m", "pytest"],
}
Command = Annotated[str, Field(pattern=rf"^({'|'.join(PROGRAMS)}) ")]
FileName = Annotated[str, Field(pattern=r"^[\w.-]+$")]


class Figure(Section):
    version: Literal[1]
    about: Line
    page: FileName  # in docs/
    seconds: int = Field(gt=0)  # roughly, at full size on two cores
    commands: tuple[Command, ...] = Field(min_length=1)
    small: tuple[Command, ...] = ()  # a quick check; by default, the same commands
    images: dict[FileName, str] = Field({})  # each file in docs/, and where the commands put it
    results: dict[FileName, str] = Field({})  # the same for configs/results/NAME/


def shipped_figures() -> dict[str, Figure]:
    paths = (CONFIGS / "figures" / f"{name}.yaml" for name in shipped_names("figures"))
    return {path.stem: validate(Figure, read_yaml(path), path) for path in paths}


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
    for command in (small and figure.small) or figure.commands:
        on_command(command)
        transcript += f"$ {command}\n".encode()
        program, *arguments = shlex.split(command)
        done = subprocess.run(
            [*PROGRAMS[program], *arguments],
            cwd=SOURCE if program == "pytest" else work,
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
        stored = docs.resolve().parent / "configs" / "results" / name / result
        write_whole(stored, (out / name / made).read_bytes())
