"""Files of elements, in any of the formats, and picking objects from them."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from ..files import InputError, read_text
from . import omm
from .elements import NORAD_NUMBER, Elements, norad_number
from .text_fields import label
from .tle import read_tle

MAX_MEGABYTES = 128
MAX_SETS = 200_000
_OMM_HEADING = re.compile(r"(?i)norad.?cat.?id|mean.?motion|eccentricity")
_KVN_LINE = re.compile(r"(?im)^[ \t]{0,40}(CCSDS_OMM_VERS|MEAN_MOTION)[ \t\xa0]*=")
_TLE_LINE = re.compile(r"(?m)^\s{0,9}1\s+[A-Z]?\d{1,5}[A-Z]?\s")


def read_elements(path: Path) -> list[Elements]:
    """Every set of elements in a file. Its content tells the format, whatever its name."""
    text = read_text(path, MAX_MEGABYTES)
    found = list(islice(_parse(path, text), MAX_SETS + 1))
    if len(found) > MAX_SETS:
        raise InputError(f"{path}: more than the limit of {MAX_SETS:,} sets of elements.")
    if not found:
        raise InputError(
            f"{path}: no elements found. Give two- or three-line elements, "
            "or OMM as JSON, CSV, XML or KVN."
        )
    return found


def _parse(path: Path, text: str) -> Iterator[Elements]:
    head = text[: 2**14].lstrip()
    if head.startswith("<"):
        return omm.read_xml(path, text)
    if re.match(r"\{|\[\s*[\[\]{]", head) or '"EPOCH":' in head:
        return omm.read_json(path, text)
    if _KVN_LINE.search(head):
        return omm.read_kvn(path, text)
    if _OMM_HEADING.search(head) and not _TLE_LINE.search(head):
        return omm.read_csv(path, text)
    return read_tle(path, text)


class ElementFiles:
    """The objects in some files. Of several sets for one, it keeps the nearest to a time."""

    def __init__(self, paths: Sequence[Path], near: datetime | None = None) -> None:
        self._source = ", ".join(map(str, paths))
        self.objects: dict[int, Elements] = {}
        self._names: dict[str, set[int]] = {}
        for found in (found for path in paths for found in read_elements(path)):
            kept = self.objects.setdefault(found.number, found)
            if near and abs(found.epoch - near) != abs(kept.epoch - near):
                better = abs(found.epoch - near) < abs(kept.epoch - near)
            else:
                better = found.epoch > kept.epoch
            if better:
                self.objects[found.number] = found
            if found.name:
                self._names.setdefault(found.name.upper(), set()).add(found.number)

    def pick(self, wanted: str) -> Elements:
        """The object with this catalogue number or name."""
        key = label(wanted).upper()
        if NORAD_NUMBER.fullmatch(key) and norad_number(key) in self.objects:
            return self.objects[norad_number(key)]
        numbers = sorted(self._names.get(key, ()))
        if len(numbers) == 1:
            return self.objects[numbers[0]]
        if numbers:
            raise InputError(
                f"{self._source}: {len(numbers)} objects are named {key!r}, among them "
                f"{', '.join(map(str, numbers[:5]))}. Give a catalogue number."
            )
        near = [name for name in self._names if key and key in name][:3]
        near = near or get_close_matches(key, self._names, cutoff=0.75)
        hint = f"Did you mean {' or '.join(map(repr, near))}?" if near else ""
        hint = hint or "Give a catalogue number or a whole name."
        raise InputError(f"{self._source}: no object {key!r}. {hint}")
