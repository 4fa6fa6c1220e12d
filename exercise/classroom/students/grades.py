"""Who made which of a game's moves, and the CSV with a row for each student and game."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ....envs.core import Attempt, Side
from ...record.cases import HUMAN, Played
from ...record.conference import Officer
from ...record.history import History
from ...record.notes import Student
from ...staff.account import faults_of
from ..background.measuring import Measured
from ..plants.findings import findings, tally
from ..spreadsheet import csv_of
from .register import Register

COLUMNS = (
    *("game", "scenario", "name", "side", "teammates", "opponent", "finished"),
    *("score", "game_value", "score_against_value", "decision_cost", "cost_is_estimate"),
    *("decisions", "exceptions", "missed_deadlines", "moves_by_agent"),
    *("plants", "caught", "false_alarms", "record_hash"),
    *("student_id", "email", "has_seat", "mean_decision_cost"),
    *("role", "reports", "faults", "stops_passed"),
)


def occupant(history: History, side: Side) -> str:
    """Who has the seat now, in words."""
    seated = history.notes.arrangement.seated(side)
    students, seat = ", ".join(student.name for student in seated), history.seats[side]
    if seat == HUMAN:
        command = history.chain.commands.get(side)
        return (students or "a person") + (f" with {command.partner}" if command else "")
    return f"{seat}, for {students}" if students else seat


def opponents(history: History, side: Side) -> str:
    return "; ".join(occupant(history, other) for other in history.sides if other is not side)


class Share(NamedTuple):
    """The moves of one student or agent. The review and the CSV both show these figures."""

    who: str
    student: Student | None
    decisions: int
    exceptions: int
    cost: float | None  # None: it made no move, in time, that has a cost
    mean_cost: float | None
    estimate: bool


def shares(history: History, side: Side, measured: Measured | None) -> list[Share]:
    """One for each student who has ever had the seat, and for each other hand that moved."""

    def share(who: str, student: Student | None, made: Callable[[Played], bool]) -> Share:
        own = {at: p for at, p in enumerate(history.moves) if p.side is side and made(p)}
        judged = {at: measured.decisions[at] for at in own} if measured else {}
        costs = {at: cost for at, each in judged.items() if (cost := each.cost) is not None}
        total = sum(costs.values()) if any(not own[at].late for at in costs) else None
        return Share(
            who,
            student,
            len(own),
            sum(isinstance(played.move, Attempt) for played in own.values()),
            total,
            None if total is None else total / len(costs),
            any(each.estimate for each in judged.values()),
        )

    def by_student(student: Student) -> Share:
        return share(student.name, student, lambda p: p.seat == HUMAN and _has(p.students, student))

    def by_hand(seat: str) -> Share:
        return share("a person" if seat == HUMAN else seat, None, lambda p: _hand(p) == seat)

    hands = dict.fromkeys(_hand(played) for played in history.moves if played.side is side)
    students = history.notes.students[side].values()
    return [*map(by_student, students), *(by_hand(hand) for hand in hands if hand)]


def _hand(played: Played) -> str:
    """The policy that moved, HUMAN for a person with no name, or nothing for students."""
    return "" if played.seat == HUMAN and played.students else played.seat


def _has(students: Iterable[Student], student: Student) -> bool:
    return any(each.key == student.key for each in students)


def grades_csv(
    games: Iterable[tuple[History, Measured | None]], register: Register | None = None
) -> bytes:
    seats = ((history, side, measured) for history, measured in games for side in history.sides)
    return csv_of(COLUMNS, (row for seat in seats for row in _rows(*seat, register)))


def _rows(
    history: History, side: Side, measured: Measured | None, register: Register | None
) -> Iterator[dict[str, Any]]:
    arrangement, over = history.notes.arrangement, history.finished
    seated, found = arrangement.seated(side), findings(history)
    moves = [played for played in history.moves if played.side is side]
    game: dict[str, Any] = {
        "game": arrangement.number,
        "scenario": history.scenario.name,
        "side": side.key,
        "opponent": opponents(history, side),
        "finished": over,
        "score": history.state.returns[side] if over and history.scenario.has_score(side) else None,
        "record_hash": history.play_hash,
    }
    if measured:
        game["game_value"] = value = measured.values[side]
        game["score_against_value"] = game["score"] - value if over else None

    def personal(student: Student) -> dict[str, Any]:
        own = [f for f in found if f.side is side and _has(f.students, student)]
        enrolled = register and register.look_up(history.id_in_class, side, student)
        return {
            "student_id": enrolled and enrolled.id,
            "email": enrolled and enrolled.email,
        } | tally(own)

    for share in shares(history, side, measured):
        if (student := share.student) is None:
            continue
        present = [played for played in moves if _has(played.students, student)]
        team = [*(played.students for played in present), seated * _has(seated, student)]
        mates = {mate.key: mate.name for mates in team for mate in mates if mate.key != student.key}
        missed = (m for m in history.notes.timeouts if m.side is side and _has(m.students, student))
        row = game | {
            "name": student.name,
            "teammates": ", ".join(mates.values()),
            "has_seat": _has(seated, student),
            "decisions": share.decisions,
            "exceptions": share.exceptions,
            "decision_cost": share.cost,
            "mean_decision_cost": share.mean_cost,
            "cost_is_estimate": None if share.cost is None else share.estimate,
            "missed_deadlines": sum(1 for _ in missed),
            "moves_by_agent": len(present) - share.decisions,
            "stops_passed": sum(len(p.conference.passed) for p in present if p.conference),
        }
        yield row | personal(student)
    held = [played.conference for played in moves if played.conference]
    served = [o for each in held for o in each.staffing.officers if o.side == side.key]
    served += [officer for each in held for officer in each.contributors]
    for officer in dict.fromkeys([*served, *history.officers(side)]):
        row = game | {"name": officer.name, "has_seat": officer in history.officers(side)}
        yield row | _service(history, moves, officer) | personal(officer.student)


def _service(history: History, moves: Iterable[Played], officer: Officer) -> dict[str, Any]:
    reports = [
        (played, report)
        for played in moves
        for report in (played.conference.reports.values() if played.conference else ())
        if officer in report.by
    ]
    made = [played for played, report in reports if not report.late]
    return {
        "role": officer.role,
        "reports": len(made),
        "missed_deadlines": sum(report.late for _, report in reports),
        "faults": sum(
            f.role == officer.role for played in made for f in faults_of(history, played)
        ),
    }
