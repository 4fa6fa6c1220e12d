"""All that a seat's browser is sent.

It is made from the side's view and the side's own cases. While the opponent moves, thinks or is
ruled on, it stays the same to the byte.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any

from ....adjudicator.reading.reader import reader_of
from ....envs.core import Engine, Order, Side, View
from ....envs.core.events import Ordered
from ....envs.core.facts import Ledger
from ....envs.core.knowledge import fact_lines
from ....envs.describe import moment, turn_label
from ...recommendations import worded
from ...record.cases import HUMAN, Decided
from ...record.conference import Conference
from ...record.history import History
from ...review.narrative import (
    by_turn,
    command_line,
    judgement_lines,
    move_words,
    ruled_lines,
    told,
    unit_of,
    verdict,
)
from ...staff.framework import titled
from ...staff.gates import standing_halt
from ...staff.page import brief_data, worksheet_data
from ...staging import presentation_of
from ...turn import declaration, notice, reply_lines, shown
from ...turn.driver import FREE
from ...turn.offers import lacking
from ..games.seat import Seat
from ..students.grades import occupant, opponents
from .orders import order_buttons, turn_data
from .wording import effect_help, log, message_data, side_labels


def seat_data(seat: Seat) -> dict[str, Any]:
    with seat.game.lock:
        side, arrangement = seat.side, seat.game.arrangement
        history = seat.history.seen_by(side)
        view, shows = history.view(side), presentation_of(history.scenario)
        return (
            {
                "side": side.key,
                "role": titled(seat.role),
                "game": arrangement.number,
                "restarts": arrangement.restarts,
                "scenario": history.scenario.name,
                "you": occupant(history, side),
                "opponent": opponents(history, side),
                "audience": history.scenario.audience(side),
                "in_words": history.scenario.in_words,
                "heading": moment(view),
                "step": seat.step,
                "paused": arrangement.stopped and not history.finished,
                "has_umpire": history.has_umpire,
                "has_model": not seat.game.services.models.off,
                "final_call": view.final_call,
                "situation": shows.situation([view]),
                "budgets": shows.budgets(view),
                "effects": effect_help(history.engine, view),
                "log": log(history, side),
                "news": _news(history, view),
                "command": command_line(history, side),
                "turn": turn_data(history, view, shows),
                "orders": order_buttons(history, view, shows),
                "rulings": _rulings(seat, history),
                "notice": notice(history, side),
                "last_move": _last_move(history, side),
                "messages": [
                    message_data(history.scenario, turn, message)
                    for turn, message in history.notes.messages
                    if message.reaches(side)
                ],
            }
            | _steady(history.engine, side, view.turn, view.over, view.ledger)
            | ({"facts": fact_lines(view)} if history.scenario.in_words else {})  # from its log too
            | _in_hand(seat, history, view)
        )


@lru_cache(maxsize=1024)
def _steady(engine: Engine, side: Side, turn: int, over: bool, ledger: Ledger) -> dict[str, Any]:
    """The parts that many seats have alike, which are most of the work."""
    view = engine.view(engine.opening(), side)
    view = replace(view, turn=turn, over=over, ledger=ledger)
    scenario, shows = engine.scenario, presentation_of(engine.scenario)
    return {
        "labels": side_labels(scenario),
        "folder": shows.folder,
        "box": shows.box and shows.box._asdict(),
        "noun": reader_of(scenario).shown(reader_of(scenario).noun),
        "background": scenario.public_prose(),
        "briefing": scenario.force(side).briefing,
        "stakes": shows.stakes(),
        "mission": shows.mission(side),
        "primer": shows.primer(side),
        "calendar": shows.calendar(turn, over),
        "facts": fact_lines(view),
    }


def _in_hand(seat: Seat, history: History, view: View) -> dict[str, Any]:
    game, case, said = seat.game, history.case, history.said
    stage, awaited = game.awaited
    if stage == "over":
        return {
            "stage": "over",
            "ending": history.staging.ending(history),
            "verdict": verdict(history),
        }
    if seat.role:
        return _in_role(seat, history)
    if history.seats[seat.side] != HUMAN:
        return {"stage": "agent"}
    if awaited is not seat.side:
        return {"stage": "replying" if stage == "argue" and view.slot is not None else "waiting"}
    if stage in ("agent", "staff"):
        return {"stage": "partner"}
    data: dict[str, Any] = {"stage": stage, "due": game.clock.due}
    if stage == "move":
        data |= {"asked": lacking(history, seat.side) is not None, "unplayed": _unplayed(seat)}
        if history.conference:
            halt = standing_halt(history)
            data |= {"brief": _brief(seat, history.conference), "halted": halt and halt.words}
        if history.recommended:
            data["proposal"] = worded(history.scenario, history.recommended)
    elif stage in ("reading", "weighing"):
        data |= {"ahead": game.ahead, "loading": game.services.models.state == "loading"}
        data["text"] = said and said.text
    elif stage == "confirm":
        data |= shown(history)._asdict() | {"by_code": history.offer is not None}
    elif stage == "argue":
        assert case and case.proposal
        data["exception"] = declaration(history.scenario, case.proposal)
        data["replies"] = reply_lines(history)
        data["mover"] = history.mover_view().label
    elif stage == "rolled":
        data["ruling"] = next(
            r.number for r in history.decided[::-1] if r.first.played is history.held
        )
    elif challenge := history.open_challenge:
        data |= {"text": challenge.text, "challenged": challenge.ruled.number}
    elif case:
        data |= {"text": case.text, "by_hand": case.ruling is None}
    return data


def _in_role(seat: Seat, history: History) -> dict[str, Any]:
    stage, side = seat.game.awaited
    if side is not seat.side or stage not in (*FREE, "staff") or not history.conference:
        return {"stage": "waiting"}
    sheet = worksheet_data(history, history.conference, seat.role)
    return {
        "stage": "report" if sheet else "reported",
        "due": seat.game.clock.due,
        "brief": _brief(seat, history.conference),
        "worksheet": sheet,
    }


def _brief(seat: Seat, conference: Conference) -> dict[str, Any]:
    may_flag = all(flag.role != seat.role for flag in conference.flags)
    return brief_data(seat.history, seat.side, conference) | {"may_flag": may_flag}


def _unplayed(seat: Seat) -> str | None:
    """Words that came to nothing, on which the umpire could rule by hand."""
    history, latest = seat.history, seat.history.notes.latest.get(seat.side, {})
    asked = latest.get("proposal", {}).get("answer")
    unread = latest.get("type") in ("proposal", "dropped") and not asked
    return history.said.text if history.said and unread and history.has_umpire else None


def _last_move(history: History, side: Side) -> list[str]:
    """The latest move that the side's people made, and what came of it at once."""
    advised = bool(history.officers(side))  # they see what came of their reports
    own = (p for p in reversed(history.moves) if p.side is side and (advised or p.seat == HUMAN))
    if (played := next(own, None)) is None:
        return []
    scenario = history.scenario
    whose = f" for {unit}" if (unit := unit_of(scenario, played)) else ""
    when = turn_label(scenario, played.before.turn)
    what = "move" if scenario.in_words else "order"
    lines = [f"{when}, your {what}{whose}: {move_words(scenario, played)}."]
    ruled = (r.standing for r in history.rulings(side) if r.standing.played is played)
    return lines + [line for each in ruled for line in judgement_lines(history.scenario, each)]


def _news(history: History, view: View) -> list[tuple[int, list[str]]]:
    """What the side has learned since its last turn began, and what its partner did then."""
    own = [p for p in history.moves if p.side is view.side and p.before.turn < view.turn]
    last = [played for played in own if played.before.turn == own[-1].before.turn]
    before = last[0].before.logs[view.side] if last else ()
    old, places = sum(bool(e.turn) and not isinstance(e, Ordered) for e in before), count()
    return by_turn(
        each
        for each in told(history, view.side)
        if (each.kind == "news" and next(places) >= old)
        or (each.kind == "partner" and each.turn == view.turn - 1)
    )


def _rulings(seat: Seat, history: History) -> list[dict[str, Any]]:
    """With how many of the side's own moves a correction would take back."""
    free = not seat.role and seat.game.awaited in (("move", seat.side), ("rolled", seat.side))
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
    if move.stake:
        return f"Ruled at {move.chance:.0%}"
    return "Success" if played.rolls[0].outcome else "Shortfall"
