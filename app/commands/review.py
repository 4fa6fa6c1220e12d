"""`ssa-wargame review`, and the hint and the closing costs in `play`."""

import json
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...envs.core import Attempt, InputError, Scenario, Side, View
from ...envs.interfaces.openspiel import load_game
from ..terminal.consoles import console, errors

if TYPE_CHECKING:
    from ...agents.solver.explain import Analyst
    from ...exercise import Exercise, History
    from ...exercise.review.costs import Decision


def review(
    records: Annotated[list[Path], typer.Argument(help="Game records.", metavar="RECORD...")],
    side: Annotated[
        str | None,
        typer.Option(help="A side, such as blue or red.", show_default="each human seat"),
    ] = None,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Show a side's moves although its game is not over.")
    ] = False,
    prices: Annotated[
        bool,
        typer.Option("--prices", help="Price each exception as a card. It takes several solves."),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    html: Annotated[
        Path | None, typer.Option(help="Write one game's after-action review to this new file.")
    ] = None,
) -> None:
    """Show what each decision cost against the equilibrium and, over games, a player's habits."""
    from ...exercise import replay
    from ...exercise.review.costs import decisions, too_large
    from ...exercise.review.prices import known_prices, work_out_prices

    if prices:
        with errors.status("Pricing") as status:
            for path in records:
                history = replay(path)
                try:
                    work_out_prices(history, status.update)
                except InputError as error:
                    raise InputError(f"{path}: {error}") from None
    if html:
        from .review_file import write_review

        write_review(records, html, reveal)
        return
    games: dict[str, tuple[Path, History]] = {}
    for path in records:
        history = replay(path)
        games.setdefault(history.game_id, (path, history))  # a copy would count as a habit
    asked = [
        (path, history, seat)
        for path, history in games.values()
        for seat in _sides(path, history, side, reveal)
    ]
    reviewed: dict[tuple[str, Side], list[tuple[Path, list[Decision]]]] = defaultdict(list)
    analysts: dict[str, Analyst] = {}
    unsolved: list[tuple[Path, History, Side]] = []
    with errors.status("Working out the equilibrium's figures"):
        for path, history, seat in asked:
            if (rules := history.scenario.digest) not in analysts:
                if too_large(history.scenario):
                    unsolved.append((path, history, seat))
                    continue
                analysts[rules] = _solving_analyst(history.scenario)
            # Under other names it is another exercise, with other players.
            exercise = f"{rules} {history.scenario.label(seat)} {history.scenario.targets}"
            reviewed[exercise, seat].append((path, decisions(history, seat, analysts[rules])))
    if as_json:
        players = [_json(key[1], g) for key, g in reviewed.items()]
        players += [_unsolved_json(*game) for game in unsolved]
        priced = [
            {"record": str(path), "turn": turn, "side": seat.key, "effect": attempt.effect}
            | {"price": price and price.model_dump()}
            for path, history in games.values()
            for turn, seat, _, attempt, price in known_prices(history)
        ]
        typer.echo(json.dumps({"players": players, "prices": priced}))
        return
    for (_, seat), played in reviewed.items():
        _print(seat, played)
    for path, history, seat in {game[0]: game for game in unsolved}.values():
        _print_story(path, history, None if reveal or history.state.over else seat)
    for path, history in games.values():
        if reveal or history.state.over:
            own = {key[1]: d for key, each in reviewed.items() for at, d in each if at == path}
            _print_staff(history, own)
        _print_prices(history, f"{path}: " if len(games) > 1 else "")


def _print_staff(history: "History", judged: dict[Side, list["Decision"]]) -> None:
    from ..terminal.brief import staff_review

    for part in staff_review(history, judged):
        console.print(part)


def _print_prices(history: "History", where: str = "") -> None:
    from ...exercise.review.costs import too_large
    from ...exercise.review.prices import known_prices, unfinished
    from ..terminal.keyboard import say

    rulings = known_prices(history)
    for ruling in rulings:
        if ruling.price:
            say(f"{where}{ruling.title}: {' '.join(ruling.lines())}")
    if unfinished(rulings) and not too_large(history.scenario):
        say(f"{where}To price its exceptions as cards: ssa-wargame review --prices RECORD")


def _solving_analyst(scenario: Scenario) -> "Analyst":
    from ...agents.solver.explain import Analyst
    from ...agents.solver.stored_solutions import solved_policy

    return Analyst(solved_policy(load_game(scenario)))


def _print_story(path: Path, history: "History", only: Side | None) -> None:
    from ..terminal.board import board, revelation
    from ..terminal.keyboard import say

    say(str(path), style="underline")
    if not history.scenario.in_words:
        say(f"{history.scenario.name} is too large to solve, so its decisions have no costs.")
    console.print(revelation(history) if only is None else board(history, only))


