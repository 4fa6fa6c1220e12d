"""Two-line elements, with or without a name above each pair."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sgp4.io import compute_checksum

from ..files import InputError
from .elements import Elements, catalogue_number, checked
from .sheets import label, number

WIDTH = 69
ELEMENT_LINE = re.compile(r"[12] +[A-Z]?\d{1,5}[A-Z]? .{20}")
# The columns of line 2, from 0.
COLUMNS = {
    "INCLINATION": slice(8, 16),
    "RA_OF_ASC_NODE": slice(17, 25),
    "ARG_OF_PERICENTER": slice(34, 42),
    "MEAN_ANOMALY": slice(43, 51),
    "MEAN_MOTION": slice(52, 63),
}


def read_tle(path: Path, text: str) -> Iterator[Elements]:
    name, at = "", 0
    first: tuple[int, int, datetime, dict[str, str]] | None = None  # line, number, epoch, the rest
    try:
        for at, raw in enumerate(text.split("\n"), start=1):
            line = raw.replace("\xa0", " ").strip().lstrip("\ufeff")
            if not line or line.startswith("#"):
                continue
            kind = line[0] if ELEMENT_LINE.match(line) else "name"
            if first and kind != "2":
                raise ValueError(f"expected line 2 of the elements that start on line {first[0]}")
            if kind == "name":
                name = label(line.removeprefix("0 "))
            elif kind == "1":
                _verify(line)
                fields = {"BSTAR": _drag(line), "EPHEMERIS_TYPE": line[62]}
                first = (at, catalogue_number(line[2:7]), _epoch(line), fields)
            elif first is None:
                raise ValueError("line 2 of a set of elements has no line 1 above it")
            else:
                _verify(line)
                start, listed, epoch, fields = first
                if (own := catalogue_number(line[2:7])) != listed:
                    raise ValueError(f"this is object {own}, but line {start} is object {listed}")
                fields |= {key: line[columns].strip() for key, columns in COLUMNS.items()}
                fields["ECCENTRICITY"] = f".{line[26:33].replace(' ', '0')}"
                yield Elements(path, start, listed, name, epoch, checked(fields))
                name, first = "", None
        if first:
            at = first[0]
            raise ValueError("line 1 of a set of elements has no line 2 below it")
    except ValueError as error:
        raise InputError(f"{path}, line {at}: {error}.") from None


def _verify(line: str) -> None:
    """Columns past the checksum are ignored."""
    if len(line) < WIDTH or not line[:WIDTH].isascii():
        raise ValueError(
            f"a line of elements has {WIDTH} plain characters in fixed columns, and this has "
            f"{sum(c.isascii() for c in line[:WIDTH])}. Copy it again with its spaces"
        )
    if line[WIDTH - 1] != str(expected := compute_checksum(line)):
        raise ValueError(
            f"bad checksum: the line ends in {line[WIDTH - 1]!r}, but its digits give {expected}. "
            "Copy it again from its source"
        )
    # A checksum does not notice a space that has moved.
    points = (23, 34) if line[0] == "1" else (11, 20, 37, 46, 54)
    if any(line[column] != "." for column in points):
        raise ValueError("the values are not in their columns. Copy it again with its spaces")


def _epoch(line: str) -> datetime:
    year = int(number(line[18:20], "the epoch's year", 0, 99))
    day = number(line[20:32], "the epoch's day", 0, 367)
    return datetime(year + (2000 if year < 57 else 1900), 1, 1, tzinfo=UTC) + timedelta(day - 1)


def _drag(line: str) -> str:
    """` 12345-4` is 0.12345e-4. An exponent of two digits takes the place of the sign."""
    if line[58] == "-":
        return f".{line[53:58]}e{line[58:61]}"
    digits, exponent = line[54:59].replace(" ", "0"), line[59:61].replace(" ", "0")
    return f"{line[53].strip()}.{digits}e{exponent}"
