"""The CSV that sets a class's people beside the solver, in the same seats."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ..agents import load_policy
from ..agents.policies.tactics import SCRIPT, SOLVER, shipped_forces, tactics_of
from ..envs.core import InputError, Scenario, Side
from ..envs.interfaces.openspiel import load_game
from ..exercise.classroom.spreadsheet import csv_of
from ..exercise.record.cases import HUMAN
from ..exercise.record.history import History
from ..exercise.review.costs import too_large
from ..exercise.welch import welch
from .sampling import estimate, game_seed, played

COLUMNS = (
    *("scenario", "side", "opponent", "with_proposals", "games", "mean", "low", "high"),
    *("solver", "solver_games", "solver_mean", "solver_low", "solver_high"),
    *("difference", "difference_low", "difference_high", "p"),
    *("proposals", "approved", "time_score"),
)
SOLVER_GAMES = 1000


def standings_csv(histories: Iterable[History]) -> bytes:
    """A row for each scenario, side and opponent, from finished games in which no seat changed."""
    groups: dict[tuple[str, Side, str, bool], list[History]] = defaultdict(list)
    for history in histories:
        if not history.finished or history.scenario.in_words or len(history.sides) != 2:
            continue
        hands = [{p.seat for p in history.moves if p.side is side} for side in history.sides]
        for side, other in zip(history.sides, reversed(hands), strict=True):
            if (hands[side] or {history.seats[side]}) == {HUMAN} and len(other) == 1:
                advised = any(p.recommended for p in history.moves if p.side is side)
                opponent = min(other) + f", {SCRIPT} standing in" * bool(history.stand_ins)
                groups[history.scenario.name, side, opponent, advised].append(history)
    return csv_of(COLUMNS, (_row(games, *key[1:]) for key, games in groups.items()))


def _row(games: list[History], side: Side, opponent: str, advised: bool) -> dict[str, Any]:
    scenario, scores = games[0].scenario, [game.state.returns[side] for game in games]
    moves = [(game, move) for game in games for move in game.moves if move.side is side]
    row: dict[str, Any] = {
        "scenario": scenario.name,
        "side": side.key,
        "opponent": "people" if opponent == HUMAN else opponent,
        "with_proposals": advised,
        "games": len(games),
        "mean": scores[0],
        "proposals": sum(move.approved or move.modified for _, move in moves),
        "approved": sum(move.approved for _, move in moves),
        "time_score": sum(game.staging.time_score(move) for game, move in moves) / len(games),
    }
    if scores[1:]:
        row |= estimate(scores)._asdict()
    solver = tactics_of(scenario).too_large if too_large(scenario) else SOLVER
    theirs = [] if solver == SCRIPT else _scores(scenario, side, solver, opponent)
    if not theirs:
        return row
    row |= {"solver": solver, "solver_games": len(theirs)}
    row |= {f"solver_{name}": figure for name, figure in estimate(theirs)._asdict().items()}
    test = dict(zip(("difference_low", "difference_high", "p"), welch(scores, theirs), strict=True))
    return row | test | {"difference": row["mean"] - row["solver_mean"]}


def _scores(scenario: Scenario, side: Side, solver: str, opponent: str) -> list[float]:
    """None against people, the language model, or an agent that is not built in."""
    if opponent not in (SOLVER, SCRIPT, "random", *shipped_forces()):
        return []
    game = load_game(scenario)
    try:
        seats = [load_policy(solver if each is side else opponent, game) for each in scenario.sides]
    except InputError:
        return []
    return [played(game, seats, game_seed(0, n)).returns[side] for n in range(SOLVER_GAMES)]
