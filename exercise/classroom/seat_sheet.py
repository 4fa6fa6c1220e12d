"""All that a seat's browser is sent.

It is made from the side's view and the side's own cases. While the opponent moves, thinks or is
ruled on, it stays the same to the byte.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any

from ...envs.core import Engine, Order, Side, View
from ...envs.core.facts import Ledger
from ...envs.core.knowledge import fact_lines
from ...envs.describe import heading, turn_label
from ...envs.proximity.sight import geometry_of, sight_lines
from ..proximity.plot import log, plot, schedule
from ..proximity.primer import (
    button_label,
    effect_help,
    mission,
    order_help,
    order_title,
    payoff,
    primer,
)
from ..record.cases import HUMAN, Decided
from ..record.history import History
from ..review.narrative import (
    by_turn,
    command_line,
    ending,
    judgement_lines,
    move_words,
    ruled_lines,
    told,
    verdict,
)
from ..turn import declaration, notice, shown
from ..turn.offers import lacking
from .grades import occupant
from .seat import Seat
from .turn_sheet import turn_sheet


def seat_sheet(seat: Seat) -> dict[str, Any]:
    with seat.table.lock:
        side, arrangement = seat.side, seat.table.arrangement
        history = seat.history.seen_by(side)
        view = history.view(side)
        return (
            {
                "side": side.key,
                "game": arrangement.number,
                "restarts": arrangement.restarts,
                "scenario": history.scenario.name,
                "you": occupant(history, side),
                "opponent": occupant(history, side.opponent),
                "heading": heading(view).partition(": ")[2],
                "step": seat.step,
                "paused": arrangement.stopped and not history.finished,
                "has_umpire": history.has_umpire,
                "has_model": not seat.table.services.models.off,
                "final_call": view.final_call,
                "plot": plot(view),
                "geometry": geometry_of(view.scenario)
                and {"turn": view.turn, "lines": sight_lines(view.scenario, view.turn)},
                "log": log(history, side),
                "news": _news(history, view),
                "command": command_line(history, side),
                "turn": turn_sheet(history, view),
                "orders": _orders(history, view),
                "rulings": _rulings(seat, history),
                "notice": notice(history, side),
                "last_move": _last_move(history, side),
                "messages": [
                    {"turn": turn, "kind": message.kind, "text": message.text}
                    for turn, message in history.notes.messages
                    if message.reaches(side)
                ],
            }
            | _steady(history.engine, side, view.turn, view.over, view.own.tried, view.ledger)
            | _in_hand(seat, history, view)
        )


@lru_cache(maxsize=1024)
def _steady(
    engine: Engine, side: Side, turn: int, over: bool, tried: tuple[str, ...], ledger: Ledger
) -> dict[str, Any]:
    """The parts that many seats have alike, which are most of the work of a sheet."""
    view = engine.view(engine.opening(), side)
    view = replace(view, turn=turn, over=over, own=view.own._replace(tried=tried), ledger=ledger)
    return {
        "mission": mission(view),
        "primer": primer(view),
        "schedule": schedule(view),
        "effects": effect_help(view),
        "facts": fact_lines(view),
    }


def _in_hand(seat: Seat, history: History, view: View) -> dict[str, Any]:
    table, case, said = seat.table, history.case, history.said
    stage, awaited = table.awaited
    if stage == "over":
        return {"stage": "over", "ending": ending(history), "verdict": verdict(history)}
    if history.seats[seat.side] != HUMAN:
        return {"stage": "agent"}
    if awaited is not seat.side:
        return {"stage": "replying" if stage == "argue" else "waiting"}
    if stage == "agent":
        return {"stage": "partner"}
    sheet: dict[str, Any] = {"stage": stage, "due": table.clock.due}
    if stage == "move":
        sheet |= {"asked": lacking(history, seat.side) is not None, "unplayed": _unplayed(seat)}
        if advised := history.notes.advised.get(seat.side):
            sheet["advice"] = {"lines": advised.advice.lines, "doubted": advised.doubted}
    elif stage in ("reading", "weighing"):
        sheet |= {"ahead": table.ahead, "loading": table.services.models.state == "loading"}
        sheet["text"] = said and said.text
    elif stage == "confirm":
        sheet |= shown(history)._asdict() | {"by_code": history.offer is not None}
    elif stage == "argue":
        assert case and case.proposal
        sheet["exception"] = declaration(history.scenario, case.proposal)
    elif stage == "rolled":
        sheet["ruling"] = next(
            r.number for r in history.decided[::-1] if r.first.played is history.held
        )
    elif challenge := history.open_challenge:
        sheet |= {"text": challenge.text, "challenged": challenge.ruled.number}
    elif case:
        sheet |= {"text": case.text, "by_hand": case.ruling is None}
    return sheet


def _unplayed(seat: Seat) -> str | None:
    """Words that came to nothing, on which the umpire could rule by hand."""
    history, latest = seat.history, seat.history.notes.latest.get(seat.side, {})
    asked = latest.get("proposal", {}).get("answer")
    unread = latest.get("type") in ("proposal", "dropped") and not asked
    return history.said.text if history.said and unread and history.has_umpire else None


def _last_move(history: History, side: Side) -> list[str]:
    """The latest move that the side's people made, and what came of it at once."""
    own = (p for p in reversed(history.moves) if p.side is side and p.seat == HUMAN)
    if (played := next(own, None)) is None:
        return []
    position, vehicles = played.before.position, history.scenario.red.vehicles
    whose = f" for {vehicles[position.slot]}" if side is Side.RED and vehicles[1:] else ""
    lines = [
        f"{turn_label(history.scenario, position.turn)}, your order{whose}: {move_words(played)}."
    ]
    ruled = (r.standing for r in history.rulings(side) if r.standing.played is played)
    return lines + [line for each in ruled for line in judgement_lines(history.scenario, each)]


