"""The brief as people see it: on a seat's page, in the terminal, and in the review."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...envs.core import Side
from ..record.conference import Brief, Conference, Flag, Statement
from ..record.history import History
from .critique import critique
from .framework import RED_TEAM, titled
from .gates import can_stop, objection_line
from .planning import signed
from .reading import OWN, doctrine_on

MIX = "The recommendation is drawn on these shares, so that it cannot be foreseen."
WORTH = "Worth is our expected score from here on. Worst is what is left if the order is foreseen."
CAPTIONS = {
    "solver": f"{WORTH} {MIX}",
    "estimate": f"{WORTH} An exception has changed the game, so the figures are estimates.",
    "mix": f"{MIX} Beliefs and worth follow in a few seconds.",
    "policy": f"The game is too large for exact figures. {MIX}",
    "script": "This is the script's advice, with none of the solver's figures.",
    "rules": "Worth is what a success would add to our score.",
}
SOUND = "The method was followed, the hand-overs are complete, and the labels hold."


def dissent(brief: Brief) -> list[str]:
    """Every role's disagreement with the recommendation, in its own right."""
    lines = [objection_line(each) for each in brief.against(brief.recommended)]
    for each in brief.assessments:
        if (course := brief.course(each.prefers)) and each.prefers != brief.recommended:
            lines.append(f"{titled(each.role)} prefers: {course.words}.")
    return lines


def flag_line(flag: Flag) -> str:
    found = "It was wrong, so the brief is redone." if flag.right else "It was sound."
    return (
        f"The hand-over from {titled(flag.sender)} to {titled(flag.receiver)} was checked. {found}"
    )


def statement_data(statements: Iterable[Statement]) -> list[dict[str, str]]:
    return [{"text": s.text, "label": s.label, "source": s.source} for s in statements]


def _remarks(conference: Conference, role: str, question: int | None = None) -> Iterator[Statement]:
    for remark in conference.remarks:
        if remark.statement and (remark.role, remark.question) == (role, question):
            yield remark.statement


def brief_data(history: History, side: Side, conference: Conference) -> dict[str, Any]:
    """It never holds the plant."""
    brief, staffing = conference.brief, conference.staffing
    roles = staffing.framework.staff_of(history.scenario, side)
    students = [officer for officer in staffing.officers if officer.side == side.key]
    chosen = brief.course(brief.recommended)
    columns = [
        column
        for column in ("share", "worth", "worst", "spends")
        if any(getattr(course, column) not in (None, "") for course in brief.courses)
    ]
    return {
        "roles": [
            {
                "name": each.role,
                "title": titled(each.role),
                "phase": roles[each.role].phase,
                "student": ", ".join(o.name for o in students if o.role == each.role),
                "verdict": each.verdict,
                "received": [
                    {"sender": given.sender, "title": titled(given.sender), "text": given.text}
                    for given in brief.hand_overs
                    if given.receiver == each.role
                ],
                "statements": statement_data([*each.statements, *_remarks(conference, each.role)]),
            }
            for each in brief.assessments
        ],
        "columns": columns,
        "courses": [
            course.model_dump(include={"key", "words", "draft", "spends"})
            | {
                "share": "" if course.share is None else f"{course.share:.0%}",
                "worth": "" if course.worth is None else signed(course.worth),
                "worst": "" if course.worst is None else signed(course.worst),
                "recommended": course is chosen,
                "stopped": any(each.verdict == "stop" for each in brief.against(course.key)),
                "risks": [
                    *filter(None, [course.risk]),
                    *(
                        f"{titled(o.role)}{', STOP' * (o.verdict == 'stop')}: {o.why}"
                        for o in brief.against(course.key)
                    ),
                ],
            }
            for course in brief.courses
        ],
        "caption": CAPTIONS[brief.source] * (brief.source != "rules" or "worth" in columns),
        "recommended": chosen.words if chosen else "",
        "dissent": dissent(brief),
        "red_team": statement_data([*brief.red_team, *_remarks(conference, RED_TEAM)]),
        "critique": [str(fault) for fault in critique(roles, brief, history.engine)] or [SOUND],
        "checks": [flag_line(flag) for flag in conference.flags],
        "questions": [
            {
                "title": titled(question.role),
                "text": question.text,
                "answer": statement_data(
                    [*question.answer, *_remarks(conference, question.role, n)]
                ),
            }
            for n, question in enumerate(conference.questions)
        ],
    }


def worksheet_data(history: History, conference: Conference, name: str) -> dict[str, Any] | None:
    """What a student in a role has to work with, until they have reported."""
    brief, side = conference.brief, history.mover_view().side
    role = conference.staffing.framework.staff_of(history.scenario, side)[name]
    if name in conference.reports or (assessment := brief.assessment(name)) is None:
        return None
    own = [Statement(text=t, label="doctrine", source=OWN) for t in (*role.goals, *role.doctrine)]
    about = " ".join([assessment.worksheet[0], *(course.words for course in brief.courses)])
    doctrine = dict.fromkeys([*own[:5], *doctrine_on(role, about)])
    computed = (Statement(text=line, label="computed") for line in assessment.worksheet)
    verdicts = ["concern", *["stop"] * can_stop(history, role)]
    return {
        "lines": statement_data([*computed, *doctrine]),
        "hands_to": [titled(receiver) for receiver in role.hands_to],
        "recommends": role.work == "courses",
        "verdicts": ["go", *verdicts * (role.work != "courses")],
    }
