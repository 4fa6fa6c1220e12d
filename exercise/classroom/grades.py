"""A class's results as CSV: a row for each student and game."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from ...envs import Attempt, Side
from ..history import HUMAN, History
from ..spreadsheet import ENCODING, as_text
from .figures import Measured
from .scepticism import findings, tally

COLUMNS = (
    *("game", "scenario", "name", "side", "teammates", "opponent", "finished"),
    *("score", "game_value", "score_against_value", "decision_cost", "cost_is_estimate"),
    *("decisions", "exceptions", "missed_deadlines", "moves_by_agent"),
    *("plants", "caught", "false_alarms", "record_hash"),
)


def occupant(history: History, side: Side) -> str:
    """Who has the seat, in words."""
    students, seat = ", ".join(history.notes.arrangement.students[side]), history.seats[side]
    if seat == HUMAN:
        command = history.chain.commands.get(side)
        return (students or "a person") + (f" with {command.partner}" if command else "")
    return f"{seat}, for {students}" if students else seat


def grades_csv(games: Iterable[tuple[History, Measured | None]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for history, measured in games:
        for side in Side:
            for row in _rows(history, side, measured):
                writer.writerow({column: _cell(value) for column, value in row.items()})
    return text.getvalue().encode(ENCODING)


def _rows(history: History, side: Side, measured: Measured | None) -> Iterator[dict[str, Any]]:
    arrangement, over = history.notes.arrangement, history.state.over
    moves = [at for at, played in enumerate(history.moves) if played.side is side]
    own = [at for at in moves if history.moves[at].seat == HUMAN]
    row: dict[str, Any] = {
        "game": arrangement.number,
        "scenario": history.scenario.name,
        "side": side.key,
        "opponent": occupant(history, side.opponent),
        "finished": over,
        "score": history.state.returns[side] if over else None,
        "decisions": len(own),
        "exceptions": sum(isinstance(history.moves[at].move, Attempt) for at in own),
        "missed_deadlines": sum(late is side for _, late, _ in history.notes.timeouts),
        "moves_by_agent": len(moves) - len(own),
        "record_hash": history.last_hash,
    } | tally([finding for finding in findings(history) if finding.side is side])
    if measured:
        value = measured.value if side is Side.RED else -measured.value
        row |= {
            "game_value": value,
            "score_against_value": row["score"] - value if over else None,
            "decision_cost": sum((measured.decisions[at].cost or 0.0 for at in own), 0.0),
            "cost_is_estimate": any(measured.decisions[at].estimate for at in own),
        }
    names = arrangement.students[side]
    for at, name in enumerate(names):
        yield row | {"name": name, "teammates": ", ".join(names[:at] + names[at + 1 :])}


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{round(value, 3) + 0.0:.3f}"
    return as_text(value) if isinstance(value, str) else value
