"""A roster's text as rows of cells, and a first guess at what its columns hold."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field

from ....envs.core import InputError
from ....envs.files import Section

MAX_LINES, MAX_COLUMNS = 5000, 2000
HEADINGS_WITHIN = 20  # rows, so that a title may stand above them

Separator = Literal[",", ";", "\t", "|", ""]  # the last is for one name a line
Role = Literal["name", "first", "last", "id", "email", "team", "side"]
NAMES: tuple[Role, ...] = ("first", "name", "last")
# The headings that suggest each role, the likeliest first.
HEADINGS: dict[Role, tuple[str, ...]] = {
    "name": (
        "((full|display|cadet|participant|player) ?)?names?( last first| first last)?",
        "students?|player|participant",
    ),
    "first": ("(first|given|fore) ?names?( s)?|first",),
    "last": ("(last|family|sur) ?name|last",),
    "id": (
        "student (id|number|no)|sis user id|id number|org defined id",
        "user id",
        "id",
        "user ?name|(sis )?login id",
    ),
    "email": ("e ?mail( address)?",),
    "team": (
        "(project |lab )?teams?( ?name)?",
        "team ?(number|no|id|code|1)",
        "(project |lab )?groups?( ?name)?",
        "group ?(number|no|id|code|1)",
    ),
    "side": ("side",),
}
_NOTHING = re.compile(
    r"(?i)[^\w\u2600-\U0010ffff]*|\W{0,2}(n[/.]?a|none|null|nan|tb[acd]|solo|alone|individual|"
    r"(un|not )assigned|(no|not in a) (team|group)s?)\W{0,2}"
)
_HINT = re.compile(r"(?i)(?<!nick)(?<!nick )name|first|given|last$|family")
_FAMILY = re.compile(r"(?i)last|family|sur|\bl ?name")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
# A second column, and not the rest of a name such as `Ng, Zoë` or `Li, Sam, Jr.`
_SECOND_COLUMN = re.compile(r"(?i)[;\t|@]|,\S|,[^,]*,(?! (jr|sr|i{2,3}|iv)\b)|, (blue|red|\d+)$")


class Layout(Section):
    """How to read a roster. What is None is guessed."""

    separator: Separator | None = None
    heading: Annotated[int, Field(ge=0)] | None = None  # the line of headings, or 0 for none
    columns: dict[Role, Annotated[int, Field(ge=0)]] | None = None  # counted from 0
    seated: tuple[int, ...] = ()  # lines that hold a student, though they do not look it


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]
    fault: str = ""  # why its cells cannot be trusted

    def cell(self, place: int | None) -> str:
        return self.cells[place] if place is not None and place < len(self.cells) else ""


class Grid(NamedTuple):
    separator: Separator
    rows: list[Row]  # all that are not blank
    heading: Row | None
    columns: dict[Role, int]

    def spare_words(self, taken: Iterable[int]) -> Iterator[int]:
        """The other columns that could hold names: they have words, which mostly differ."""
        body = self.body[:200]
        for place in sorted(set(range(len(self.heading.cells if self.heading else ()))) - {*taken}):
            if _are_words(values := _values(body, place)) and 2 * len(set(values)) > len(values):
                yield place

    @property
    def body(self) -> list[Row]:
        return [row for row in self.rows if not self.heading or row.line > self.heading.line]


def read_grid(text: str, layout: Layout) -> Grid:
    if "\0" in text or "\ufffd" in text:
        raise InputError("The roster is not UTF-8 text. In a spreadsheet, save it as CSV UTF-8.")
    lines = re.split(r"\r\n?|[\n\u2028\u2029\x85\v\f]", text.removeprefix("\ufeff").rstrip())
    if len(lines) > MAX_LINES:
        raise InputError(f"A roster may have {MAX_LINES:,} lines.")
    separator = _separator(lines) if layout.separator is None else layout.separator
    rows = _rows(lines, separator)
    if any(len(row.cells) > MAX_COLUMNS for row in rows):
        raise InputError(f"A roster may have {MAX_COLUMNS:,} columns.")
    if layout.heading is None:
        heading = _known_heading(rows) or _unknown_heading(rows, separator)
    else:
        heading = next((row for row in rows if row.line == layout.heading), None)
    grid = Grid(separator, rows, heading, {})
    return grid._replace(columns=_columns(grid) if layout.columns is None else layout.columns)


def is_nothing(cell: str) -> bool:
    """Whether a cell is a way of leaving it empty, such as `-` or `N/A`."""
    return bool(_NOTHING.fullmatch(cell))


def has_columns(line: str) -> bool:
    return bool(_SECOND_COLUMN.search(re.sub(r'<[^<>]*>|"[^"]*"', "x", line).strip(" ,;\t")))


def roles(cell: str) -> dict[Role, int]:
    """What a heading suggests, and its rank among the headings that suggest the same."""
    if cell.count("(") != cell.count(")"):  # half of `Name (Last, First)`
        return {}
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell[:80]).replace(" #", " number")
    words = re.sub(r"[\W_]+", " ", spaced).strip().casefold()
    for heading in (words, re.sub(r"^students?( s)? ", "", words)):
        for role, patterns in HEADINGS.items():
            for rank, pattern in enumerate(patterns):
                if re.fullmatch(pattern, heading):
                    return {role: rank}
    return {}


def tidy(cell: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", cell).split())
    return "".join(c for c in spaced if not unicodedata.category(c).startswith("C")).strip()


def _rows(lines: Sequence[str], separator: Separator) -> list[Row]:
    if not separator:
        rows = [Row(at, line, [_whole_line(line)]) for at, line in enumerate(lines, start=1)]
        return [row for row in rows if any(row.cells)]
    ended = [f"{line}\n" for line in lines]
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    rows, start = [], 0
    try:
        for cells in reader:
            spanned = lines[start : reader.line_num]
            # Two stray quotes, or ditto marks, make one value of the rows between them.
            if len(spanned) > 1 and all(s.count(separator) >= len(cells) - 1 for s in spanned):
                rows += [_alone(at, line, separator) for at, line in enumerate(spanned, start + 1)]
            else:
                rows.append(Row(start + 1, lines[start], [*map(tidy, cells)]))
            start = reader.line_num
    except csv.Error:  # a stray quote, which would swallow the rows below it
        rows = [_alone(at, line, separator) for at, line in enumerate(lines, start=1)]
    return [row for row in rows if any(row.cells)]


def _alone(at: int, line: str, separator: str) -> Row:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"Roster, line {at}: {error}.") from None
    return Row(
        at, line, [*map(tidy, cells)], "has a quote that is not closed" * (line.count('"') % 2)
    )


def _whole_line(line: str) -> str:
    name = re.sub(r"^([-*•]|\d{1,4}[.)]) ", "", tidy(line).strip(",; "))
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', name)
    return quoted[1].replace('""', '"').strip() if quoted else name


def _separator(lines: Sequence[str]) -> Separator:
    top = [line for line in lines if line.strip(" ,;\t|")][:HEADINGS_WITHIN]
    splits = {separator: _rows(top, separator) for separator in get_args(Separator)}
    headed = {mark: row for mark, rows in splits.items() if (row := _known_heading(rows))}
    if headed:
        best = max(headed, key=lambda mark: _recognised(headed[mark]))
        return best if len(headed[best].cells) > 1 else ""
    if 2 * sum(map(has_columns, top)) <= len(top):
        return ""
    # Names hold commas, so any other mark that splits as many rows is the likelier one.
    return max(splits, key=lambda mark: (sum(len(r.cells) > 1 for r in splits[mark]), mark != ","))


def _recognised(row: Row) -> tuple[int, bool]:
    return len({role for cell in row.cells for role in roles(cell)}), len(row.cells) > 1


def _known_heading(rows: Sequence[Row]) -> Row | None:
    def could_be(row: Row) -> bool:
        count, several = _recognised(row)
        if count != 1:
            return count > 1
        if several:  # `Player, Gary` is a student, and so is one whose team is `Team`
            named = any("name" in cell.casefold() and roles(cell) for cell in row.cells)
            return named or (has_columns(row.text) and not _has_data(row))
        return any(role in NAMES for role in roles(row.cells[0]))

    return max(filter(could_be, rows[:HEADINGS_WITHIN]), key=_recognised, default=None)


def _unknown_heading(rows: Sequence[Row], separator: Separator) -> Row | None:
    """The first full row, unless it holds what only a student's would. In a list, a lone word."""
    top = rows[:HEADINGS_WITHIN]
    if not separator:
        spaced = [" " in row.cells[0] for row in top]
        return top[0] if len(top) > 2 and not spaced[0] and all(spaced[1:]) else None
    first = next((row for row in top if sum(map(bool, row.cells)) > 1), None)
    return None if first is None or _has_data(first) else first