def _unsolved_json(path: Path, history: "History", side: Side) -> dict[str, Any]:
    figures: dict[str, Any] = {
        "cost": None,
        "estimate": False,
        "hinted": False,
        "beliefs": {},
        "options": [],
    }
    moves = [
        {"turn": played.before.turn, "move": str(played.move)} | figures
        for played in history.moves
        if played.side is side
    ]
    games = [{"record": str(path), "decisions": moves}]
    return {"side": side.key, "games": games, "predictability": None}


def _sides(path: Path, history: "History", side: str | None, reveal: bool) -> list[Side]:
    people = history.peopled
    if not (history.state.over or reveal or not people) and (
        len(people) > 1 if side is None else history.scenario.side(side.lower()) not in people
    ):
        way = "--side blue, --side red or --reveal" if len(people) > 1 else "--reveal"
        raise InputError(f"{path}: the game is not over, so those moves are secret. Use {way}.")
    return [history.scenario.side(side.lower())] if side else people or list(history.sides)


def _print(side: Side, played: list[tuple[Path, list["Decision"]]]) -> None:
    from ...exercise.review.costs import predictability
    from ..terminal.analysis import costs_table, predictability_lines
    from ..terminal.keyboard import say

    label = next((d.view.label for _, decisions in played for d in decisions), side.label)
    for path, decisions in played:
        say(str(path), style="underline")
        console.print(costs_table(label, decisions), "")
    if len(played) > 1:
        mean = fmean(sum(d.cost or 0 for d in decisions) for _, decisions in played)
        say(f"Over {len(played)} games, {label} gave up {mean:.2f} a game.", style="bold")
        every = [decision for _, decisions in played for decision in decisions]
        say(*predictability_lines(label, predictability(every)), "")


def _json(side: Side, played: list[tuple[Path, list["Decision"]]]) -> dict[str, Any]:
    from ...exercise.review.costs import predictability

    def described(decision: "Decision") -> dict[str, Any]:
        beliefs, options, _ = decision.explanation
        return {
            "turn": decision.view.turn,
            "move": str(decision.move),
            "cost": decision.cost,
            "estimate": decision.estimate,
            "hinted": decision.hinted,
            "beliefs": beliefs,
            "options": [option._asdict() | {"order": str(option.order)} for option in options],
        }

    found = predictability([decision for _, decisions in played for decision in decisions])
    return {
        "side": side.key,
        "games": [{"record": str(p), "decisions": [*map(described, d)]} for p, d in played],
        "predictability": found and {k: v for k, v in found._asdict().items() if k != "habits"},
    }


def _analyst(scenario: Scenario) -> "Analyst | None":
    """None unless the scenario is solved already: a game does not stop for a solve."""
    from ...agents.solver.stored_solutions import known_policy

    if scenario.in_words or (policy := known_policy(load_game(scenario))) is None:
        return None
    with errors.status("Working out the equilibrium's figures"):
        from ...agents.solver.explain import Analyst

        return Analyst(policy)


def give_hint(exercise: "Exercise", view: View) -> None:
    from ...agents.policies.tactics import tactics_of
    from ...exercise.review.costs import too_large
    from ..terminal.keyboard import say

    if view.side in (staging := exercise.history.staging).advised:
        from ...exercise.recommendations import recommend, worded
        from ..terminal.analysis import proposal_panel

        adviser = tactics_of(view.scenario).ready_force(staging.adviser, load_game(view.scenario))
        exercise.note_hint()
        console.print(proposal_panel(view, worded(view.scenario, recommend(exercise, adviser))))
        return
    try:
        view.scenario.check_listed()
        analyst = _analyst(view.scenario)
    except InputError as error:
        say(str(error), style="yellow")
        return
    if analyst is None and too_large(view.scenario):
        say(f"Hints need a solved scenario, and {view.scenario.name} is too large to solve.")
        return
    if analyst is None:
        say("Hints need a solved scenario, and this one is not yet. See: ssa-wargame solve --help")
        return
    from ..terminal.analysis import hint_panel

    exercise.note_hint()
    console.print(hint_panel(view, analyst))


def closing_costs(history: "History") -> None:
    from ...agents.policies.tactics import SOLVER
    from ..terminal.keyboard import say

    if SOLVER in history.seats.values() and any(isinstance(p.move, Attempt) for p in history.moves):
        say("Once cfr has seen an exception or its effect, its play is a heuristic, not exact.")
    if stood_in := sorted(set(history.stand_ins)):
        solver = SOLVER if SOLVER in history.seats.values() else "the solver"
        say(f"Doctrine stood in for {solver} on turn {', '.join(map(str, stood_in))}.")
    try:
        analyst = _analyst(history.scenario) if history.peopled else None
    except InputError as error:
        say(str(error), style="yellow")
        analyst = None
    judged = {}
    if analyst:
        from ...exercise.review.costs import decisions
        from ..terminal.analysis import costs_table

        judged = {side: decisions(history, side, analyst) for side in history.peopled}
        for side, own in judged.items():
            console.print("", costs_table(history.scenario.label(side), own))
        _print_prices(history)
    _print_staff(history, judged)
