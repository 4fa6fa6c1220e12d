"""Two-line elements, with or without a name above each pair."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from sgp4.io import compute_checksum

from ..files import InputError
from .elements import Elements, checked, norad_number
from .text_fields import label, number

WIDTH = 69  # with the checksum. Columns past it are ignored
ELEMENT_LINE = re.compile(r"[12]\s+[A-Z]?\d{1,5}[A-Z]?\s.{20}")
# For line 1 and line 2: each value's columns, from 0, and the columns of the decimal points.
COLUMNS = {
    "1": {
        "NUMBER": slice(2, 7),
        "EPOCH": slice(18, 32),
        "BSTAR": slice(53, 61),
        "EPHEMERIS_TYPE": slice(62, 63),
    },
    "2": {
        "NUMBER": slice(2, 7),
        "INCLINATION": slice(8, 16),
        "RA_OF_ASC_NODE": slice(17, 25),
        "ECCENTRICITY": slice(26, 33),
        "ARG_OF_PERICENTER": slice(34, 42),
        "MEAN_ANOMALY": slice(43, 51),
        "MEAN_MOTION": slice(52, 63),
    },
}
POINTS = {"1": (23, 34), "2": (11, 20, 37, 46, 54)}
# The same values with single spaces between them, as a web page shows them.
_NUMBER, _ANGLE = r"([A-Z]?\d{1,5})", r"(\d{1,3}\.\d{4})"
_POWER = r"(?:[-+]?\d{5}[-+ ]\d|\d{5}-\d\d)"
SPACED = {
    "1": re.compile(
        rf"1 {_NUMBER}[A-Z]? (?:\d{{5}}[A-Z]{{0,3}} )?(\d{{5}}\.\d{{8}}) [-+0]?\.\d{{8}} "
        rf"{_POWER} ({_POWER}) (\d) \d{{1,5}}"
    ),
    "2": re.compile(
        rf"2 {_NUMBER} {_ANGLE} {_ANGLE} (\d{{7}}) {_ANGLE} {_ANGLE} (\d\d?\.\d{{8}}) ?\d{{1,6}}"
    ),
}


class _Line(NamedTuple):
    at: int
    text: str

    @property
    def aligned(self) -> bool:
        """A checksum does not notice a space that has moved. This does."""
        text = self.text[:WIDTH]
        points = POINTS[text[0]]
        return len(text) >= WIDTH - 1 and text.isascii() and all(text[p] == "." for p in points)

    @property
    def whole(self) -> bool:
        return self.aligned and len(self.text) >= WIDTH


def read_tle(path: Path, text: str) -> Iterator[Elements]:
    name, at = "", 0
    first: _Line | None = None
    try:
        for at, raw in enumerate(text.split("\n"), start=1):
            line = raw.replace("\xa0", " ").strip().lstrip("\ufeff")
            if not line or line.startswith("#"):
                continue
            kind = line[0] if ELEMENT_LINE.match(line) else "name"
            if first and kind != "2":
                raise ValueError(f"expected line 2 of the elements that start on line {first.at}")
            if kind == "name":
                name = label(line.removeprefix("0 "))
            elif kind == "1":
                first = _Line(at, line)
            elif first is None:
                raise ValueError("line 2 of a set of elements has no line 1 above it")
            else:
                second = _Line(at, line)
                summed = _has_checksums(first, second)
                collapsed = "  " not in first.text + second.text
                at = first.at
                fields = _values(first, summed, collapsed)
                listed, epoch = norad_number(fields["NUMBER"]), _epoch(fields["EPOCH"])
                fields["BSTAR"] = _drag(fields["BSTAR"].rjust(8))
                at = second.at
                fields |= _values(second, summed, collapsed)
                if (own := norad_number(fields["NUMBER"])) != listed:
                    raise ValueError(
                        f"this is object {own}, but line {first.at} is object {listed}"
                    )
                fields["ECCENTRICITY"] = f".{fields['ECCENTRICITY'].replace(' ', '0')}"
                values = checked({key: value.strip() for key, value in fields.items()})
                yield Elements(path, first.at, listed, name, epoch, values)
                name, first = "", None
        if first:
            at = first.at
            raise ValueError("line 1 of a set of elements has no line 2 below it")
    except ValueError as error:
        raise InputError(f"{path}, line {at}: {error}.") from None


def _has_checksums(first: _Line, second: _Line) -> bool:
    """Both lines have one or neither has, so a line that has lost a character is still caught.

    Without its columns, a line's last digit could as well belong to the value before it. There the
    only sign is the set number 999, which published elements now all carry, with nothing after it.
    """
    if first.whole or second.whole:
        return True
    return not ((first.aligned and second.aligned) or first.text.split()[-1] == "999")


def _values(line: _Line, summed: bool, collapsed: bool) -> dict[str, str]:
    text, columns = line.text, COLUMNS[line.text[0]]
    if line.whole:
        text, values = text[:WIDTH], {key: text[place] for key, place in columns.items()}
    elif (collapsed or (line.aligned and not summed)) and (
        found := SPACED[text[0]].fullmatch(text := " ".join(text.split()))
    ):
        values = dict(zip(columns, found.groups(), strict=True))
    else:
        raise ValueError(
            "this line of elements has lost or gained characters, so its values cannot be told "
            "apart. Copy it again from its source"
        )
    if summed and text[-1] != str(expected := compute_checksum(text[:-1])):
        raise ValueError(
            f"bad checksum: the line ends in {text[-1]!r}, but its digits give {expected}. "
            f"{'Its checksum may be missing too. ' * collapsed}Copy it again from its source"
        )
    return values


def _epoch(text: str) -> datetime:
    year = int(number(text[:2], "the epoch's year", 0, 99))
    day = number(text[2:], "the epoch's day", 0, 367)
    return datetime(year + (2000 if year < 57 else 1900), 1, 1, tzinfo=UTC) + timedelta(day - 1)


def _drag(text: str) -> str:
    """` 12345-4` is 0.12345e-4. An exponent of two digits takes the place of the sign."""
    if text[5] == "-":
        return f".{text[:5]}e{text[5:]}"
    digits, exponent = text[1:6].replace(" ", "0"), text[6:].replace(" ", "0")
    return f"{text[0].strip()}.{digits}e{exponent}"
