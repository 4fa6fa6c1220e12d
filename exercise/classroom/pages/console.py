"""All that the umpire's console is sent. It holds the truth, but does not give a plant away."""

from collections import defaultdict
from contextlib import suppress
from itertools import groupby, islice
from typing import Any

from ....adjudicator import Decision, Ruling
from ....adjudicator.explain import grade_words, stance_words, terms_lines
from ....adjudicator.rulings import STEPS, stepped
from ....envs.core import Attempt, IllegalMoveError, InputError, View
from ....envs.core.knowledge import fact_lines
from ....envs.core.stakes import Stake
from ...price import Gain
from ...record.binding import base_rate
from ...record.cases import Case
from ...record.history import attempt_json
from ...review.narrative import ruled_lines
from ...staging import presentation_of
from ..background.gains import ruled_attempt, ruled_state
from ..games.decisions import shared_effect
from ..games.hosted import HostedGame
from ..room import Classroom
from .instructor import game_line, model_line
from .wording import briefings, effect_help, log, message_data, scores

LISTED_PRECEDENTS = 200  # of each standing
STANDINGS = ("proposed", "approved", "retired")


def console_data(room: Classroom, focus: str | None) -> dict[str, Any]:
    """`focus` is the game that the umpire has open."""
    games, groups = [], defaultdict(list)
    for game in room.games.values():
        games.append(game_line(game))
        if games[-1]["stage"] == "umpire":
            with game.lock:
                if game.awaited[0] == "umpire":
                    item = _item(room, game)
                    groups[item["label"], item["about"]].append(item)
    for items in groups.values():
        items.sort(key=lambda item: item["since"])
    try:
        precedents = _precedents(room)
        trouble = ""
    except InputError as error:
        precedents, trouble = [], str(error)
    precedents.sort(key=lambda precedent: (STANDINGS.index(precedent["status"]), -precedent["id"]))
    return {
        "model": model_line(room),
        "games": games,
        "queue": sorted(groups.values(), key=lambda items: items[0]["since"]),
        "focus": _truth(room, room.games[focus]) if focus in room.games else None,
        "precedents": [
            precedent
            for _, alike in groupby(precedents, key=lambda precedent: precedent["status"])
            for precedent in islice(alike, LISTED_PRECEDENTS)
        ],
        "trouble": trouble,
        "scale": STEPS,
    }


def _precedents(room: Classroom) -> list[dict[str, Any]]:
    """Each side goes by its label in the game that set the precedent, or else in the latest."""
    by_record = {game.history.game_id: game_line(game)["labels"] for game in room.games.values()}
    latest = {side: label for labels in by_record.values() for side, label in labels.items()}
    return [
        p.model_dump() | {"label": by_record.get(p.game or "", latest).get(p.side, p.side.title())}
        for p in room.precedents.all()
    ]


def _item(room: Classroom, game: HostedGame) -> dict[str, Any]:
    history, (_, side) = game.history, game.awaited
    assert side is not None
    view, attempt = history.engine.view(ruled_state(history), side), ruled_attempt(history)
    scenario, shows = history.scenario, presentation_of(history.scenario)
    item: dict[str, Any] = {
        "game": game.id,
        "number": game.arrangement.number,
        "ticket": game.ticket,
        "side": side.key,
        "label": view.label,
        "turn": view.turn,
        "slot": scenario.up_next(view),
        "since": history.notes.latest[side]["time"],
        "attempt": attempt and attempt_json(attempt),
        "stake": attempt and attempt.stake and _stake(view, attempt.stake),
        "effects": effect_help(history.engine, view),
        "orders": {
            str(order): shows.order_name(order)
            for order in view.legal_orders
            if not history.chain.refusal(view, order)
        },
        "targets": list(scenario.targets),
        "prices": [
            {"effect": effect, "target": target}
            | (gain._asdict() if isinstance(gain, Gain) else {"why_not": gain})
            for (effect, target), gain in room.gains.of(game).items()
        ],
    }
    if challenge := history.open_challenge:
        ruled = challenge.ruled
        drafted = ruled.standing.case.ruling
        return item | {
            "about": "challenges",
            "text": challenge.text,
            "challenged": ruled_lines(history.scenario, ruled)[:-1],
            "grants": _grants(game, drafted),
            "taken_back": len(history.moves) - ruled.index - bool(ruled.standing.played),
            "had_set": ruled.standing.sets,
            "precedent": drafted and _precedent(game, view, drafted),
        }
    case = history.case
    assert case
    item |= {"about": "to rule by hand", "text": case.text, "open": case.open}
    if case.ruling is None:
        return item
    ruling = case.plant.ruling if case.plant else case.ruling
    percent = case.plant.percent if case.plant else ruling.percent
    item["attempt"] |= {"chance": percent / 100}
    item["grants"] = _grants(game, case.ruling)
    item |= {"shared_effect": shared_effect(game), "precedent": _precedent(game, view, ruling)}
    return item | {"about": ruling.plan.effect, "draft": _draft(game, case, ruling, percent)}


