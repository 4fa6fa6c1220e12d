"""The after-action review: the truth beside each side's belief, costs, rulings and plants."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from ...envs.core import Order, Side
from ...envs.core.events import Attempted, CardRolled, Ordered
from ...envs.describe import turn_label
from ...envs.proximity.events import Briefed
from ...envs.proximity.position import LURKING, Place, Range
from ..proximity.plot import vehicle_marks
from ..proximity.searches import scenes
from ..record.cases import HUMAN, Played
from ..record.history import History
from ..review.costs import Decision
from ..review.narrative import turning_points, worded_moves
from ..review.prices import known_prices, unfinished
from .figures import Measured
from .grades import occupant, shares
from .scepticism import findings, tally

LIKELY = 0.05  # a belief or an order that is worth listing
COSTLY = 0.05
TIED = 0.005  # beliefs this near are shown as the same percentage


def debrief(
    history: History, measured: Measured | None, reader: Side | None = None
) -> dict[str, Any]:
    """All that the review shows: both sides' secrets, and the messages that reach the `reader`."""
    judged: list[Decision | None] = (
        [*measured.decisions] if measured else [None] * len(history.moves)
    )
    moves = list(zip(history.moves, judged, strict=True))
    messages = [(t, m) for t, m in history.notes.messages if reader is None or m.reaches(reader)]
    found = findings(history)
    return {
        "game": history.table_id,
        "number": history.notes.arrangement.number,
        "scenario": history.scenario.name,
        "started": history.started[:10],
        "play_hash": history.play_hash,
        "over": history.state.over,
        "sides": [_side(history, side, measured) for side in Side],
        "summaries": [message for _, message in messages if message.kind == "summary"],
        "may_save_record": reader is None or may_read_record(history, reader),
        "points": turning_points(history) + _dearest(moves),
        "chart": _chart(history, moves),
        "hunt": _hunt(history) if len(history.scenario.red.vehicles) > 1 else None,
        "turns": [
            _turn(history, turn, list(group))
            | {"messages": [m for at, m in messages if at == turn and m.kind != "summary"]}
            for turn, group in groupby(moves, key=lambda move: move[0].before.position.turn)
        ],
        "rulings": [
            {"label": turn_label(history.scenario, turn), "side": side.key, "lines": lines}
            for turn, side, _, lines in worded_moves(history)
        ],
        "prices": (prices := known_prices(history) if measured else []),
        "unpriced": unfinished(prices),
        "findings": found,
        "drill": tally(found),
        "estimates": any(decision and decision.estimate for decision in judged),
    }


def may_read_record(history: History, side: Side) -> bool:
    """A seat's copy stops at the end of play. No message can be cut out of what comes before."""
    during = history.notes.messages[: history.notes.messages_in_play]
    return all(message.reaches(side) for _, message in during)


def _side(history: History, side: Side, measured: Measured | None) -> dict[str, Any]:
    sign, hands = 1 if side is Side.RED else -1, shares(history, side, measured)
    return {
        "key": side.key,
        "label": side.label,
        "who": ", ".join(share.who for share in hands) or occupant(history, side),
        "score": history.state.score * sign,
        "value": measured.value * sign if measured else None,
        "shares": hands,
    }


def _dearest(moves: list[tuple[Played, Decision | None]]) -> list[str]:
    lines = []
    for side in Side:
        own = [decision for played, decision in moves if decision and played.side is side]
        worst = max(own, key=lambda decision: decision.cost or 0, default=None)
        if worst and (worst.cost or 0) >= COSTLY:
            when = "at the final call" if worst.view.final_call else f"on turn {worst.view.turn}"
            lines.append(
                f"{side.label}'s dearest decision was '{worst.move}' {when}, at {worst.cost:.2f}."
            )
    return lines


