"""The critique. It judges the work and not the answer, from the framework and the brief alone."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from ...envs.core import Engine
from ..record.conference import Assessment, Brief, Statement
from .convening import warns
from .framework import RED_TEAM, Role, titled
from .reading import shelves


class Fault(NamedTuple):
    kind: Literal["method", "hand-over", "label"]
    role: str
    text: str

    def __str__(self) -> str:
        return f"{titled(self.role)} {self.text}"


def critique(roles: Mapping[str, Role], brief: Brief, engine: Engine) -> list[Fault]:
    """It does not compare a hand-over with the truth. That is for the commander to do."""
    faults, worked = list[Fault](), [each.role for each in brief.assessments]
    handed = {(each.sender, each.receiver) for each in brief.hand_overs if each.text}
    for name, role in roles.items():
        if (assessment := brief.assessment(name)) is None or assessment.verdict is None:
            faults.append(Fault("method", name, "has not reported."))
            continue
        faults += _method(role, assessment, brief)
        for receiver in role.hands_to:
            if (name, receiver) not in handed:
                needed = f"did not hand {titled(receiver)} what it needs."
                faults.append(Fault("hand-over", name, needed))
            elif receiver in worked and worked.index(receiver) < worked.index(name):
                faults.append(Fault("method", receiver, f"worked before {titled(name)} had."))
        doctrine = shelves(role, engine)
        for statement in assessment.statements:
            if wrong := _mislabelled(statement, assessment, doctrine):
                faults.append(Fault("label", name, f"called “{statement.text}” {wrong}"))
    if brief.recommended and not brief.red_team:
        faults.append(Fault("method", RED_TEAM, "has not attacked the recommendation."))
    return faults


def _method(role: Role, assessment: Assessment, brief: Brief) -> Iterator[Fault]:
    name = assessment.role
    if not assessment.statements:
        yield Fault("method", name, "gave a verdict with no grounds.")
    if role.work == "courses" and brief.course(brief.recommended) is None:
        yield Fault("method", name, "recommended none of the courses that were weighed.")
    warned = warns(brief, name) if assessment.warned is None else assessment.warned
    if assessment.verdict == "go" and warned:
        yield Fault("method", name, "said go, though the recommendation fails its own check.")
    quoted = [
        s.text for s in assessment.statements if s.label == "doctrine" and s.text not in role.goals
    ]
    if sum(len(text.split()) for text in quoted) > role.budget:
        yield Fault("method", name, f"quoted over its budget of {role.budget} words of doctrine.")


def _mislabelled(
    statement: Statement, assessment: Assessment, doctrine: Mapping[str, tuple[str, ...]]
) -> str | None:
    label, text = statement.claimed or statement.label, statement.text
    computed = text in assessment.worksheet
    quoted = any(text in passages for passages in doctrine.values())
    if label == "computed":
        return None if computed else "computed, but the engine gave no such thing."
    if label == "doctrine":
        return None if quoted else "doctrine, but its doctrine does not say so."
    if computed or quoted:
        called = "an assumption" if label == "assumption" else label
        return f"{called}, but it is {'computed' if computed else 'doctrine'}."
    return None
