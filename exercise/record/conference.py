"""A staff's work in the record: the notes on one decision, and what they add up to."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from ...envs.files import Section
from ..command import Said
from ..staff.framework import Framework
from .file import Entry
from .notes import Name, Note, Student

Label = Literal["computed", "doctrine", "model knowledge", "assumption"]
Verdict = Literal["go", "concern", "stop"]


class Officer(Section):
    """A student in a role."""

    side: str
    role: str
    name: Name
    key: str = ""

    @property
    def student(self) -> Student:
        return Student(self.name, self.key)


class Staffing(Note):
    """The game's staff. The latest one holds."""

    entry = "staffing"
    framework: Framework
    figures: bool = True  # False withholds all that comes from a solver
    officers: tuple[Officer, ...] = ()


class Statement(Section):
    text: str
    label: Label  # as code found it
    source: str = ""  # of doctrine
    claimed: Label | None = None  # as a student gave it


class Course(Section):
    """A course of action."""

    key: str  # a standard order as it is typed, or else a name
    words: str
    draft: str | None = None  # the start of a move in words, if it is no standard order
    share: float | None = None  # of the mix from which the recommendation is drawn
    worth: float | None = None
    worst: float | None = None  # its worth if the opponent sees it coming
    spends: str = ""
    risk: str = ""


class Objection(Section):
    course: str
    role: str
    verdict: Literal["concern", "stop"]
    why: str
    missing: str
    consults: str


class HandOver(Section):
    sender: str
    receiver: str
    text: str  # empty if nothing came


class Assessment(Section):
    role: str
    verdict: Verdict | None  # None: a student has not reported
    statements: tuple[Statement, ...]
    worksheet: tuple[str, ...]  # all that the engine gave the role. The first line is handed on
    prefers: str = ""  # a course
    warned: bool | None = None  # as in a student's report


class Seam(Section):
    """A wrong input that the drill has put into a hand-over."""

    sender: str
    receiver: str
    shown: str
    truth: str
    sound: str  # the course that would have been recommended, in words


class Brief(Note):
    """All that the staff puts before the commander. A later one for a decision replaces it."""

    entry = "brief"
    source: Literal["solver", "estimate", "mix", "policy", "script", "rules"]
    allowed: tuple[str, ...]  # the orders of whoever was to move, since a partner may take over
    courses: tuple[Course, ...]
    recommended: str  # a course; empty while the student who chooses it has not
    assessments: tuple[Assessment, ...]
    hand_overs: tuple[HandOver, ...]
    objections: tuple[Objection, ...]  # to any order that may be given
    red_team: tuple[Statement, ...]
    plant: Seam | None = None

    def course(self, key: str) -> Course | None:
        return next((course for course in self.courses if course.key == key), None)

    def assessment(self, role: str) -> Assessment | None:
        return next((each for each in self.assessments if each.role == role), None)

    def against(self, course: str) -> list[Objection]:
        return [objection for objection in self.objections if objection.course == course]


class Report(Note):
    """A student's assessment, with its labels checked. None came in time if it is `late`."""

    entry = "report"
    role: str
    statements: tuple[Statement, ...] = ()
    verdict: Verdict = "go"
    course: str = ""  # the one that is preferred or, with another verdict, objected to
    late: bool = False
    warned: bool = False  # the role's own check failed what was then recommended
    by: tuple[Officer, ...] = ()


class Question(Note):
    entry = "question"
    role: str
    text: str
    answer: tuple[Statement, ...]


class Remark(Note):
    """A model's words for a role. There are none if code did not let them through."""

    entry = "remark"
    role: str
    model: str
    question: int | None = None  # which it answers, from 0
    statement: Statement | None = None


class Halt(Note):
    """A move has met a STOP, and is not made."""

    entry = "halt"
    course: str
    words: str
    stops: tuple[Objection, ...]
    answers: dict[str, str] = Field({})  # by the role consulted
    said: Said | None = None  # the words of a move that is no standard order
    corrected: bool = False  # the consultation has shown up a plant


class Override(Note):
    """The person in command passes the latest STOP."""

    entry = "override"
    reason: str


class Flag(Note):
    """Someone doubts a hand-over, and it is checked with its sender."""

    entry = "flag"
    sender: str
    receiver: str
    role: str = ""  # the student's; empty for the commander
    right: bool
    by: tuple[Officer, ...] = ()


@dataclass(eq=False)
class Conference:
    """The staff's work on one decision."""

    staffing: Staffing
    briefs: list[Brief]
    reports: dict[str, Report] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    halts: list[Halt] = field(default_factory=list)
    passed: dict[str, str] = field(default_factory=dict)  # the reason, by course
    flags: list[Flag] = field(default_factory=list)

    @property
    def brief(self) -> Brief:
        return self.briefs[-1]

    @property
    def plant(self) -> Seam | None:
        return next((brief.plant for brief in self.briefs if brief.plant), None)

    @property
    def corrected(self) -> bool:
        return any(flag.right for flag in self.flags) or any(h.corrected for h in self.halts)

    @property
    def contributors(self) -> list[Officer]:
        """The students who reported or flagged, even if they have since been replaced."""
        reported = (o for report in self.reports.values() if not report.late for o in report.by)
        return [*dict.fromkeys([*reported, *(o for flag in self.flags for o in flag.by)])]

    def add(self, entry: Entry) -> None:
        kind = entry["type"]
        match NOTES[kind].model_validate(entry[kind]):
            case Brief() as brief:
                self.briefs.append(brief)
            case Report() as report:
                self.reports[report.role] = report
            case Question() as question:
                self.questions.append(question)
            case Remark() as remark:
                self.remarks.append(remark)
            case Halt() as halt:
                self.halts.append(halt)
            case Override() as override:
                self.passed[self.halts[-1].course] = override.reason
            case Flag() as flag:
                self.flags.append(flag)


NOTES: dict[str, type[Note]] = {
    note.entry: note for note in (Brief, Report, Question, Remark, Halt, Override, Flag)
}
