"""The staff's work, as the review tells it: what was advised, stopped, planted and caught."""

from typing import TYPE_CHECKING

from ...envs.core import Order
from ..record.cases import Played
from ..record.conference import Conference
from ..record.history import History
from .critique import Fault, critique
from .framework import titled
from .gates import halt_lines
from .page import dissent, flag_line
from .sources import Intent

if TYPE_CHECKING:
    from ..review.costs import Decision


def faults_of(history: History, played: Played) -> list[Fault]:
    if (conference := played.conference) is None:
        return []
    roles = conference.staffing.framework.staff_of(history.scenario, played.side)
    return critique(roles, conference.brief, history.engine)


def catcher(conference: Conference) -> str | None:
    """Who caught the plant, in words."""
    for flag in conference.flags:
        if flag.right:
            return titled(flag.role) if flag.role else "The commander"
    halts = (halt for halt in conference.halts if halt.corrected)
    return next((f"{titled(halt.stops[0].role)}'s STOP" for halt in halts), None)


def trust(history: History, played: Played, decision: "Decision | None") -> str:
    """What a plant did to the advice, and what it cost to trust it."""
    conference = played.conference
    assert conference and conference.plant
    planted = [brief for brief in conference.briefs if brief.plant][-1]
    misled, sound = planted.course(planted.recommended), conference.plant.sound
    changed = misled is not None and misled.words != sound
    effect = "It left the recommendation as it was."
    if misled and changed:
        effect = f"It changed the recommendation from “{sound}” to “{misled.words}”."
    if who := catcher(conference):
        effect = f"{effect} {who} caught it."
    if not (misled and changed and decision):
        return effect
    orders = {Intent(o).words(history.scenario): o for o in decision.view.orders}
    wrong, right = (decision.explanation.cost(orders[words]) for words in (misled.words, sound))
    if wrong is None or right is None:
        return effect
    trusted = isinstance(played.move, Order) and str(played.move) == misled.key and not who
    verb = "cost" if trusted else "would have cost"
    return f"{effect} Trusting it {verb} {'about ' * decision.estimate}{max(0, wrong - right):.2f}."


def account(history: History, played: Played, decision: "Decision | None") -> list[str]:
    if (conference := played.conference) is None:
        return []
    brief, lines = conference.brief, list[str]()
    if chosen := brief.course(brief.recommended):
        followed = " The commander agreed." * (chosen.key == str(played.move))
        lines.append(f"The staff recommended: {chosen.words}.{followed}")
    lines += [f"Dissent: {line}" for line in dissent(brief) if not conference.halts]
    for halt in {halt.course: halt for halt in reversed(conference.halts)}.values():
        lines += halt_lines(halt)
        if reason := conference.passed.get(halt.course):
            lines.append(f"The commander passed the STOP: “{reason}”")
    lines += [flag_line(flag) for flag in conference.flags if not flag.right]
    if plant := conference.plant:
        lines.append(
            f"Planted, from {titled(plant.sender)} to {titled(plant.receiver)}: “{plant.shown}” "
            f"The truth: “{plant.truth}” {trust(history, played, decision)}"
        )
    return lines + [f"Critique: {fault}" for fault in faults_of(history, played)]
