"""The one driver of a turn. The terminal and the pages only show its stage, and call its acts."""

from ...adjudicator.explain import declaration
from .driver import Reach, Turn
from .notices import notice
from .readings import Shown, reply_lines, shown
from .stages import Stage, awaited

__all__ = [
    "Reach",
    "Shown",
    "Stage",
    "Turn",
    "awaited",
    "declaration",
    "notice",
    "reply_lines",
    "shown",
]
