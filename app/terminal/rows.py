"""Rows of figures, printed for people or as JSON."""

import json
from collections.abc import Sequence
from typing import Any

import typer
from rich.table import Table

from .consoles import console


def print_rows(rows: Sequence[Any], as_json: bool = False) -> None:
    """Named tuples as a table, or as JSON."""
    if as_json:
        typer.echo(json.dumps({"rows": [row._asdict() for row in rows]}))
        return
    table = Table(box=None)
    for name, first in rows[0]._asdict().items() if rows else ():
        table.add_column(
            name.replace("_", "\n"), justify="left" if isinstance(first, str) else "right"
        )
    for row in rows:
        table.add_row(*map(_cell, row))
    console.print(table)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
