"""Students' IDs and emails. They stay out of the records, which both sides may download."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, ValidationError

from ....envs.core import InputError, Side
from ....envs.core.saving import write_whole
from ....envs.files import ONE_LINE, Section
from ...record.notes import MAX_NAME, MAX_TEAM, Student


class Enrolled(Section):
    name: str
    id: str = ""
    email: str = ""

    @classmethod
    def of(cls, entry: str) -> Self:
        """From `Ada Ng`, `Ada Ng <1234>` or `Ada Ng <1234, ada@example.edu>`."""
        if not (parts := re.fullmatch(r"([^<>]*[^<>\s])\s*<([^<>]+)>", entry)):
            return cls(name=entry)
        marks = [mark.strip() for mark in parts[2].split(",")]
        email = next((mark for mark in marks if "@" in mark[1:]), "")
        return cls(name=parts[1], id=", ".join(m for m in marks if m and m != email), email=email)

    def __str__(self) -> str:
        marks = ", ".join(filter(None, (self.id, self.email)))
        return f"{self.name} <{marks}>" if marks else self.name

    def is_marked_as(self, other: "Enrolled") -> bool:
        return bool(self.id == other.id != "" or self.email.lower() == other.email.lower() != "")

    def may_be(self, other: "Enrolled") -> bool:
        """They have one name, and no ID or email tells them apart."""
        apart = (self.id and other.id) or (self.email and other.email)
        return self.name == other.name and not apart


def _short_name(entry: str) -> str:
    if len(Enrolled.of(entry).name) > MAX_NAME:
        raise ValueError(f"a name may have {MAX_NAME} characters")
    return entry


Entry = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=400, pattern=ONE_LINE),
    AfterValidator(_short_name),
]
Team = Annotated[tuple[Entry, ...], Field(max_length=MAX_TEAM)]


class RegisterFile(Section):
    version: Literal[1] = 1
    students: dict[str, Enrolled] = Field(default_factory=dict)  # by game, side and key


class Register:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, Lock()
        try:
            text = path.read_text(encoding="utf-8-sig") if path.exists() else "{}"
            self._students = RegisterFile.model_validate_json(text).students
        except (ValidationError, UnicodeError):
            raise InputError(
                f"{path} is damaged. Delete it to go on without the students' IDs and emails."
            ) from None

    def look_up(self, game: str, side: Side, student: Student) -> Enrolled:
        return self._students.get(f"{game}/{side.key}/{student.key}") or Enrolled(name=student.name)

    @contextmanager
    def enrolling(self) -> Iterator[None]:
        """Call `enrol` in here. The file is written once, at the end."""
        with self._lock:
            before = dict(self._students)
            try:
                yield
            finally:
                if self._students != before:
                    file = RegisterFile(students=self._students)
                    write_whole(self._path, file.model_dump_json(indent=1).encode(), private=True)

    def enrol(
        self,
        game: str,
        side: Side,
        entries: Sequence[str],
        earlier: Sequence[Student] = (),
        given: Sequence[str] = (),
    ) -> tuple[list[str], list[str]]:
        """The names and keys of a seat's students. One who had the seat `earlier` keeps theirs.

        With keys `given`, the entries are those students, whatever they are now called.
        """
        known = {student.key: self.look_up(game, side, student) for student in earlier}
        students = [Enrolled.of(entry) for entry in entries]
        keys = list(given) or [""] * len(students)
        for same in (Enrolled.is_marked_as, Enrolled.may_be):
            for at, student in enumerate(students):
                free = (key for key, was in known.items() if key not in keys and same(student, was))
                keys[at] = keys[at] or next(free, "")
        keys = [key or secrets.token_hex(4) for key in keys]
        for key, student in zip(keys, students, strict=True):
            if student.id or student.email or f"{game}/{side.key}/{key}" in self._students:
                self._students[f"{game}/{side.key}/{key}"] = student
        return [student.name for student in students], keys
