"""What every CSV file needs, so that a spreadsheet shows people's text as they typed it."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from math import isnan

ENCODING = "utf-8-sig"  # without the mark, Excel garbles accents


def as_text(cell: str) -> str:
    """`cell`, with an apostrophe wherever a formula could begin.

    Where the separator is a semicolon, a cell also begins after one, or after a line break.
    """
    return re.sub(r"(^|[;\r\n])([^\S\r\n]*[=+\-@])", r"\1'\2", cell)


def csv_of(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return text.getvalue().encode(ENCODING)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "" if isnan(value) else f"{round(value, 3) + 0.0:.3f}"
    return as_text(value) if isinstance(value, str) else value