def _has_data(row: Row) -> bool:
    return any(re.fullmatch(rf"(?i)[a-z]?\d+|blue|red|{_EMAIL.pattern}", c) for c in row.cells)


def _columns(grid: Grid) -> dict[Role, int]:
    if not grid.separator:
        return {"name": 0}
    body = grid.body[:200]
    found: dict[Role, list[tuple[bool, int, int]]] = {}
    numbered: list[int] = []
    for place, cell in enumerate(grid.heading.cells if grid.heading else ()):
        for role, rank in roles(cell).items():
            values = _values(body, place)
            if role not in NAMES or not _mostly(r"\W?[a-zA-Z]?\d", values):
                found.setdefault(role, []).append((not values, rank, place))
            elif role == "name":  # `Student`, over numbers
                found.setdefault("id", []).append((False, len(HEADINGS["id"]), place))
                numbered.append(place)
    columns = {role: min(candidates)[-1] for role, candidates in found.items()}
    if {"first", "last"} <= columns.keys() and "name" in columns:
        spare = ("name",) if _values(body, columns["last"]) else ("first", "last")
        columns = {role: place for role, place in columns.items() if role not in spare}
    columns |= _more_names(grid, columns)
    if numbered and not columns.keys() & NAMES:  # the students go by codes
        columns = {role: at for role, at in columns.items() if at != numbered[0]}
        columns["name"] = numbered[0]
    if "email" not in columns:
        for place in range(max((len(row.cells) for row in body), default=0)):
            emails = sum(bool(_EMAIL.fullmatch(row.cell(place)[:320])) for row in body)
            if 2 * emails > len(body) and place not in columns.values():
                columns.setdefault("email", place)
    return columns


def _more_names(grid: Grid, columns: dict[Role, int]) -> dict[Role, int]:
    """A column for names, or for their missing half, whose heading only hints at it."""
    named = [role for role in NAMES if role in columns]
    if len(named) > 1 or not grid.heading:
        return {}
    hinted = [p for p in grid.spare_words(columns.values()) if _HINT.search(grid.heading.cell(p))]
    if not named:
        return {"name": hinted[0]} if len(hinted) == 1 else {}
    own = columns[named[0]]
    whole = named == ["name"] and _mostly(r".+ ", _values(grid.body[:200], own))
    if whole or not hinted:
        return {}
    nearest = min(hinted, key=lambda place: abs(place - own))
    family = named == ["first"] or _FAMILY.search(grid.heading.cell(nearest))
    return {"last" if family and named != ["last"] else "first": nearest}


def _values(rows: Sequence[Row], place: int) -> list[str]:
    return [cell for row in rows if not is_nothing(cell := row.cell(place))]


def _are_words(values: Sequence[str]) -> bool:
    return _mostly(r"[^\W\d][^\d@]*$", values)


def _mostly(pattern: str, values: Sequence[str]) -> bool:
    return 2 * sum(bool(re.match(pattern, value[:200])) for value in values) > len(values)
