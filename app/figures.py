"""`ssa-wargame figures`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table

from ..envs.core import InputError
from .terminal.consoles import console, errors, plain


def figures(
    names: Annotated[
        list[str] | None, typer.Argument(help="Which to remake.", show_default="all")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Only list them, with times.")] = False,
    small: Annotated[
        bool, typer.Option("--small", help="A quick check, whose numbers mean nothing.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="A new or empty folder.", show_default="one under runs")
    ] = None,
    docs: Annotated[
        Path | None, typer.Option(help="Also replace the images in this folder of docs.")
    ] = None,
) -> None:
    """Remake the docs' plots and tables of measurements. Exits 1 if any fails."""
    from ..experiments.figures import chosen_figures, publish, remake
    from ..experiments.folders import fresh_folder

    chosen = chosen_figures(names or ())
    if docs and small:
        raise InputError("Small figures do not belong in the docs. Leave out --small or --docs.")
    if docs and not all((docs / figure.page).is_file() for figure in chosen.values()):
        raise InputError(f"{docs}: give --docs the project's folder `docs`.")
    if listing or not small:
        table = Table("figure", Column("time", justify="right"), "page", "about", box=None)
        for name, figure in chosen.items():
            table.add_row(name, _rough(figure.seconds), figure.page, figure.about)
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
