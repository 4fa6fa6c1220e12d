"""Finding a side's log in its solved tree or, after an exception, the decision most like it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from math import log
from typing import Any, NamedTuple

from ...envs.core import Side, View
from ...envs.core.events import Attempted, Event, Log, Ordered
from ..policies.tactics import Likeness, tactics_of
from .sequences import START, Infoset, Sequences, Words
from .solution import Solution

ROOT = Infoset(0, 0)
BEAM = 96
NARROW_BEAM = 4  # for a range, which asks about a thousand histories
KEPT_BEAMS = 4096  # after which they are all forgotten
# What it costs a solved history to differ from the side's own.
OTHER_ORDER, OTHER_NEWS = 1.0, 3.0
RARITY = 0.02  # for each unit of surprise: among equals, prefer what the equilibrium does


class Leg(NamedTuple):
    """One of the side's moves, and all that it saw until its next decision."""

    move: int | None  # None for an exception
    events: Log  # the move's own event comes first

    @property
    def words(self) -> Words:
        return tuple([str(event) for event in self.events])


def is_own_move(view: View, event: Event) -> bool:
    return isinstance(event, Ordered) or (isinstance(event, Attempted) and event.side is view.side)


def unheeding(view: View, ignored: Callable[[Attempted], bool] = lambda event: True) -> View:
    """The view as it would be if the opponent had kept these exceptions secret."""
    log = tuple(
        [
            e
            for e in view.log
            if not isinstance(e, Attempted) or e.side is view.side or not ignored(e)
        ]
    )
    return view if len(log) == len(view.log) else replace(view, log=log)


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


class Match(NamedTuple):
    cost: float
    path: tuple[tuple[int, Words], ...]  # the solved history: each move, and what followed it
    infoset: Infoset
    places: Any  # where that history leaves the side


Beams = dict[tuple[Side, int, tuple[Leg, ...]], list[Match]]  # by side, width and legs so far


def nearest(
    solution: Solution, view: View, width: int = BEAM, kept: Beams | None = None
) -> Match | None:
    """A beam search over solved histories of the same length. It reads the view alone.

    Logs that begin alike share that part of the search, through the beams that are `kept`.
    """
    likeness, path = tactics_of(view.scenario).likeness(view), tuple(legs(view))
    if kept is None:
        kept = {}
    elif len(kept) > KEPT_BEAMS:
        kept.clear()
    done, beam = len(path), None
    while done and (beam := kept.get((view.side, width, path[:done]))) is None:
        done -= 1
    if beam is None:
        beam = [Match(0.0, (), ROOT, likeness.start)]
    for at in range(done, len(path)):
        ranked = sorted(_extended(solution, likeness, beam, path[at]))
        # The true place counts only at the end, so the best way to each place stays in the beam.
        ways = {match.places: match for match in reversed(ranked)}
        beam = list(dict.fromkeys([*ranked[:width], *ways.values()]))
        kept[view.side, width, path[: at + 1]] = beam
    return min(beam, key=lambda match: match.cost + likeness.distance(match.places), default=None)


def _extended(
    solution: Solution, likeness: Likeness, beam: list[Match], leg: Leg
) -> Iterator[Match]:
    """Each way in which a history in the beam goes on, charged for how it differs from the leg."""
    view = likeness.view
    sequences, strategy = solution.sequences[view.side], solution.profile[view.side]
    fitting, needed = likeness.wording(leg.events)
    moved = cache(partial(likeness.moved, leg.events))
    cards = {n for n, order in enumerate(view.orders) if order.kind in view.scenario.cards}

    @cache
    def difference(move: int, words: Words) -> float:
        news = sum(word not in fitting for word in words[move != START :])
        lost = sum(price for ways, price in needed if ways.isdisjoint(words))
        return news * OTHER_NEWS + (move != (leg.move or 0)) * OTHER_ORDER + lost

    for cost, path, infoset, before in beam:
        moves, links = sequences.situations[infoset.situation]
        chances = sequences.at(strategy, infoset).tolist()
        rows = sequences.first_rows[infoset.situation]
        for (choice, words, child), row in zip(links, rows, strict=True):
            move, reached = moves[choice], Infoset(child, row + infoset.row)
            extra = difference(move, words) - RARITY * log(chances[choice] + 1e-4)
            roll = words[1:2] if move in cards else ()
            yield Match(cost + extra, (*path, (move, words)), reached, moved(before, move, roll))
