"""A roster, as a spreadsheet or a person saves it, and the games that it makes."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from ....envs.core import InputError, Side
from ...record.notes import MAX_NAME, MAX_TEAM
from .register import Enrolled
from .roster_layout import (
    HEADINGS_WITHIN,
    NAMES,
    Grid,
    Layout,
    Role,
    Row,
    has_columns,
    is_nothing,
    read_grid,
    roles,
    tidy,
)

MAX_STUDENTS = 1000
# What gradebooks and spreadsheets put among the students.
_NO_STUDENT = re.compile(
    r"(?i)points possible|test student|student, test|\d+ students?|.*:|"
    r"((grand|class|overall|group|sub) ?)?(totals?|average|mean|median|sum|count)"
    r"( students)?[\W\d]*|(.* )?(roster|class list|student list)\b.*|"
    r"(total|number of) (enrol|student|record|participant).*|page \d+( of \d+)?"
)
# Dividers, titles and dates. But if most rows are like this, it is how the seats are named.
_ODD = re.compile(r"(?i)(team|group|section)\b|\d+ |[^(]*\d{3}")

Pairing = Literal["pairs", "blue", "red"]  # against each other, or all on one side


class Team(NamedTuple):
    names: tuple[str, ...]  # each with any ID and email, as `Enrolled` writes them
    side: Side | None


class LeftOut(NamedTuple):
    line: int
    text: str
    why: str
    seatable: bool  # the instructor may overrule this


class Roster:
    """Every row that is not blank is the headings, or in `students`, or in `left_out`."""

    def __init__(self, text: str, layout: Layout | None = None) -> None:
        layout = layout or Layout()
        self.grid: Grid = read_grid(text, layout)
        self.students: list[tuple[Row, Enrolled]] = []
        self.left_out: list[LeftOut] = []
        self._lines: dict[Enrolled, int] = {}  # of those who have an ID or an email
        self._guessed = layout.columns is None
        if self.grid.columns.keys() & NAMES:
            seated, heading, top = set(layout.seated), self.grid.heading, self.grid.body[:200]
            self._plain = 2 * sum(bool(_ODD.match(self._student(r).name)) for r in top) < len(top)
            sure = layout.heading is not None or (heading and any(map(roles, heading.cells)))
            for row in self.grid.rows:
                if row is not heading or not sure:
                    self._take(row, row.line in seated)

    def teams(self, labels: Sequence[str] = ("blue", "red")) -> list[Team]:
        """`labels` name the sides. Raises InputError for what the instructor must settle first."""
        if len(labels) != 2:
            raise InputError(
                f"A roster pairs two sides, and this scenario has {len(labels)}. "
                "Clear the roster, and fill the seats with Add a game."
            )
        sides = {side.key: side for side in Side}
        sides |= {label.casefold(): side for label, side in zip(labels, Side, strict=True)}
        if self.grid.rows and not self.grid.columns.keys() & NAMES:
            raise InputError("The roster has several columns. Choose the one with the names.")
        columns = self.grid.columns
        half = [role for role in NAMES if role in columns] in (["first"], ["last"])
        if half and self._guessed and any(True for _ in self.grid.spare_words(columns.values())):
            raise InputError("Only half of each name was found. Choose the columns with the names.")
        if not self.students:
            raise InputError("The roster has no names. Give one a line.")
        if len(self.students) > MAX_STUDENTS:
            raise InputError(f"A roster may have {MAX_STUDENTS:,} students.")
        teams: dict[object, Team] = {}
        for row, student in self.students:
            team, side = (self._value(row, role) for role in ("team", "side"))
            where = f"Roster, line {row.line}"
            if side and side.casefold() not in sides:
                raise InputError(f"{where}: a side is {' or '.join(labels)}, not {side!r:.40}.")
            key = unicodedata.normalize("NFKC", team).casefold().rstrip(".") or row.line
            names, earlier = teams.get(key, Team((), None))
            wanted = sides[side.casefold()] if side else earlier
            if earlier not in (None, wanted):
                raise InputError(f"{where}: team {team!r:.40} is on both sides.")
            if len(names) == MAX_TEAM:
                raise InputError(
                    f"{where}: team {team!r:.40} has over {MAX_TEAM} students, which is more than "
                    "one seat takes. Split it, or choose no column for the team."
                )
            teams[key] = Team((*names, str(student)), wanted)
        return list(teams.values())

    def _take(self, row: Row, seated: bool) -> None:
        student = self._student(row)
        fault = self._fault(row, student)
        if why := fault or (not seated and self._doubt(row, student)):
            self.left_out.append(LeftOut(row.line, tidy(row.text[:120]), why, not fault))
            return
        self.students.append((row, student))
        if student.id or student.email:
            self._lines.setdefault(student, row.line)

    def _value(self, row: Row, role: Role) -> str:
        cell = row.cell(self.grid.columns.get(role))
        return "" if is_nothing(cell) else cell

    def _student(self, row: Row) -> Enrolled:
        first, name, last = (row.cell(self.grid.columns.get(role)) for role in NAMES)
        # `Name` beside `Surname` may be the given name, or the whole one.
        words = name.replace(",", " ").split()
        first, last = (
            "" if len(words) > len(part.split()) and set(part.split()) <= set(words) else part
            for part in (first, last)
        )
        typed = Enrolled.of(" ".join(filter(re.compile(r"\w").search, (first, name, last)))[:400])
        number, email = (re.sub(r"[<>;]", "", self._value(row, role)) for role in ("id", "email"))
        return Enrolled(name=typed.name, id=number or typed.id, email=email or typed.email)

    def _fault(self, row: Row, student: Enrolled) -> str:
        if not student.name:
            return "has no name"
        if len(student.name) > MAX_NAME or len(str(student)) > 400:
            return f"is too long: a name may have {MAX_NAME} characters"
        return row.fault

    def _doubt(self, row: Row, student: Enrolled) -> str:
        heading, separator = self.grid.heading, self.grid.separator
        if row is heading:
            return "was taken for the headings"
        if heading and row.line < heading.line:
            return "is above the headings"
        if heading and (row.cells == heading.cells or roles(student.name).keys() & NAMES):
            return "repeats the headings"
        if _NO_STUDENT.fullmatch(student.name) or (self._plain and _ODD.match(student.name)):
            return "does not look like a student"
        columns = self.grid.columns
        halved = {"first", "last"} <= columns.keys() and columns.keys() & {"id", "email"}
        if halved and sum(bool(self._value(row, role)) for role in columns) == 1:
            return "has half a name, and no ID or email"
        if heading and (extra := row.cells[len(heading.cells) :]):
            split_name = ", " in row.text and '"' not in row.text and ", " not in heading.text
            if any(extra) or split_name:
                return "has more values than there are headings"
        if not separator and has_columns(row.text.replace(",", ", ").replace(",  ", ", ")):
            return "has several columns"
        return f"repeats line {self._lines[student]}" if student in self._lines else ""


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


def preview(
    text: str,
    pairing: Pairing,
    layout: Layout | None = None,
    labels: Sequence[str] = ("blue", "red"),
) -> dict[str, Any]:
    """What the instructor checks before any game is made."""
    roster, games, problem = Roster(text, layout), [], None
    try:
        games = pair(roster.teams(labels), pairing)
    except InputError as error:
        problem = str(error)
    separator, rows, heading, columns = roster.grid
    examples = [row for row, _ in roster.students[:20]] or roster.grid.body[:20]

    def sample(place: int) -> str:
        title = (heading and heading.cell(place)) or f"Column {place + 1}"
        value = next(filter(None, (row.cell(place) for row in examples)), "empty")
        return f"{title:.40} ({value:.30})"

    return {
        "games": games,
        "problem": problem,
        "students": len(roster.students),
        "left_out": [row._asdict() for row in roster.left_out],
        "separator": separator,
        "heading": heading.line if heading else 0,
        "top_rows": [(row.line, tidy(row.text[:50])) for row in rows[:HEADINGS_WITHIN]],
        "columns": columns,
        "samples": [*map(sample, range(max((len(row.cells) for row in rows), default=0)))],
    }
