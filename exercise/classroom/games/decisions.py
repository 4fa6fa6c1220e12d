"""A decision from the console, for one draft and for any like ones that were shown beside it."""

from collections.abc import Sequence

from ....adjudicator import Decision
from ....adjudicator.explain import decision_line
from ....envs.core import IllegalMoveError
from ...record.notes import Scrutiny
from .hosted import HostedGame, StaleError


def shared_effect(game: HostedGame) -> str | None:
    """The effect that drafts must share to be decided together. With plants, there is none."""
    case = game.history.case
    if game.history.open_challenge or not (case and case.drafted) or case.drafted.stake:
        return None
    may_be_planted = case.plant is not None or game.arrangement.drill > 0
    return None if may_be_planted else case.drafted.effect


def decide(
    game: HostedGame,
    ticket: str,
    decision: Decision,
    scrutiny: Scrutiny,
    others: Sequence[tuple[HostedGame, str]] = (),
) -> list[str]:
    """Returns what happened, for the umpire."""
    with game.lock:
        game.check_ticket(ticket)
        effect, case = shared_effect(game), game.history.case
        if others and (effect is None or decision.grant or decision.order or decision.effect):
            raise IllegalMoveError("That decision is for this draft alone.")
        news = game.decide(ticket, decision, scrutiny)
        told = [f"Game {game.arrangement.number} is decided.", news]
        if case and case.plant:
            made = game.history.decided[-1].first
            assert made.case.decision
            told.append(
                f'That draft carried a planted error: "{case.plant.shown}" {case.plant.truth} '
                f"No plant is played, and no precedent is set. "
                f"{decision_line(game.history.scenario, made.case.decision, made.move)}"
            )
    # Each of the others keeps its own target. Only the draft that was opened sets a precedent.
    same = decision.model_copy(update={"target": None, "once": True})
    if same.kind == "change" and same.chance is None:
        same = same.model_copy(update={"kind": "accept"})
    for other, its_ticket in others:
        with other.lock:
            try:
                other.check_ticket(its_ticket)
                if shared_effect(other) != effect:
                    raise IllegalMoveError("It is not a like draft.")
                other.decide(its_ticket, same, Scrutiny(seconds=0))
                told.append(f"So is game {other.arrangement.number}.")
            except (StaleError, IllegalMoveError) as error:
                told.append(f"Game {other.arrangement.number} is left as it was. {error}")
    return list(filter(None, told))
