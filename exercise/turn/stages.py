"""What a game waits for. It is read off the record, so a restart picks up any move where it was.

| stage    | waits for    | and goes on to                                                  |
|----------|--------------|-----------------------------------------------------------------|
| move     | the mover    | reading, confirm, or the next move; umpire, on a challenge      |
| reading  | the model    | confirm; or move, if the words come to nothing                  |
| confirm  | the mover    | the next move for an order; argue or weighing for an exception  |
| argue    | each replier | weighing                                                        |
| weighing | the model    | umpire if the ruling is held, and otherwise the roll            |
| umpire   | the umpire   | the roll; or move, if it is refused                             |
| rolled   | the mover    | the next move; umpire, on a challenge                           |
| staff    | each officer | agent. A person in command waits for no student's report        |
| agent    | a policy     | the next move; argue or weighing, if it speaks an exception     |
"""

from typing import Literal

from ...envs.core import Side
from ..record.cases import HUMAN
from ..record.history import History

Stage = Literal[
    "move", "reading", "confirm", "argue", "weighing", "umpire", "rolled", "staff", "agent", "over"
]


def awaited(history: History, replies: bool = True) -> tuple[Stage, Side | None]:
    """The stage, and whose move or argument it is. Without `replies`, no opponent is asked."""
    case, side = history.case, history.state.mover
    if challenge := history.open_challenge:
        return "umpire", challenge.ruled.side
    if history.held:
        return "rolled", history.held.side
    if side is None:
        return "over", None
    if history.offer:
        return "confirm", side
    if case is None:
        if history.player != HUMAN:
            return "staff" if history.unreported else "agent", side
        unread = history.notes.latest.get(side, {}).get("type") == "text"
        return "reading" if unread else "move", side
    if case.stage == "argue":
        people = [each for each in history.unheard if replies and history.seats[each] == HUMAN]
        return ("argue", people[0]) if people else ("weighing", side)
    return "confirm" if case.stage == "confirm" else "umpire", side
