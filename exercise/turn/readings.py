"""What the mover is shown before it confirms, and what the opponent is shown of an open move."""

from typing import NamedTuple

from ...adjudicator import Proposal
from ...adjudicator.explain import outcome_lines, proposal_lines
from ...adjudicator.weighing.reasons import may_publish
from ...envs.core import Scenario
from ..record.history import History


class Shown(NamedTuple):
    """A reading that waits to be confirmed."""

    text: str
    lines: list[str]
    declaration: list[str] = []  # noqa: RUF012 (what the opponent reads, if the move is open)
    secret: bool = False  # an exception that may yet be declared
    may_publish: bool = False
    publish: bool = False  # the words asked for that


def declaration(scenario: Scenario, proposal: Proposal) -> list[str]:
    """An open exception, as screened. Its chance and its grounds are not told."""
    screening, plan = proposal.screening, proposal.plan
    if plan is None:
        return []
    return [
        f'"{screening.action}"',
        *(f'Because: "{argument}"' for argument in screening.arguments),
        *outcome_lines(scenario, plan.effect, plan.target),
    ]


def shown(history: History) -> Shown:
    if offer := history.offer:
        return Shown(offer.text, list(offer.lines))
    case, view = history.case, history.mover_view()
    assert case and case.proposal and history.said
    proposal, plan = case.proposal, case.proposal.plan
    return Shown(
        case.text,
        proposal_lines(view, proposal),
        declaration(view.scenario, proposal),
        secret=bool(plan and not plan.open),
        may_publish=bool(plan) and may_publish(view, proposal.screening),
        publish=history.said.publish,
    )
