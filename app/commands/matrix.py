"""`ssa-wargame scenario import`, and what `scenario check` shows for a matrix game."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ...envs.core import InputError, Scenario
from ...envs.core.saving import write_whole
from ...envs.matrix.checking import fact_groups, warnings
from ...envs.matrix.game import Matrix
from ...envs.matrix.snow_globe import imported
from ..terminal.consoles import console, errors, plain


def import_game(
    file: Annotated[Path, typer.Argument(help="A game file of Snow Globe.")],
    out: Annotated[
        Path | None, typer.Option(help="A new file to write.", show_default="standard output")
    ] = None,
) -> None:
    """Make a matrix scenario of a Snow Globe game, and say what was not carried over."""
    if out and out.exists():
        raise InputError(f"{out}: it exists, and stays. Give --out a new file.")
    text, notes = imported(file)
    if out:
        write_whole(out, text.encode())
        console.print(plain(f"Wrote {out}."), soft_wrap=True)
    else:
        typer.echo(text, nl=False)
    for note in notes:
        (console if out else errors).print(plain(f"- {note}"), soft_wrap=True)


def show_facts(game: Scenario, as_json: bool) -> None:
    assert isinstance(game, Matrix)
    groups, doubts = fact_groups(game), warnings(game)
    if as_json:
        typer.echo(json.dumps({"scenario": game.name, "facts": groups, "warnings": doubts}))
        return
    count = sum(map(len, groups.values()))
    summary = f"{game.name}: {len(game.parties)} parties, {game.turns} turns and {count} facts."
    console.print(plain(summary))
    for title, facts in groups.items():
        console.print(plain(f"\n{title}"), style="bold")
        for fact in facts:
            console.print(plain(f"- {fact}"), soft_wrap=True)
    for doubt in doubts:
        console.print(plain(f"Warning: {doubt}"), style="yellow")
