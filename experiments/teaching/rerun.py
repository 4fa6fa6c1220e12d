"""Runs the notebooks from top to bottom, and stores them with their outputs.

python -m ssa_wargame.experiments.teaching.rerun --out FOLDER
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from ...agents.extras import require
from ...envs.core import InputError
from ...envs.core.saving import write_whole
from ...envs.files import CONFIGS
from ..folders import fresh_folder
from . import SMALL

NOTEBOOKS = CONFIGS.resolve().parent / "notebooks"
NAMES = (
    "1-first-game",
    "2-cfr-and-learning",
    "3-price-of-words",
    "4-three-decisions",
    "5-workbook",
    "6-counter-drone",
)
CELL_SECONDS = 3600


def chosen_notebooks(names: list[str]) -> list[Path]:
    """Those whose names hold one of these words, or else all. A user's own copies are not run."""
    for name in names:
        if not any(name in own for own in NAMES):
            known = ", ".join(NAMES)
            raise InputError(f"No notebook has {name!r:.60} in its name. There are: {known}.")
    chosen = [own for own in NAMES if not names or any(name in own for name in names)]
    return [NOTEBOOKS / f"{name}.ipynb" for name in chosen]


def executed(path: Path, folder: Path, small: bool = False) -> Any:
    """The notebook after a run in `folder`, on this Python. A cell that raises stops it."""
    import nbformat
    from jupyter_client.kernelspec import KernelSpecManager
    from nbclient import NotebookClient

    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
    )
    # With no folders to search, `python3` is this Python and not one that the user has registered.
    kernels: Any = client.create_kernel_manager()
    kernels.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    kernels.transport_encryption = "auto"
    environment = os.environ | {SMALL: str(int(small))}
    return client.execute(cwd=str(folder), env=environment, cleanup_kc=True)


def main(
    names: Annotated[list[str] | None, typer.Argument(help="Parts of their names.")] = None,
    out: Annotated[Path | None, typer.Option(help="A new or empty folder.")] = None,
    in_place: Annotated[bool, typer.Option("--in-place", help="Replace their outputs.")] = False,
    small: Annotated[bool, typer.Option("--small", help="A quick check.")] = False,
) -> None:
    """Run the notebooks, and write them with their outputs."""
    require("notebooks")
    import nbformat

    if in_place and (out or small):
        raise InputError("--in-place stores a full run, and takes neither --out nor --small.")
    paths = chosen_notebooks(names or [])
    folder = NOTEBOOKS if in_place else fresh_folder(out, "notebooks")
    for path in paths:
        with TemporaryDirectory() as scratch:
            text = nbformat.writes(executed(path, Path(scratch), small))
        write_whole(folder / path.name, f"{text}\n".encode())
        print(f"Wrote {folder / path.name}", flush=True)


if __name__ == "__main__":
    try:
        typer.run(main)
    except InputError as error:
        sys.exit(str(error))
