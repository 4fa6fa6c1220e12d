"""Orbit Mean-Elements Messages, as JSON, CSV, XML or KVN."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from xml.parsers import expat

from ..files import InputError
from .elements import RANGES, Elements, checked, norad_number
from .text_fields import label, rows

REQUIRED = ("NORAD_CAT_ID", "EPOCH", *RANGES)
# Elements of another theory, frame or clock would give wrong orbits with no error.
EXPECTED = {
    "MEAN_ELEMENT_THEORY": ("SGP4", "SGP/SGP4", "SDP4", "TLE"),
    "REF_FRAME": ("TEME",),
    "TIME_SYSTEM": ("UTC",),
    "CENTER_NAME": ("EARTH",),
}
KEYS = frozenset((*REQUIRED, *EXPECTED, "OBJECT_NAME", "EPHEMERIS_TYPE"))
UNITS = dict.fromkeys(RANGES, "deg") | {"MEAN_MOTION": "rev/day", "BSTAR": "1/ER"}
MAX_DEPTH = 32
_ALSO = {"BSTAR": ("1/[earth radii]", "1/earth radii"), "MEAN_MOTION": ("rev/d",)}
_SPACE = re.compile(r"\s*")
_DAY_OF_YEAR = re.compile(r"(\d{4})-(\d{3})(T.*)")

Records = Iterable[tuple[int, dict[str, str]]]


def read_csv(path: Path, text: str) -> Iterator[Elements]:
    return _elements(path, rows(path, text, {key: [key] for key in KEYS}, REQUIRED))


def read_json(path: Path, text: str) -> Iterator[Elements]:
    return _elements(path, _json_records(path, text))


def read_xml(path: Path, text: str) -> Iterator[Elements]:
    return _elements(path, _xml_records(path, text))


def read_kvn(path: Path, text: str) -> Iterator[Elements]:
    return _elements(path, _kvn_records(path, text))


def _elements(path: Path, records: Records) -> Iterator[Elements]:
    for line, fields in records:
        try:
            if missing := [key for key in REQUIRED if not fields.get(key)]:
                raise ValueError(f"this object has no {', '.join(missing)}")
            for key, allowed in EXPECTED.items():
                if (given := fields.get(key)) and given.upper() not in allowed:
                    raise ValueError(f"{key} is {given!r:.40}. Only {allowed[0]} can be used")
            number, epoch = norad_number(fields["NORAD_CAT_ID"]), _epoch(fields["EPOCH"])
            name = label(fields.get("OBJECT_NAME", ""))
            yield Elements(path, line, number, name, epoch, checked(fields))
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}.") from None


def _epoch(text: str) -> datetime:
    try:
        if not re.search(r"\d:\d\d:\d\d", text):  # a minute's error is 450 km
            raise ValueError
        if ordinal := _DAY_OF_YEAR.fullmatch(text):
            year, day, time = ordinal.groups()
            epoch = datetime.fromisoformat(f"{year}-01-01{time}") + timedelta(int(day) - 1)
        else:
            epoch = datetime.fromisoformat(text)
        return epoch.astimezone(UTC) if epoch.tzinfo else epoch.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        example = "2024-03-01T12:30:05.123456"
        raise ValueError(f"EPOCH is {text!r:.40}. Write it in full, as {example}") from None


def _json_records(path: Path, text: str) -> Records:
    """Objects are decoded one at a time, to know the line on which each starts."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)

    def skip(place: int) -> int:
        space = _SPACE.match(text, place)
        return space.end() if space else place

    place, line, counted = skip(0), 1, 0
    if in_list := text.startswith("[", place):
        place = skip(place + 1)
    try:
        while not (text.startswith("]", place) if in_list else place == len(text)):
            line, counted = line + text.count("\n", counted, place), place
            record, end = decoder.raw_decode(text, place)
            if not isinstance(record, dict):
                raise InputError(f"{path}, line {line}: expected an object with OMM's keys.")
            given = ((key.upper(), value) for key, value in record.items() if value is not None)
            yield line, {key: str(value).strip() for key, value in given if key in KEYS}
            place = skip(end)
            if text.startswith(",", place):
                place = skip(place + 1)
        if in_list and (end := skip(place + 1)) < len(text):
            raise json.JSONDecodeError("there is more after the list", text, end)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}.") from None
    except RecursionError:
        raise InputError(f"{path}, line {line}: nested too deeply to be OMM.") from None


def _kvn_records(path: Path, text: str) -> Records:
    """Lines of `KEY = value [unit]`. Each object starts with its version line."""
    start, fields = 0, dict[str, str]()
    for line, written in enumerate(text.split("\n"), start=1):
        key, _, value = (part.strip(" \t\xa0\ufeff") for part in written.partition("="))
        if (key := key.upper()) == "CCSDS_OMM_VERS":
            if fields:
                yield start, fields
            start, fields = line, {}
        elif key in fields:
            raise InputError(
                f"{path}, line {line}: a second {key}. Start each object with CCSDS_OMM_VERS."
            )
        elif key in KEYS:
            if key in UNITS:
                value, _, unit = (part.strip() for part in value.removesuffix("]").partition("["))
                if unit.lower() not in ("", "n/a", UNITS[key].lower(), *_ALSO.get(key, ())):
                    raise InputError(
                        f"{path}, line {line}: {key} is in {unit!r:.20}. Give it in {UNITS[key]}."
                    )
            start, fields[key] = start or line, value
    if fields:
        yield start, fields


def _xml_records(path: Path, text: str) -> Records:
    """Each `segment`. A DOCTYPE is refused, so no entity is expanded and nothing is fetched."""
    parser = expat.ParserCreate()
    done: list[tuple[int, dict[str, str]]] = []
    fields: dict[str, str] = {}
    pieces: list[str] = []
    line = depth = 0
    # XML allows nothing above its declaration, not even a blank line.
    blank, text = text.count("\n", 0, text.index("<")), text.lstrip()

    def refuse(cause: str) -> None:
        raise InputError(f"{path}, line {parser.CurrentLineNumber + blank}: {cause}.")

    def start(tag: str, _attributes: object) -> None:
        nonlocal line, depth, fields
        pieces.clear()
        if (depth := depth + 1) > MAX_DEPTH:
            refuse("nested too deeply to be OMM")
        if tag.endswith("segment"):
            line, fields = parser.CurrentLineNumber + blank, {}

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        if (key := tag.rpartition(":")[2]) in KEYS:
            fields[key] = "".join(pieces).strip()
        elif key == "segment":
            done.append((line, fields))

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = pieces.append
    parser.StartDoctypeDeclHandler = lambda *_: refuse("OMM has no DOCTYPE. Remove it")
    try:
        for place in range(0, len(text), 2**20):
            parser.Parse(text[place : place + 2**20], place + 2**20 >= len(text))
            yield from done
            done.clear()
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"{path}, line {error.lineno + blank}: not valid XML: {cause}.") from None
