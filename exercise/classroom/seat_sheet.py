"""All that a seat's browser is sent.

It is made from the side's view and the side's own cases. While the opponent moves, thinks or is
ruled on, it stays the same to the byte.
"""

from itertools import groupby
from typing import Any

from ...adjudicator import Proposal
from ...adjudicator.explain import outcome_lines, proposal_lines
from ...adjudicator.weighing.reasons import may_publish
from ...envs import Order, Side, View
from ...envs.describe import describe_order, heading, order_cost
from ...envs.knowledge import fact_lines
from ...envs.sight import geometry_of, sight_lines
from ..history import HUMAN, History
from ..narrative import (
    by_turn,
    case_lines,
    challenge_lines,
    command_line,
    decided_lines,
    told,
    verdict,
)
from .grades import occupant
from .plot import log, plot, schedule
from .primer import effect_help, mission, order_help, order_title, primer
from .seat import Seat
from .turn_sheet import turn_sheet


def seat_sheet(seat: Seat) -> dict[str, Any]:
    with seat.table.lock:
        history, side, arrangement = seat.history, seat.side, seat.table.arrangement
        view = history.view(side)
        return {
            "side": side.key,
            "game": arrangement.number,
            "scenario": history.scenario.name,
            "you": occupant(history, side),
            "opponent": occupant(history, side.opponent),
            "heading": heading(view).partition(": ")[2],
            "mission": mission(view),
            "primer": primer(view),
            "step": seat.step,
            "paused": arrangement.paused and not view.over,
            "has_umpire": history.has_umpire,
            "has_model": not seat.table.services.models.off,
            "final_call": view.final_call,
            "plot": plot(view),
            "schedule": schedule(view),
            "geometry": geometry_of(view.scenario)
            and {"turn": view.turn, "lines": sight_lines(view.scenario, view.turn)},
            "log": log(history, side),
            "news": _news(history, view),
            "command": command_line(history, side),
            "turn": turn_sheet(history, view),
            "orders": _orders(history, view),
            "effects": effect_help(view),
            "facts": fact_lines(view),
            "rulings": _rulings(seat),
            "challenges": challenge_lines(history, side),
            "may_challenge": seat.may_challenge,
            "messages": [
                {"turn": turn, "kind": message.kind, "text": message.text}
                for turn, message in history.notes.messages
                if message.reaches(side)
            ],
        } | _in_hand(seat, view)


def _in_hand(seat: Seat, view: View) -> dict[str, Any]:
    history, table, case = seat.history, seat.table, seat.history.case
    stage, awaited = table.awaited
    if stage == "over":
        return {"stage": "over", "verdict": verdict(history)}
    if history.seats[seat.side] != HUMAN:
        return {"stage": "agent"}
    if awaited is not seat.side:
        return {"stage": "replying" if view.slot is not None else "waiting"}
    if stage == "agent":
        return {"stage": "partner"}
    sheet: dict[str, Any] = {"stage": stage, "due": table.clock.due}
    if stage == "move":
        sheet["notice"] = _notice(seat, view)
        if advised := seat.advised:
            sheet["advice"] = {"lines": advised.advice.lines, "doubted": advised.doubted}
    elif stage in ("reading", "weighing"):
        sheet |= {"ahead": table.ahead, "loading": table.services.models.state == "loading"}
        sheet["text"] = history.text
    elif stage == "confirm":
        assert case and case.proposal
        plan = case.proposal.plan
        sheet |= {"text": case.text, "reading": proposal_lines(view, case.proposal)}
        sheet["secret"] = bool(plan and not plan.open)
        sheet["may_publish"] = bool(plan) and may_publish(view, case.proposal.screening)
    elif stage == "argue":
        sheet["exception"] = _declared(history)
    elif case:
        sheet |= {"text": case.text, "by_hand": case.ruling is None}
    return sheet


def _declared(history: History) -> list[str]:
    """The opponent's open exception, as screened. Its chance and its grounds are not told."""
    assert history.case and history.case.proposal and history.case.proposal.plan
    screening, plan = history.case.proposal.screening, history.case.proposal.plan
    return [
        f'"{screening.action}"',
        *(f'Because: "{argument}"' for argument in screening.arguments),
        *outcome_lines(history.scenario, plan.effect, plan.sentinel),
    ]


def _notice(seat: Seat, view: View) -> list[str]:
    """Why it is still the side's move, or that its last was made for it."""
    history, latest = seat.history, seat.history.notes.latest.get(seat.side, {})
    match latest.get("type"):
        case "proposal":
            return proposal_lines(view, Proposal.model_validate(latest["proposal"]))
        case "dropped":
            return [f"{latest['reason']} The move is not spent."]
        case "decision":
            refused = history.decided[-1]
            lines = decided_lines(history.scenario, seat.side, refused.case, None)
            return [lines[-1], "The move is not spent."]
        case "review":
            return challenge_lines(history, seat.side)[-1:]
    late = [(t, s) for t, s, timeout in history.notes.timeouts if timeout.missed == "order"]
    if (latest.get("turn"), seat.side) in late:
        return [f"Time ran out on turn {latest['turn']}, so your order was '{view.orders[0]}'."]
    return []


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


def _rulings(seat: Seat) -> list[dict[str, Any]]:
    return [
        {"turn": played.before.position.turn, "lines": case_lines(seat.history.scenario, played)}
        for played in seat.history.moves
        if played.side is seat.side and played.case and played.case.decision
    ]


def _orders(history: History, view: View) -> list[dict[str, Any]]:
    """The standard orders and cards by kind. Each is legal, or has the reason why not."""

    def button(order: Order) -> dict[str, Any]:
        jammed = order._replace(ecm=True)
        return {
            "order": str(order),
            "sentinel": order.sentinel,
            "words": describe_order(order),
            "refusal": view.refusal(order),
            "partners": history.chain.refusal(view, order) is not None,
            "ecm": view.refusal(jammed) is None,
        }

    kinds = [
        list(alike) for _, alike in groupby((o for o in view.orders if not o.ecm), lambda o: o.kind)
    ]
    return [
        {
            "kind": orders[0].kind,
            "title": order_title(orders[0]),
            "cost": order_cost(view.scenario, view.side, orders[0]),
            "help": "Your assets do no more this turn. Your partner takes the orders that are left."
            if view.slot is not None and history.chain.standing_aside(view, orders[0])
            else order_help(view.scenario, orders[0]),
            "buttons": [button(order) for order in orders],
        }
        for orders in kinds
    ]
