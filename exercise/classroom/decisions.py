"""A decision from the console, for one draft and for any like ones that were shown beside it."""

from collections.abc import Sequence

from ...adjudicator import Decision
from ...adjudicator.explain import decision_line
from ...envs.core import IllegalMoveError
from ..record.notes import Scrutiny
from .table import StaleError, Table


def kinship(table: Table) -> str | None:
    """The effect that drafts must share to be decided together. In a drill, each must be opened."""
    case = table.history.case
    if table.history.open_challenge or not (case and case.drafted):
        return None
    drilled = case.plant is not None or table.arrangement.drill > 0
    return None if drilled else case.drafted.effect


def decide(
    table: Table,
    ticket: str,
    decision: Decision,
    scrutiny: Scrutiny,
    others: Sequence[tuple[Table, str]] = (),
) -> list[str]:
    """Returns what happened, for the umpire."""
    with table.lock:
        table.check_ticket(ticket)
        kin, case = kinship(table), table.history.case
        if others and (kin is None or decision.grant or decision.order or decision.effect):
            raise IllegalMoveError("That decision is for this draft alone.")
        news = table.decide(ticket, decision, scrutiny)
        told = [f"Game {table.arrangement.number} is decided.", news]
        if case and case.plant:
            made = table.history.decided[-1].first
            assert made.case.decision
            told.append(
                f'That draft carried a planted error: "{case.plant.shown}" {case.plant.truth} '
                f"No plant is played, and no precedent is set. "
                f"{decision_line(made.case.decision, made.move)}"
            )
    # Each of the others keeps its own SENTINEL. Only the draft that was opened sets a precedent.
    same = decision.model_copy(update={"sentinel": None, "once": True})
    if same.kind == "change" and same.chance is None:
        same = same.model_copy(update={"kind": "accept"})
    for other, its_ticket in others:
        with other.lock:
            try:
                other.check_ticket(its_ticket)
                if kinship(other) != kin:
                    raise IllegalMoveError("It is not a like draft.")
                other.decide(its_ticket, same, Scrutiny(seconds=0))
                told.append(f"So is game {other.arrangement.number}.")
            except (StaleError, IllegalMoveError) as error:
                told.append(f"Game {other.arrangement.number} is left as it was. {error}")
    return list(filter(None, told))