def _chart(history: History, moves: list[tuple[Played, Decision | None]]) -> dict[str, Any]:
    """Where Red's first vehicle was at each of Blue's turns, and where Blue should have thought."""
    vehicle = history.scenario.red.vehicles[0]
    ranges = (Range.SHADOWING, Range.CLOSE)
    places = [LURKING, *(Place(r, k) for k in history.scenario.sentinels for r in ranges)]
    columns = [
        (
            played.before.position,
            decision.explanation.beliefs.get(f"{vehicle} is") if decision else None,
        )
        for played, decision in moves
        if played.side is Side.BLUE and played.before.position.slot == 0
    ]
    return {
        "vehicle": vehicle,
        "columns": [turn_label(history.scenario, position.turn) for position, _ in columns],
        "rows": [
            {
                "place": str(place),
                "cells": [
                    {
                        "belief": belief.get(str(place), 0.0) if belief else None,
                        "true": position.red.places[0] == place,
                    }
                    for position, belief in columns
                ],
            }
            for place in places
        ],
    }


def _hunt(history: History) -> dict[str, Any]:
    """Each SENTINEL's company, turn by turn, beside Blue's searches. Vehicles go by a mark."""
    names, rows = history.scenario.red.vehicles, scenes(history)
    marks = vehicle_marks(history.scenario)
    return {
        "turns": list(rows[1]),
        "key": ", ".join(f"{marks[name]} is {name}" for name in names),
        "rows": [
            {
                "name": f"SENTINEL-{k}",
                "target": k == history.state.position.red.target,
                "cells": [
                    {
                        "near": [(marks[name], at.name.lower()) for name, at in scene.near.items()],
                        "look": "contact" if scene.contact else "clear" if scene.searched else "",
                    }
                    for scene in row.values()
                ],
            }
            for k, row in rows.items()
        ],
    }


def _turn(
    history: History, turn: int, moves: list[tuple[Played, Decision | None]]
) -> dict[str, Any]:
    after = moves[-1][0].after
    return {
        "label": turn_label(history.scenario, turn),
        "places": [
            f"{name} is {place}"
            for name, place in zip(
                history.scenario.red.vehicles, after.position.red.places, strict=True
            )
        ],
        "score": after.score,
        "moves": [_move(history, played, decision) for played, decision in moves],
    }


def _move(history: History, played: Played, decision: Decision | None) -> dict[str, Any]:
    last_of_turn = played.after.mover is not played.side or played is history.moves[-1]
    side, move, turn = played.side, played.move, played.before.position.turn
    news = [
        history.scenario.describe_event(side, event)
        for event in history.state.logs[side]
        if not isinstance(event, Briefed | Ordered)
        and event.turn == turn
        and not (isinstance(event, Attempted | CardRolled) and event.side is not side)
    ]
    slot, vehicles = played.before.position.slot, history.scenario.red.vehicles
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
        "label": vehicles[slot] if side is Side.RED and len(vehicles) > 1 else side.label,
        "move": str(move) if isinstance(move, Order) else f"exception: {move.effect}",
        "by": "deadline missed" if played.late else by,
        "news": news if last_of_turn else [],
        "beliefs": [],
        "usual": [],
        "cost": None,
    }
    if decision is None:
        return shown
    from ...agents.solver.explain import hidden_facts

    beliefs = decision.explanation.beliefs
    truth = hidden_facts(decision.view, played.before.position)
    options = sorted(decision.explanation.options, key=lambda option: -option.chance)
    return shown | {
        "cost": decision.cost,
        "estimate": decision.estimate,
        "usual": [(str(o.order), o.chance) for o in options if o.chance >= LIKELY][:3],
        "beliefs": [
            {
                "fact": fact,
                "truth": truth[fact],
                "likeliest": _likeliest(answers),
                "chance": max(answers.values()),
            }
            for fact, answers in beliefs.items()
        ],
    }


def _likeliest(answers: Mapping[str, float]) -> list[str]:
    """Several, if they tie. Then there is no guess to call right or wrong."""
    return [answer for answer, chance in answers.items() if chance > max(answers.values()) - TIED]
