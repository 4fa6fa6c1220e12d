"""Rows of figures, printed as a table or as JSON."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import isnan
from typing import Any

import typer
from rich.console import Console
from rich.table import Column, Table

from .consoles import console, plain

Row = Mapping[Any, Any]
Figures = Mapping[str, Callable[[Row], str]]  # each column's heading, and its cell for a row


def print_table(rows: Sequence[Row], names: Sequence[str], figures: Figures, kept: str) -> None:
    """What all rows share goes above the table, and a column with no figure is left out."""
    shared = [n for n in names if n != kept and len({row[n] for row in rows}) == 1]
    varied = [name for name in names if name not in shared]
    filled = {heading: cell for heading, cell in figures.items() if any(map(cell, rows))}
    table = Table(*varied, *(Column(heading, justify="right") for heading in filled), box=None)
    for row in rows:
        table.add_row(*(plain(row[n]) for n in varied), *(cell(row) for cell in filled.values()))
    if shared:
        console.print(plain(", ".join(f"{n}: {rows[0][n]}" for n in shared)), soft_wrap=True)
    # Wide enough that no figure is ever cut short.
    Console(width=1000, markup=False, emoji=False, highlight=False).print(table)


def print_rows(rows: Sequence[Any], as_json: bool = False) -> None:
    """Named tuples, with a column for each field."""
    fields = [row._asdict() for row in rows]
    if as_json:
        typer.echo(json.dumps({"rows": fields}))
    elif fields:
        names = [name for name, first in fields[0].items() if isinstance(first, str)]
        figures = {n.replace("_", "\n"): partial(_cell, n) for n in fields[0] if n not in names}
        print_table(fields, names, figures, kept=next(iter(names), ""))


def _cell(name: str, row: Row) -> str:
    if isinstance(value := row[name], float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else plain(str(value))


def signed(value: float | None) -> str:
    return "" if value is None or isnan(value) else f"{value:+.3f}"


def interval(low: float | None, high: float | None) -> str:
    return signed(low) and f"{signed(low)} to {signed(high)}"


def estimated(found: tuple[float, float, float]) -> str:
    """A mean, with its interval."""
    mean, low, high = found
    return f"{signed(mean)} ({interval(low, high)})"
