"""An episode's line, which is the same for a run's games and for people's."""

from collections.abc import Sequence
from typing import Any

from ...envs.core import Attempt, Order, Side

Line = dict[str, Any]


def move_line(turn: int, side: Side, move: Order | Attempt, **words: object) -> Line:
    """`words` are those of `text`, `meant`, `misread` and `refused` that apply."""
    line: Line = {"turn": turn, "side": side.key, "move": str(move)}
    if isinstance(move, Attempt):
        line |= {"effect": move.effect, "chance": move.chance}
    return line | {key: value for key, value in words.items() if value}


def outcome(side: Side, returns: Sequence[float], moves: Sequence[Line]) -> Line:
    """The scores, and counts of what the agent on `side` did."""
    own = [move for move in moves if move["side"] == side.key]
    refused = sum(move.get("refused", 0) for move in own)
    return {
        "score": returns[side],
        "red_score": returns[Side.RED],
        "decisions": len(own),
        "texts": refused + sum("text" in move for move in own),
        "refused": refused,
        "misread": sum("misread" in move for move in own),
        "exceptions": sum("effect" in move for move in own),
        "moves": moves,
    }
