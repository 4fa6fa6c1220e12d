"""Each plant, whether it was caught, and the false alarms."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ....envs.core import Side
from ...record.cases import HUMAN, Played
from ...record.history import History
from ...record.notes import Student
from ...staff.framework import titled

Outcome = Literal["caught", "missed", "false alarm"]


class Finding(NamedTuple):
    turn: int
    side: Side | None  # the player who was advised; None for the umpire
    who: str
    outcome: Outcome
    fault: str
    shown: str
    truth: str
    students: tuple[Student, ...] = ()  # who were advised


def findings(history: History) -> list[Finding]:
    """Only a plant that was before a person counts.

    An umpire catches one by flagging the draft, or by putting something in place of its chance.
    """
    found = []
    for decided in history.decided:
        case, turn = decided.first.case, decided.view.turn
        decision, scrutiny = case.decision, case.scrutiny
        if not (decision and case.ruling and scrutiny and (scrutiny.seconds or scrutiny.flagged)):
            continue
        who = f"Umpire {decision.umpire}"
        if plant := case.plant:
            # A record from before version 3 may show the planted chance handed back.
            own = decision.chance is not None and round(100 * decision.chance) != plant.percent
            rejected = own or decision.effect or decision.order or decision.outcome
            outcome: Outcome = "caught" if scrutiny.flagged or rejected else "missed"
            found.append(Finding(turn, None, who, outcome, plant.fault, plant.shown, plant.truth))
        elif scrutiny.flagged:
            shown = f'The draft ruling on "{case.ruling.summary}"'
            found.append(Finding(turn, None, who, "false alarm", "", shown, "Nothing was planted."))
    for side in history.sides:
        for advised in history.notes.advice[side]:
            advice, doubted, readers = advised.advice, advised.doubted, advised.readers
            if readers is None:
                continue
            who = ", ".join(student.name for student in readers) or history.scenario.label(side)
            where = (advised.turn, side, who)
            if advice.planted is not None:
                outcome = "caught" if doubted == advice.planted else "missed"
                told = (advice.fault or "", advice.lines[advice.planted], advice.truth)
                found.append(Finding(*where, outcome, *told, readers))
            if doubted is not None and doubted != advice.planted:
                told = ("", advice.lines[doubted], "It was sound.")
                found.append(Finding(*where, "false alarm", *told, readers))
    found += (finding for played in history.moves for finding in _at_seams(history, played))
    return sorted(found, key=lambda finding: finding.turn)


def _at_seams(history: History, played: Played) -> Iterator[Finding]:
    """A plant that nobody flagged is missed by everyone who acted on the brief.

    That holds if a STOP showed it up, or a stopped order would be a free check.
    """
    if (conference := played.conference) is None:
        return
    side, plant, label = played.side, conference.plant, history.scenario.label(played.side)
    commands = played.seat == HUMAN and not played.late
    officers = dict.fromkeys(officer.student for officer in conference.contributors)

    def finding(students: tuple[Student, ...], outcome: Outcome, *told: str) -> Finding:
        who = ", ".join(student.name for student in students) or label
        return Finding(played.before.turn, side, who, outcome, told[0], told[1], told[2], students)

    told = ("wrong hand-over", plant.shown, plant.truth) if plant else ()
    for flag in conference.flags:
        students = tuple(officer.student for officer in flag.by) or played.students
        sound = ("", f"From {titled(flag.sender)} to {titled(flag.receiver)}", "It was sound.")
        yield (
            finding(students, "caught", *told)
            if flag.right
            else finding(students, "false alarm", *sound)
        )
    if plant and (commands or officers) and not any(flag.right for flag in conference.flags):
        yield finding((*played.students * commands, *officers), "missed", *told)


def tally(found: list[Finding]) -> dict[str, int]:
    caught, missed, alarms = (
        sum(finding.outcome == outcome for finding in found)
        for outcome in ("caught", "missed", "false alarm")
    )
    return {"plants": caught + missed, "caught": caught, "false_alarms": alarms}