def _news(history: History, view: View) -> list[tuple[int, list[str]]]:
    """What the side has learned since its last turn, and what its partner did then."""
    # Blue's reports come at the end of a turn, and Red's cue at the start of its move.
    since = view.turn - (view.side is Side.BLUE)
    return by_turn(
        each
        for each in told(history, view.side)
        if (each.kind == "news" and each.turn >= since)
        or (each.kind == "partner" and each.turn == view.turn - 1)
    )


def _rulings(seat: Seat, history: History) -> list[dict[str, Any]]:
    """With how many of the side's own moves a correction would take back."""
    free = seat.table.awaited in (("move", seat.side), ("rolled", seat.side))
    return [
        {
            "number": ruled.number,
            "turn": ruled.view.turn,
            "text": ruled.first.case.text,
            "outcome": _outcome(ruled),
            "lines": ruled_lines(history.scenario, ruled),
            "may_challenge": free and ruled.contestable,
            "since": sum(
                played.side is seat.side and played is not ruled.standing.played
                for played in history.moves[ruled.index :]
            ),
        }
        for ruled in history.rulings(seat.side)
    ]


def _outcome(ruled: Decided) -> str:
    move, played = ruled.standing.move, ruled.standing.played
    if ruled.undone or move is None or played is None:
        return "Taken back" if ruled.undone else "Refused"
    if isinstance(move, Order):
        return f"Played as '{move}'"
    return "Success" if played.rolls[0].outcome else "Shortfall"


def _orders(history: History, view: View) -> list[dict[str, Any]]:
    """The standard orders and cards by kind. Each is legal, or has the reason why not."""

    def button(order: Order) -> dict[str, Any]:
        jammed, refusal = order._replace(ecm=True), view.refusal(order)
        may_jam = view.side is Side.RED and view.refusal(jammed) is None
        return {
            "order": str(order),
            "label": button_label(order),
            "refusal": refusal,
            "payoff": "" if refusal else payoff(view, order),
            "partners": history.chain.refusal(view, order) is not None,
            "ecm": may_jam and {"order": str(jammed), "payoff": payoff(view, jammed)},
        }

    if view.slot is None:
        return []
    kinds = [
        list(alike) for _, alike in groupby((o for o in view.orders if not o.ecm), lambda o: o.kind)
    ]
    return [
        {
            "kind": orders[0].kind,
            "title": order_title(orders[0]),
            "cost": view.scenario.order_cost(view.side, orders[0]),
            "help": "Your assets do no more this turn. Your partner takes the orders that are left."
            if history.chain.standing_aside(view, orders[0])
            else order_help(view.scenario, orders[0]),
            "buttons": [button(order) for order in orders],
        }
        for orders in kinds
    ]
