"""What people do with a staff: ask a role, doubt a hand-over, or report in a role."""

from collections.abc import Sequence

from ...adjudicator.reading.text import clean
from ...adjudicator.weighing.questions import Judge
from ...envs.core import IllegalMoveError, InputError
from ...envs.files import MAX_LINE
from ..game import Exercise
from ..record.conference import Conference, Flag, Label, Question, Report, Statement, Verdict
from ..record.history import History
from .convening import warns
from .framework import titled
from .gates import allowed_orders, can_stop, roles_of
from .labels import checked
from .reading import doctrine_on, ranked, shelves

MAX_QUESTIONS = 10  # on one decision
MAX_STATEMENTS = 6
ANSWERS = 3  # lines of a worksheet


def conference_of(history: History) -> Conference:
    if history.conference is None:
        raise IllegalMoveError("This side has no staff.")
    return history.conference


def one_line(text: str, what: str) -> str:
    if len(text) > 4 * MAX_LINE or len(line := " ".join(clean(text).split())) > MAX_LINE:
        raise IllegalMoveError(f"Keep {what} to {MAX_LINE} characters.")
    if not any(map(str.isalnum, line)):
        raise IllegalMoveError(f"Write {what} first.")
    return line


def role_named(history: History, typed: str) -> str:
    framework = conference_of(history).staffing.framework
    try:
        return framework.role_named(history.scenario, history.mover_view().side, typed)
    except InputError as error:
        raise IllegalMoveError(str(error)) from None


def ask(exercise: Exercise, role: str, text: str) -> Question:
    """Code answers at once, from the role's worksheet and doctrine."""
    history = exercise.history
    conference, role = conference_of(history), role_named(history, role)
    text, assessment = one_line(text, "a question"), conference.brief.assessment(role)
    if len(conference.questions) >= MAX_QUESTIONS:
        raise IllegalMoveError(f"That is {MAX_QUESTIONS} questions on one decision.")
    lines = ranked(assessment.worksheet, text)[:ANSWERS] if assessment else []
    answer = [Statement(text=line, label="computed") for line in lines]
    answer += [*doctrine_on(roles_of(history)[role], text, history.engine)][:2]
    exercise.annotate(question := Question(role=role, text=text, answer=tuple(answer)))
    return question


def flag(exercise: Exercise, sender: str, receiver: str, by: str = "") -> Flag:
    """Each person may have one hand-over checked, so that none can simply check them all."""
    history = exercise.history
    conference, pair = conference_of(history), [role_named(history, r) for r in (sender, receiver)]
    brief = conference.brief
    if not any([each.sender, each.receiver] == pair and each.text for each in brief.hand_overs):
        raise IllegalMoveError(f"{titled(pair[0])} has handed nothing to {titled(pair[1])}.")
    if any(earlier.role == by for earlier in conference.flags):
        raise IllegalMoveError("You have flagged a hand-over of this brief already.")
    plant, officers = conference.plant, history.officers(history.mover_view().side, by)
    right = bool(plant and [plant.sender, plant.receiver] == pair)
    checked_before = any([each.sender, each.receiver] == pair for each in conference.flags)
    if checked_before or (right and conference.corrected):
        raise IllegalMoveError("That hand-over has been checked already.")
    made = Flag(sender=pair[0], receiver=pair[1], role=by, right=right, by=officers)
    exercise.annotate(made)
    exercise.convene(again=right)
    return made


def report(
    exercise: Exercise,
    role: str,
    lines: Sequence[tuple[Label, str]],
    verdict: Verdict,
    course: str,
    judge: Judge | None = None,
) -> None:
    """With `go`, the course is the one preferred, if any. Otherwise it is the one objected to."""
    history = exercise.history
    brief, own = conference_of(history).brief, roles_of(history)[role]
    if role not in (officer.role for officer in history.unreported):
        raise IllegalMoveError("You have reported on this decision already.")
    if not 0 < len(lines) <= MAX_STATEMENTS:
        raise IllegalMoveError(f"A report has from 1 to {MAX_STATEMENTS} statements.")
    chosen, assessment = brief.course(course), brief.assessment(role)
    if not chosen and (course or verdict != "go" or own.work == "courses"):
        raise IllegalMoveError("Name one of the courses of action.")
    if own.work == "courses" and verdict != "go":
        raise IllegalMoveError("Your role recommends a course. Others object to it.")
    if verdict == "stop" and not can_stop(history, own):
        raise IllegalMoveError(f"{titled(role)} has no STOP. Give a concern.")
    if verdict == "stop" and course not in map(str, allowed_orders(history)[1:]):
        raise IllegalMoveError("That course cannot be stopped. Give a concern.")
    assert assessment
    doctrine, sheet = shelves(own, history.engine), assessment.worksheet
    quotable = {*sheet, *(passage for passages in doctrine.values() for passage in passages)}
    statements = (
        checked(
            text if text in quotable else one_line(text, "a statement"),
            label,
            sheet,
            doctrine,
            judge,
        )
        for label, text in lines
    )
    made = Report(
        role=role,
        statements=tuple(dict.fromkeys(statements)),
        verdict=verdict,
        course=course,
        warned=warns(brief, role),
        by=history.officers(history.mover_view().side, role),
    )
    exercise.annotate(made)
    exercise.convene(again=True)
