"""Gates: what each role objects to, and what happens when a move meets a STOP."""

from collections.abc import Iterator, Mapping

from ...adjudicator import Proposal
from ...envs.core import Attempt, Order, View
from ..command import Said
from ..record.conference import Halt, Objection
from ..record.history import History
from ..staging import sources_of
from .framework import Role, titled
from .sources import Intent


def roles_of(history: History) -> dict[str, Role]:
    """The mover's."""
    assert history.staffing
    return history.staffing.framework.staff_of(history.scenario, history.mover_view().side)


def allowed_orders(history: History) -> list[Order]:
    """For whoever gives the order in hand. The first is never stopped, so a game can go on."""
    view, chain = history.mover_view(), history.chain
    if chain.partner_is_up(view):
        return chain.partners_orders(view)
    return [order for order in view.legal_orders if not chain.refusal(view, order)]


def can_stop(history: History, role: Role) -> bool:
    """For a student in the role. In a game of words a course is only a draft, so none can."""
    return not history.scenario.in_words and any(gate.verdict == "stop" for gate in role.gates)


def objections(
    roles: Mapping[str, Role], views: Mapping[str, View], intent: Intent, course: str
) -> Iterator[Objection]:
    """Each role judges on its own view."""
    for name, role in roles.items():
        for gate in role.gates:
            view, applies = views[name], not gate.orders or intent.kind in gate.orders
            if lack := applies and sources_of(view.scenario).lack(gate.check, view, intent):
                yield Objection(
                    course=course,
                    role=name,
                    verdict=gate.verdict,
                    why=lack.why,
                    missing=gate.missing or lack.missing,
                    consults=gate.consults or name,
                )


def intent_of(proposal: Proposal, publish: bool = False) -> Intent:
    if plan := proposal.plan:
        attempt = Attempt(plan.effect, plan.target, 0, plan.open, plan.stake)
        return Intent(attempt, publish, len(proposal.screening.arguments))
    assert proposal.order
    return Intent(proposal.order)


def objections_to(history: History, intent: Intent) -> list[Objection]:
    conference = history.conference
    if conference is None or not history.is_staffed(history.mover_view().side):
        return []
    if isinstance(intent.move, Order):
        return conference.brief.against(intent.key)
    roles = roles_of(history)
    return [*objections(roles, dict.fromkeys(roles, history.mover_view()), intent, intent.key)]


def stops_on(history: History, intent: Intent) -> list[Objection]:
    """Those that the commander has not passed."""
    if history.conference is None or intent.key in history.conference.passed:
        return []
    return [each for each in objections_to(history, intent) if each.verdict == "stop"]


def halt_for(history: History, intent: Intent, said: Said | None = None) -> Halt | None:
    """The first time that a move is stopped, each role that is named answers for itself."""
    if not (stops := stops_on(history, intent)):
        return None
    conference = history.conference
    assert conference
    brief, again = conference.brief, any(halt.course == intent.key for halt in conference.halts)
    asked = (brief.assessment(stop.consults) for stop in stops if not again)
    answers = {each.role: each.worksheet[0] for each in asked if each}
    return Halt(
        course=intent.key,
        words=intent.words(history.scenario),
        stops=tuple(stops),
        answers=answers,
        said=None if isinstance(intent.move, Order) else said,
        corrected=bool(brief.plant and brief.plant.sender in answers),
    )


def standing_halt(history: History) -> Halt | None:
    """The STOP that the mover has just met, if it still stands."""
    conference, side = history.conference, history.mover_view().side
    if not (conference and history.notes.latest.get(side, {}).get("type") == "halt"):
        return None
    halt = conference.halts[-1]
    stands = halt.said or any(o.verdict == "stop" for o in conference.brief.against(halt.course))
    return halt if stands and halt.course not in conference.passed else None


def objection_line(objection: Objection, words: str = "") -> str:
    what = f"{titled(objection.role)}{' says STOP' if objection.verdict == 'stop' else ' objects'}"
    source = f", from {titled(objection.consults)}" * (objection.consults != objection.role)
    course = f" to “{words}”" * bool(words)
    return f"{what}{course}. {objection.why} Missing: {objection.missing}{source}."


def halt_lines(halt: Halt) -> list[str]:
    lines = [objection_line(stop, halt.words) for stop in halt.stops]
    lines += [f"{titled(role)}, consulted: {answer}" for role, answer in halt.answers.items()]
    return lines + ["That is not what was handed over, so the brief is redone."] * halt.corrected
