"""What a side must be told before it acts again. It is made only of what the side knows."""

from typing import cast

from ...adjudicator import Proposal
from ...adjudicator.explain import proposal_lines
from ...envs.core import Order, Side
from ...envs.describe import turn_label
from ..record.history import History
from ..review.narrative import challenge_lines, judgement_lines, move_words
from ..staff.gates import halt_lines


def notice(history: History, side: Side) -> list[str]:
    """What was done for the side or taken from it, and why its words came to nothing."""
    return [*_taken_back(history, side), *_missed(history, side), *_outcome(history, side)]


def _taken_back(history: History, side: Side) -> list[str]:
    if (lost := history.taken_back.get(side)) is None:
        return []
    lines = []
    if lost.corrected:
        lines.append(
            "The umpire has taken the game back to an earlier move. Your log shows what now "
            "stands, and what you spent since then is returned."
        )
    lines += [
        f"Taken back: {turn_label(history.scenario, played.before.position.turn).lower()}, "
        f"{move_words(history.scenario, played)}."
        for played in lost.moves
    ]
    return lines + [f'No longer kept for later: "{text}"' for text in lost.kept]


def _missed(history: History, side: Side) -> list[str]:
    if (missed := history.notes.missed.get(side)) is None:
        return []
    if missed.timeout.missed == "argument":
        return [f"Time ran out on turn {missed.turn}, so you made no argument."]
    late = (
        played.move for played in reversed(history.moves) if played.side is side and played.late
    )
    first = history.scenario.orders(side)[0]
    idle = history.scenario.describe_order(cast(Order, next(late, first)))
    return [f"Time ran out on turn {missed.turn}, so your order was to {idle}."]


def _outcome(history: History, side: Side) -> list[str]:
    latest, own = history.notes.latest.get(side, {}), history.rulings(side)
    waiting = history.state.mover is side and not (history.case or history.offer)
    match latest.get("type"):
        case "offer" if waiting and history.said:
            return list(latest["offer"]["lines"])
        case "proposal" if waiting and history.said:
            return proposal_lines(history.view(side), Proposal.model_validate(latest["proposal"]))
        case "halt" if waiting and history.conference:
            return [*halt_lines(history.conference.halts[-1]), "The move is not spent."]
        case "dropped" if waiting:
            return [f"{latest['reason']} The move is not spent."]
        case "decision" if waiting and own[-1].first.move is None:
            return judgement_lines(history.scenario, own[-1].first)
        case "review":
            challenge = next(c for c in reversed(history.challenges) if c.ruled.side is side)
            return challenge_lines(history.scenario, challenge)[1:]
    return []
