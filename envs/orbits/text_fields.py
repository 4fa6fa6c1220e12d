"""The rows, names and numbers in files of orbits and stations."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..files import InputError

HEADER_WITHIN = 20  # lines, so that a title may stand above it
_UNPRINTABLE = re.compile(r"[^\w .,:()/+&'#-]+")


def label(text: str) -> str:
    """A name from a file, fit for a page, a prompt or a terminal."""
    return " ".join(_UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).split())[:40].strip()


def number(text: str, name: str, low: float, high: float) -> float:
    """Raises a ValueError, to which the caller adds the file and the line."""
    if not text:
        raise ValueError(f"{name} is missing")
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        value = math.nan
    if math.isnan(value) or "_" in text:
        raise ValueError(f"{name} is {text!r:.40}. Write a plain number, with a decimal point")
    if not low <= value <= high:
        raise ValueError(f"{name} is {value:g}, which is impossible. Give {low:g} to {high:g}")
    return value


def rows(
    path: Path, text: str, columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row of a CSV file with its line. `columns` gives the headings that each may have."""
    known = {_heading(heading): key for key, headings in columns.items() for heading in headings}
    skipped, delimiter = _find_header(text, known)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    places: dict[str, int] = {}
    width = 0
    try:
        for cells in reader:
            where = f"{path}, line {reader.line_num}"
            if reader.line_num <= skipped or not "".join(cells).strip():
                continue
            if not width:
                places, width = _places(where, cells, known, required), len(cells)
                header = cells
            elif "".join(cells[width:]).strip():
                raise InputError(
                    f"{where}: {len(cells)} values under {width} headings. "
                    f"Put quotes around any value that holds {delimiter!r}."
                )
            elif cells != header and not (cells[0].startswith("#") and len(cells) == 1):
                cells += [""] * (width - len(cells))
                row = {key: cells[place].strip() for key, place in places.items()}
                yield reader.line_num, row if delimiter == "," else _with_points(row)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: not valid CSV: {error}.") from None


def _heading(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _find_header(text: str, known: Mapping[str, str]) -> tuple[int, str]:
    """How many lines stand above the header, and what separates its headings."""
    lines = enumerate(text[: 2**16].split("\n")[:HEADER_WITHIN])
    counts = {
        (above, delimiter): sum(_heading(cell) in known for cell in line.split(delimiter))
        for above, line in lines
        for delimiter in ",;\t|"
    }
    return max(counts, key=counts.__getitem__)


def _places(
    where: str, headings: Sequence[str], known: Mapping[str, str], required: Sequence[str]
) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, heading in enumerate(headings):
        if key := known.get(_heading(heading)):
            if key in places:
                raise InputError(f"{where}: two columns give {key}. Remove or rename one.")
            places[key] = place
    if missing := [key for key in required if key not in places]:
        raise InputError(
            f"{where}: no column for {', '.join(missing)}. The header needs {', '.join(required)}."
        )
    return places


def _with_points(row: dict[str, str]) -> dict[str, str]:
    """Spreadsheets that separate with semicolons write decimal commas."""
    return {
        key: value.replace(",", ".") if _decimal_comma(key, value) else value
        for key, value in row.items()
    }


def _decimal_comma(key: str, value: str) -> bool:
    """In a height, 1,200 may as well be twelve hundred, so it is left for `number` to refuse."""
    if "," not in value or (key.endswith(("_m", "_ft")) and re.search(r",\d{3}$", value)):
        return False
    return bool(re.fullmatch(r"[-+−]?\d*,\d+([eE][-+]?\d+)?°?", value))
