"""The solved decision that is most like one which an exception has taken off the tree."""

from collections.abc import Iterator
from functools import cache, partial
from math import log
from typing import Any, NamedTuple

from ...envs.core import View
from ..policies.tactics import Likeness, tactics_of
from .logs import ROOT, Leg, legs
from .sequences import START, Infoset, Words
from .solution import Solution

BEAM = 96
NARROW_BEAM = 4  # for a range, which asks about a thousand histories
# What it costs a solved history to differ from the side's own.
OTHER_ORDER, OTHER_NEWS = 1.0, 3.0
RARITY = 0.02  # for each unit of surprise: among equals, prefer what the equilibrium does


class Match(NamedTuple):
    cost: float
    path: tuple[tuple[int, Words], ...]  # the solved history: each move, and what followed it
    infoset: Infoset
    places: Any  # where that history leaves the side


def nearest(solution: Solution, view: View, width: int = BEAM) -> Match | None:
    """A beam search over solved histories of the same length. It reads the view alone."""
    likeness = tactics_of(view.scenario).likeness(view)
    beam = [Match(0.0, (), ROOT, likeness.start)]
    for leg in legs(view):
        ranked = sorted(_extended(solution, likeness, beam, leg))
        # The true place counts only at the end, so the best way to each place stays in the beam.
        ways = {match.places: match for match in reversed(ranked)}
        beam = list(dict.fromkeys([*ranked[:width], *ways.values()]))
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
