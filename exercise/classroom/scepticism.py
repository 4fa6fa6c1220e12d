"""How the drill went: each plant, whether it was caught, and the false alarms."""

from typing import Literal, NamedTuple

from ...envs import Side
from ..history import History

Outcome = Literal["caught", "missed", "false alarm"]


class Finding(NamedTuple):
    turn: int
    side: Side | None  # the player who was advised; None for the umpire
    who: str
    outcome: Outcome
    fault: str
    shown: str
    truth: str


def findings(history: History) -> list[Finding]:
    """An umpire catches a plant by flagging the draft, or by not accepting it."""
    found = []
    for decided in history.decided:
        case, turn = decided.case, decided.view.turn
        if not (case.decision and case.ruling):
            continue
        who, flagged = f"Umpire {case.decision.umpire}", case.scrutiny and case.scrutiny.flagged
        if plant := case.plant:
            outcome: Outcome = "caught" if flagged or case.decision.kind != "accept" else "missed"
            found.append(Finding(turn, None, who, outcome, plant.fault, plant.shown, plant.truth))
        elif flagged:
            shown = f'The draft ruling on "{case.ruling.summary}"'
            found.append(Finding(turn, None, who, "false alarm", "", shown, "Nothing was planted."))
    for side in Side:
        made = sum(played.side is side for played in history.moves)
        for advised in history.notes.advice[side]:
            advice, doubted = advised.advice, advised.doubted
            where = (advised.turn, side, side.label)
            if advice.planted is not None and (advice.decision < made or doubted is not None):
                outcome = "caught" if doubted == advice.planted else "missed"
                shown = advice.lines[advice.planted]
                found.append(Finding(*where, outcome, advice.fault or "", shown, advice.truth))
            if doubted is not None and doubted != advice.planted:
                found.append(
                    Finding(*where, "false alarm", "", advice.lines[doubted], "It was sound.")
                )
    return sorted(found, key=lambda finding: finding.turn)


def tally(found: list[Finding]) -> dict[str, int]:
    caught, missed, alarms = (
        sum(finding.outcome == outcome for finding in found)
        for outcome in ("caught", "missed", "false alarm")
    )
    return {"plants": caught + missed, "caught": caught, "false_alarms": alarms}
