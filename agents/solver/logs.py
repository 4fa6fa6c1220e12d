"""Finding a side's log in its tree."""

from collections.abc import Sequence
from typing import NamedTuple

from ...envs.core import View
from ...envs.core.events import Attempted, Event, Log, Ordered
from .sequences import START, Infoset, Sequences, Words

ROOT = Infoset(0, 0)


class Leg(NamedTuple):
    """One of the side's moves, and all that it saw until its next decision."""

    move: int | None  # None for an exception
    events: Log  # the move's own event comes first

    @property
    def words(self) -> Words:
        return tuple([str(event) for event in self.events])


def is_own_move(view: View, event: Event) -> bool:
    return isinstance(event, Ordered) or (isinstance(event, Attempted) and event.side is view.side)


def legs(view: View, start: int = 0) -> list[Leg]:
    """The log, cut before each of the side's moves. Its first `start` events are left whole."""
    log = view.log
    cuts = [at for at in range(start, len(log)) if is_own_move(view, log[at])]
    found = [Leg(START, log[: cuts[0]] if cuts else log)]
    for at, end in zip(cuts, [*cuts[1:], len(log)], strict=False):
        event = log[at]
        move = view.orders.index(event.order) if isinstance(event, Ordered) else None
        found.append(Leg(move, log[at:end]))
    return found


def locate(sequences: Sequences, path: Sequence[Leg]) -> Infoset | None:
    """The information set at the end of these legs, or None if they leave the tree."""
    infoset: Infoset | None = ROOT
    for leg in path:
        if infoset is None or leg.move is None:
            return None
        infoset = sequences.after(infoset, leg.move, leg.words)
    return infoset
