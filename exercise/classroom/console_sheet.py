"""All that the umpire's console is sent. It holds the truth, but does not give a plant away."""

from collections import defaultdict
from contextlib import suppress
from itertools import groupby, islice
from typing import Any

from ...adjudicator import Decision, Ruling
from ...adjudicator.explain import grade_words, outcome_lines
from ...adjudicator.rulings import STEPS, stepped
from ...envs.core import Attempt, IllegalMoveError, InputError, Side, View
from ...envs.core.knowledge import fact_lines
from ...envs.describe import heading
from ..price import Price
from ..proximity.plot import log, plot
from ..proximity.primer import effect_help
from ..record.binding import base_rate
from ..record.cases import Case
from ..review.narrative import ruled_lines
from .class_sheet import game_line, model_line
from .decisions import kinship
from .desk import ruled_attempt, ruled_state
from .room import Classroom
from .table import Table

LISTED_PRECEDENTS = 200  # of each standing
STANDINGS = ("proposed", "approved", "retired")


def console_sheet(room: Classroom, focus: str | None) -> dict[str, Any]:
    """`focus` is the game that the umpire has open."""
    games, groups = [], defaultdict(list)
    for table in room.tables.values():
        games.append(game_line(table))
        if games[-1]["stage"] == "umpire":
            with table.lock:
                if table.awaited[0] == "umpire":
                    item = _item(room, table)
                    groups[item["side"], item["about"]].append(item)
    for items in groups.values():
        items.sort(key=lambda item: item["since"])
    try:
        precedents = [p.model_dump() for p in room.precedents.all()]
        trouble = ""
    except InputError as error:
        precedents, trouble = [], str(error)
    precedents.sort(key=lambda precedent: (STANDINGS.index(precedent["status"]), -precedent["id"]))
    return {
        "model": model_line(room),
        "games": games,
        "queue": sorted(groups.values(), key=lambda items: items[0]["since"]),
        "focus": _truth(room, room.tables[focus]) if focus in room.tables else None,
        "precedents": [
            precedent
            for _, alike in groupby(precedents, key=lambda precedent: precedent["status"])
            for precedent in islice(alike, LISTED_PRECEDENTS)
        ],
        "trouble": trouble,
        "scale": STEPS,
    }


def _item(room: Classroom, table: Table) -> dict[str, Any]:
    history, (_, side) = table.history, table.awaited
    assert side is not None
    view, attempt = history.engine.view(ruled_state(history), side), ruled_attempt(history)
    item: dict[str, Any] = {
        "game": table.id,
        "number": table.arrangement.number,
        "ticket": table.ticket,
        "side": side.key,
        "turn": view.turn,
        "slot": heading(view).partition(", ")[2],
        "since": history.notes.latest[side]["time"],
        "attempt": attempt and attempt._asdict(),
        "effects": effect_help(view),
        "orders": [
            str(order) for order in view.legal_orders if not history.chain.refusal(view, order)
        ],
        "sentinels": list(history.scenario.sentinels),
        "prices": [
            {"effect": effect, "sentinel": sentinel}
            | (price._asdict() if isinstance(price, Price) else {"why_not": price})
            for (effect, sentinel), price in room.desk.prices(table).items()
        ],
    }
    if challenge := history.open_challenge:
        ruled = challenge.ruled
        drafted = ruled.standing.case.ruling
        return item | {
            "about": "challenges",
            "text": challenge.text,
            "challenged": ruled_lines(history.scenario, ruled)[:-1],
            "grants": _grants(table, drafted),
            "taken_back": len(history.moves) - ruled.index - bool(ruled.standing.played),
            "had_set": ruled.standing.sets,
            "precedent": drafted and _precedent(table, view, drafted),
        }
    case = history.case
    assert case
    item |= {"about": "to rule by hand", "text": case.text, "open": case.open}
    if case.ruling is None:
        return item
    ruling = case.plant.ruling if case.plant else case.ruling
    percent = case.plant.percent if case.plant else ruling.percent
    item["attempt"] |= {"chance": percent / 100}
    item["grants"] = _grants(table, case.ruling)
    item |= {"kinship": kinship(table), "precedent": _precedent(table, view, ruling)}
    return item | {"about": ruling.plan.effect, "draft": _draft(table, case, ruling, percent)}


def _precedent(table: Table, view: View, ruling: Ruling) -> dict[str, Any]:
    """Whether the ruling may set one, and from which base rate at each chance."""
    try:
        obstacle = table.exercise.binding(view, ruling).obstacle()
    except InputError as error:
        obstacle = str(error)
    return {"obstacle": obstacle, "rates": [base_rate(ruling, percent) for percent in range(101)]}


def _grants(table: Table, ruling: Ruling | None) -> list[dict[str, Any]]:
    """Each reason that the umpire may grant, and all together, with the chance that follows."""
    numbered = enumerate(ruling.arguments if ruling else (), start=1)
    choices: dict[tuple[int, ...], str] = {
        (number,): argument.text for number, argument in numbered if argument.grantable
    }
    if len(choices) > 1:
        choices[sum(choices, ())] = "All of them"
    found, case = [], table.history.case
    for numbers, text in choices.items():
        with suppress(IllegalMoveError):
            granting = Decision(kind="change", umpire="-", reason="-", grant=numbers)
            if isinstance(move := table.exercise.ruled(granting), Attempt):
                percent = round(100 * move.chance)
                if case and case.plant:  # the true figure would give the plant away
                    steps = case.plant.ruling.granting(numbers).points - case.plant.ruling.points
                    percent = stepped(case.plant.percent, steps)
                found.append({"numbers": numbers, "text": text, "percent": percent})
    return found


def _draft(table: Table, case: Case, ruling: Ruling, percent: int) -> dict[str, Any]:
    assert case.proposal
    plan = ruling.plan
    return {
        "summary": ruling.summary,
        "open": plan.open,
        "outcomes": outcome_lines(table.history.scenario, plan.effect, plan.sentinel),
        "base_rate": plan.base_rate,
        "ground": plan.ground.model_dump(),
        "arguments": [
            a.model_dump(exclude={"confidence"}) | {"points": a.points, "grade": grade_words(a)}
            for a in ruling.arguments
        ],
        "points": ruling.points,
        "percent": percent,
        "assessment": ruling.reason,
        "holds": ruling.holds,
        "flags": [
            c.model_dump()
            for c in (*case.proposal.screening.ignored(ruling.arguments), *ruling.ignored)
        ],
    }


def _truth(room: Classroom, table: Table) -> dict[str, Any]:
    with table.lock:
        history, draft = table.history, room.drafts.latest.get(table.history.game_id)
        views = [history.view(side) for side in Side]
        return game_line(table) | {
            "plot": plot(*views),
            "score": history.state.score,
            "logs": {view.side.key: log(history, view.side, "The partner") for view in views},
            "facts": {view.side.key: fact_lines(view) for view in views},
            "messages": [{"turn": turn} | m.model_dump() for turn, m in history.notes.messages],
            "draft": draft
            and draft._asdict() | {"sentences": [s._asdict() for s in draft.sentences]},
        }
