"""The after-action review: the truth beside each side's belief, costs, rulings and plants."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from ....envs.core import Attempt, Order, Side
from ....envs.core.events import Attempted, CardRolled, Ordered
from ....envs.describe import turn_label
from ...presentation import Presentation
from ...recommendations import outcome
from ...record.cases import HUMAN, Played
from ...record.history import History
from ...review.costs import Decision
from ...review.narrative import turning_points, unit_of, worded_moves
from ...review.prices import known_prices, unfinished
from ...staff.account import account
from ...staff.page import brief_data
from ...staging import presentation_of
from ..background.measuring import Measured
from ..plants.findings import findings, tally
from ..students.grades import occupant, shares
from .wording import message_data, scores, side_labels

LIKELY = 0.05  # a belief or an order that is worth listing
COSTLY = 0.05
TIED = 0.005  # beliefs this near are shown as the same percentage

Judged = list[tuple[Played, Decision | None]]


def review_data(
    history: History, measured: Measured | None, reader: Side | None = None
) -> dict[str, Any]:
    """All that the review shows: every side's secrets, and the messages that reach the `reader`."""
    judged: list[Decision | None] = (
        [*measured.decisions] if measured else [None] * len(history.moves)
    )
    moves = list(zip(history.moves, judged, strict=True))
    messages = [(t, m) for t, m in history.notes.messages if reader is None or m.reaches(reader)]
    found, shows = findings(history), presentation_of(history.scenario)
    return {
        "game": history.id_in_class,
        "number": history.notes.arrangement.number,
        "scenario": history.scenario.name,
        "started": history.started[:10],
        "play_hash": history.play_hash,
        "over": history.state.over,
        "in_words": history.scenario.in_words,
        "sides": [_side(history, side, measured) for side in history.sides],
        "labels": side_labels(history.scenario),
        "stakes": shows.stakes(),
        "summaries": [message for _, message in messages if message.kind == "summary"],
        "may_save_record": reader is None or may_read_record(history, reader),
        "points": turning_points(history) + _dearest(history, moves, shows),
        "folder": shows.folder,
        "charts": shows.charts(history, judged),
        "turns": [
            _turn(history, turn, list(group), shows)
            | {
                "messages": [
                    message_data(history.scenario, at, m) | {"to": m.to}
                    for at, m in messages
                    if at == turn and m.kind != "summary"
                ]
            }
            for turn, group in groupby(moves, key=lambda move: move[0].before.position.turn)
        ],
        "rulings": [
            {"label": turn_label(history.scenario, turn), "side": side.key, "lines": lines}
            for turn, side, _, lines in worded_moves(history)
        ],
        "prices": (prices := known_prices(history) if measured else []),
        "unpriced": unfinished(prices),
        "findings": found,
        "tally": tally(found),
        "estimates": any(decision and decision.estimate for decision in judged),
    }


def may_read_record(history: History, side: Side) -> bool:
    """A seat's copy stops at the end of play. No message can be cut out of what comes before."""
    during = history.notes.messages[: history.notes.messages_in_play]
    return all(message.reaches(side) for _, message in during)


def _side(history: History, side: Side, measured: Measured | None) -> dict[str, Any]:
    hands = shares(history, side, measured)
    return {
        "key": side.key,
        "label": history.scenario.label(side),
        "briefing": history.scenario.force(side).briefing,
        "who": ", ".join(share.who for share in hands) or occupant(history, side),
        "score": history.state.scores[side] if history.scenario.has_score(side) else None,
        "value": measured.values[side] if measured else None,
        "shares": hands,
    }


def _dearest(history: History, moves: Judged, shows: Presentation) -> list[str]:
    lines = []
    for side in history.sides:
        own = [decision for played, decision in moves if decision and played.side is side]
        worst = max(own, key=lambda decision: decision.cost or 0, default=None)
        if worst and (worst.cost or 0) >= COSTLY:
            when = "at the final call" if worst.view.final_call else f"on turn {worst.view.turn}"
            what = f"'{_named(worst.move, shows)}' {when}"
            lines.append(f"{worst.view.label}'s dearest decision was {what}, at {worst.cost:.2f}.")
    return lines


def _turn(history: History, turn: int, moves: Judged, shows: Presentation) -> dict[str, Any]:
    after = moves[-1][0].after
    return {
        "label": turn_label(history.scenario, turn),
        "truth": shows.turn_truth(history, [played for played, _ in moves]),
        "scores": [] if history.scenario.in_words else scores(history.scenario, after),
        "moves": [_move(history, played, decision, shows) for played, decision in moves],
    }


def _move(
    history: History, played: Played, decision: Decision | None, shows: Presentation
) -> dict[str, Any]:
    side, move, turn = played.side, played.move, played.before.position.turn
    goes_on = played.after.mover is side and played.after.position.turn == turn
    last_of_turn = not goes_on or played is history.moves[-1]
    news = [
        history.scenario.describe_event(side, event)
        for event in history.state.logs[side]
        if not isinstance(event, Ordered)
        and event.turn == turn
        and not (isinstance(event, Attempted | CardRolled) and event.side is not side)
    ]
    title, news = shows.account(history, played) or (_named(move, shows), news * last_of_turn)
    changed_hands = len(played.students) != len(history.notes.students[side])
    by = (
        ", ".join(student.name for student in played.students) * changed_hands
        if played.seat == HUMAN
        else f"partner: {played.seat}"
        if played.by_partner
        else played.seat
    )
    shown = {
        "side": side.key,
        "label": unit_of(history.scenario, played) or history.scenario.label(side),
        "move": title,
        "by": "deadline missed" if played.late else by,
        "news": news,
        "proposal": outcome(history.scenario, played),
        "staff": account(history, played, decision),
        "brief": played.conference and brief_data(history, side, played.conference),
        "beliefs": [],
        "usual": [],
        "cost": None,
    }
    if decision is None:
        return shown
    beliefs = decision.explanation.beliefs
    truth = history.scenario.secrets(played.before.position, side)
    options = sorted(decision.explanation.options, key=lambda option: -option.chance)
    return shown | {
        "cost": decision.cost,
        "estimate": decision.estimate,
        "usual": [(shows.order_name(o.order), o.chance) for o in options if o.chance >= LIKELY][:3],
        "beliefs": [
            {
                "fact": fact,
                "truth": truth[fact],
                "likeliest": _likeliest(answers),
                "chance": max(answers.values()),
            }
            for fact, answers in beliefs.items()
            if fact in truth
        ],
    }


def _named(move: Order | Attempt, shows: Presentation) -> str:
    return shows.order_name(move) if isinstance(move, Order) else f"exception: {move.effect}"


def _likeliest(answers: Mapping[str, float]) -> list[str]:
    """Several, if they tie. Then there is no guess to call right or wrong."""
    return [answer for answer, chance in answers.items() if chance > max(answers.values()) - TIED]
