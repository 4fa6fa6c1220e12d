"""Rows of scores as a table in the terminal."""

from collections.abc import Callable, Mapping, Sequence
from math import isnan
from typing import Any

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


def signed(value: float | None) -> str:
    return "" if value is None or isnan(value) else f"{value:+.3f}"


def interval(low: float | None, high: float | None) -> str:
    return signed(low) and f"{signed(low)} to {signed(high)}"
