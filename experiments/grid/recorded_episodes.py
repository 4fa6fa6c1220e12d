"""A game's record, as the lines that a run would write for it: one for each side."""

from collections import Counter
from collections.abc import Iterator

from ...envs.core import Side
from ...envs.tables import check_two_sides
from ...exercise import History
from ...exercise.record.file import Contents
from .config import NO_TALK
from .episodes import Line, move_line, outcome
from .plan import Cell, rules_of


def recorded_episodes(history: History, contents: Contents) -> Iterator[Line]:
    """What a person meant is not known, so `misread` is empty."""
    check_two_sides(history.engine)
    moves = [
        move_line(
            played.before.turn,
            played.side,
            played.move,
            text=played.case and played.case.text,
        )
        for played in history.moves
    ]
    typed = Counter(entry["side"] for entry in contents.entries if entry["type"] == "text")
    seats = {side: _occupants(history, side) for side in Side}
    for side in Side:
        cell = Cell(
            *rules_of(history.scenario), NO_TALK, seats[side], seats[side.opponent], side.key
        )
        line: Line = cell._asdict() | cell.seats | outcome(side, history.state.returns, moves)
        texts = max(typed[side.key], line["texts"])
        yield line | {
            "texts": texts,
            "refused": texts - line["texts"],
            "misread": None,
            "rules": history.scenario.digest,
            "record": history.game_id,
            "names": ", ".join(history.notes.arrangement.students[side]) or None,
        }


def _occupants(history: History, side: Side) -> str:
    """The seat or, if it changed hands, all who moved from it, as in `human+mmd`."""
    seats = dict.fromkeys(played.seat for played in history.moves if played.side is side)
    return "+".join(seats) or history.seats[side]
