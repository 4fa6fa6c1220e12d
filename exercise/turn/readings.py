"""What the mover is shown before it confirms, and what the opponent is shown of an open move."""

from typing import NamedTuple

from ...adjudicator.explain import declaration, proposal_lines
from ...adjudicator.weighing.reasons import may_publish
from ..record.history import History


class Shown(NamedTuple):
    """A reading that waits to be confirmed."""

    text: str
    lines: list[str]
    declaration: list[str] = []  # noqa: RUF012 (what the opponent reads, if the move is open)
    secret: bool = False  # an exception that may yet be declared
    may_publish: bool = False
    publish: bool = False  # the words asked for that


def reply_lines(history: History) -> list[str]:
    """What others have said so far of the open move in hand."""
    replies = history.case.replies if history.case else ()
    return [f'{history.scenario.label(side)} said: "{text}"' for side, text, _ in replies if text]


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
