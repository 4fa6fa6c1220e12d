"""What words put at stake in a game with no catalogue, and who is heard on them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..files import Line, Section
from .sides import Side

if TYPE_CHECKING:
    from .view import View

ACTION = "action"  # in place of an effect's name


class Overturned(Section):
    """A fact that a result would supersede."""

    name: str
    text: str
    known_to: tuple[str, ...]  # only these sides are ever told of it


class Stake(Section):
    """An action, and all that its success brings about."""

    action: Line
    result: Line  # the one statement that becomes a fact
    steps: tuple[tuple[str, int], ...] = ()  # by track
    clash: tuple[str, str] | None = None  # the side's own force, and the one that it attacks
    # These two may rest on other sides' secrets, so the mover is shown neither.
    conflicts: tuple[str, ...] = ()  # sides whose result of this turn cannot stand beside this one
    overturns: tuple[Overturned, ...] = ()


class Reply(NamedTuple):
    """What another side said of an open move."""

    side: Side
    text: str
    publishes: bool = False  # the private facts that it cites


class Floor(NamedTuple):
    """Everyone beside the mover who has a part in a ruling."""

    views: Sequence["View"] = ()  # of every side, in order
    replies: Sequence[Reply] = ()
    automated: Sequence[Side] = ()  # sides for which a model may argue