def _stake(view: View, stake: Stake) -> dict[str, Any]:
    """What the umpire may change in a matrix game's action."""
    steps, scenario = dict(stake.steps), view.scenario
    return {
        "result": stake.result,
        "tracks": [[name, steps.get(name, 0), most] for name, most in scenario.step_limits.items()],
        "conflicts": [
            [side.key, scenario.label(side), side.key in stake.conflicts]
            for side in scenario.sides[: view.side]
        ],
        "supersedes": [each.text for each in stake.overturns],
    }


def _precedent(game: HostedGame, view: View, ruling: Ruling) -> dict[str, Any] | None:
    """Whether the ruling may set one, and from which base rate at each chance."""
    if ruling.plan.stake:
        return None
    try:
        obstacle = game.exercise.binding(view, ruling).obstacle()
    except InputError as error:
        obstacle = str(error)
    return {"obstacle": obstacle, "rates": [base_rate(ruling, percent) for percent in range(101)]}


def _grants(game: HostedGame, ruling: Ruling | None) -> list[dict[str, Any]]:
    """Each reason that the umpire may grant, and all together, with the chance that follows."""
    numbered = enumerate(ruling.arguments if ruling else (), start=1)
    choices: dict[tuple[int, ...], str] = {
        (number,): argument.text for number, argument in numbered if argument.grantable
    }
    if len(choices) > 1:
        choices[sum(choices, ())] = "All of them"
    found, case = [], game.history.case
    for numbers, text in choices.items():
        with suppress(IllegalMoveError):
            granting = Decision(kind="change", umpire="-", reason="-", grant=numbers)
            if isinstance(move := game.exercise.ruled(granting), Attempt):
                percent = round(100 * move.chance)
                if case and case.plant:  # the true figure would give the plant away
                    steps = case.plant.ruling.granting(numbers).points - case.plant.ruling.points
                    percent = stepped(case.plant.percent, steps)
                found.append({"numbers": numbers, "text": text, "percent": percent})
    return found


def _draft(game: HostedGame, case: Case, ruling: Ruling, percent: int) -> dict[str, Any]:
    assert case.proposal
    plan, view = ruling.plan, game.history.mover_view()
    return {
        "summary": ruling.summary,
        "open": plan.open,
        "outcomes": terms_lines(game.history.scenario, plan),
        "base_rate": plan.base_rate,
        "ground": plan.ground.model_dump(),
        "arguments": [
            a.model_dump(exclude={"confidence"})
            | {
                "points": a.points,
                "grade": grade_words(a),
                "stance": stance_words(view.scenario, a),
            }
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


def _truth(room: Classroom, game: HostedGame) -> dict[str, Any]:
    with game.lock:
        history, draft = game.history, room.drafts.latest.get(game.history.game_id)
        views = [history.view(side) for side in history.sides]
        shows = presentation_of(history.scenario)
        return game_line(game) | {
            "folder": shows.folder,
            "situation": shows.situation(views),
            "stakes": shows.stakes(),
            "briefings": briefings(history.scenario),
            "scores": scores(history.scenario, history.state),
            "logs": {view.side.key: log(history, view.side, "The partner") for view in views},
            "facts": {view.side.key: fact_lines(view) for view in views},
            "messages": [
                m.model_dump() | message_data(history.scenario, turn, m)
                for turn, m in history.notes.messages
            ],
            "draft": draft
            and draft._asdict() | {"sentences": [s._asdict() for s in draft.sentences]},
        }
