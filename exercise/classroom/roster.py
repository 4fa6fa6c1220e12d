"""A roster, as a spreadsheet or a person saves it, and the games that it makes."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest
from typing import Literal, NamedTuple

from ...envs import InputError, Side
from ..notes import MAX_NAME, MAX_TEAM
from .register import Enrolled

MAX_STUDENTS = 1000
HEADINGS = {
    "name": ("name", "names", "student", "students", "student name", "full name", "player"),
    "first": ("first name", "firstname", "given name", "first"),
    "last": ("last name", "lastname", "surname", "family name", "last"),
    "id": ("student id", "sis user id", "id number", "student number", "id", "username"),
    "email": ("email", "email address", "e-mail", "e-mail address"),
    "team": ("team", "group"),
    "side": ("side",),
}

Pairing = Literal["pairs", "blue", "red"]  # against each other, or all on one side


class Team(NamedTuple):
    names: tuple[str, ...]  # each with any ID and email, as `Enrolled` writes them
    side: Side | None


def read_roster(text: str) -> list[Team]:
    """One name a line, or a table with a column `name` and any of the other HEADINGS."""
    teams: dict[object, Team] = {}
    for count, (line, row) in enumerate(_rows(text), start=1):
        name = row.get("name") or f"{row.get('first', '')} {row.get('last', '')}".strip()
        side = row.get("side", "").upper()
        if count > MAX_STUDENTS:
            raise InputError(f"A roster may have {MAX_STUDENTS:,} students.")
        if not 0 < len(Enrolled.of(name).name) <= MAX_NAME:
            raise InputError(f"Roster, line {line}: give a name of 1 to {MAX_NAME} characters.")
        if side and side not in Side.__members__:
            raise InputError(
                f"Roster, line {line}: a side is blue or red, not {row['side']!r:.40}."
            )
        key = unicodedata.normalize("NFKC", row.get("team", "")).casefold().rstrip(".") or line
        names, earlier = teams.get(key, Team((), None))
        wanted = Side[side] if side else earlier
        if earlier not in (None, wanted):
            raise InputError(f"Roster, line {line}: team {row['team']!r:.40} is on both sides.")
        if len(names) == MAX_TEAM:
            raise InputError(
                f"Roster, line {line}: team {row['team']!r:.40} has over {MAX_TEAM} students, "
                "which is more than one seat takes. Split it, or leave out the team column."
            )
        marks = {mark: re.sub(r"[<>;]", "", row.get(mark, "")) for mark in ("id", "email")}
        teams[key] = Team((*names, str(Enrolled(name=name, **marks))), wanted)
    if not teams:
        raise InputError("The roster has no names. Give one a line.")
    return list(teams.values())


def pair(teams: list[Team], pairing: Pairing) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """Blue's and Red's students for each game. A seat with none is an agent's."""
    if pairing != "pairs":
        sides = [Side[pairing.upper()] if team.side is None else team.side for team in teams]
        return [
            ((), team.names) if side else (team.names, ())
            for team, side in zip(teams, sides, strict=True)
        ]
    blue, red = ([team.names for team in teams if team.side is side] for side in Side)
    for team in teams:
        if team.side is None:
            (blue if len(blue) <= len(red) else red).append(team.names)
    return list(zip_longest(blue, red, fillvalue=()))


def _rows(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    if "\0" in text or "\ufffd" in text:
        raise InputError("The roster is not UTF-8 text. In a spreadsheet, save it as CSV UTF-8.")
    text = text.removeprefix("\ufeff")
    tables = [_table(text, delimiter) for delimiter in ",;\t|"]
    headed = [
        (len(columns), -at, columns, table[at + 1 :])
        for table in tables
        for at, (_, cells) in enumerate(table[:10])
        if {"name", "first", "last"} & (columns := _columns(cells)).keys()
    ]
    if not headed:
        yield from _plain(text)
        return
    _, _, columns, rows = max(headed, key=lambda found: found[:2])
    alone = list(columns.values()) == [0] and all(len(t[0][1]) == 1 for t in tables)
    if alone and not any('"' in line for line in text.splitlines()):
        yield from list(_plain(text))[1:]  # a comma is then part of a name
        return
    for line, cells in rows:
        # A long export may repeat its headings, or rule a line under them.
        if _columns(cells) != columns and re.search(r"\w", "".join(cells)):
            yield line, {key: cells[at] for key, at in columns.items() if at < len(cells)}


def _plain(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    for line, raw in enumerate(text.splitlines(), start=1):
        name = raw.strip().strip(",;\t")
        if re.search(r"[;\t|@]|,.*,|,\s*(blue|red|\d+)$", Enrolled.of(name).name, re.IGNORECASE):
            raise InputError(
                f"Roster, line {line}: {_tidy(name)!r:.60} has several columns. Give one name a "
                "line, or add a first line of headings with a column called name."
            )
        if name := _tidy(name.strip('"')):
            yield line, {"name": name}


def _table(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [_tidy(cell) for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"Roster, line {reader.line_num}: {error}.") from None
    return [(line, cells) for line, cells in rows if any(cells)]


def _columns(cells: list[str]) -> dict[str, int]:
    words = [cell.casefold().replace("_", " ") for cell in cells]
    return {
        key: words.index(found)
        for key, spellings in HEADINGS.items()
        if (found := next((word for word in spellings if word in words), None))
    }


def _tidy(cell: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", cell).split())
    return "".join(c for c in spaced if not unicodedata.category(c).startswith("C")).strip()
