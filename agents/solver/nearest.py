"""The solved decision that is most like one which an exception has taken off the tree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from math import log
from typing import NamedTuple

from ...envs import View, effects, rules
from ...envs.catalogue import Move
from ...envs.events import Attempted, CardRolled, Cued, Ordered, Reported
from ...envs.orders import numbered_orders
from ...envs.position import LURKING, Place, Red
from .logs import ROOT, Leg, legs
from .sequences import START, Infoset, Words
from .solution import Solution

BEAM = 96
NARROW_BEAM = 4  # for a range, which asks about a thousand histories
# What it costs a solved history to differ from the side's own.
OTHER_ORDER, LOST_CONTACT, OTHER_NEWS, OTHER_PLACE, OTHER_RANGE = 1.0, 2.0, 3.0, 6.0, 4.0
RARITY = 0.02  # for each unit of surprise: among equals, prefer what the equilibrium does


class Match(NamedTuple):
    cost: float
    path: tuple[tuple[int, Words], ...]  # the solved history: each move, and what followed it
    infoset: Infoset
    places: tuple[Place, ...]  # where that history leaves Red's vehicles; none for Blue


def nearest(solution: Solution, view: View, width: int = BEAM) -> Match | None:
    """A beam search over solved histories of the same length. It reads the view alone."""
    places = view.own.places if isinstance(view.own, Red) else ()
    beam = [Match(0.0, (), ROOT, (LURKING,) * len(places))]
    for leg in legs(view):
        ranked = sorted(_extended(solution, view, beam, leg))
        # Red's true place counts only at the end, so the best way to each place stays in the beam.
        ways = {match.places: match for match in reversed(ranked)}
        beam = list(dict.fromkeys([*ranked[:width], *ways.values()]))
    return min(beam, key=lambda match: match.cost + _distance(match.places, places), default=None)


def _extended(solution: Solution, view: View, beam: list[Match], leg: Leg) -> Iterator[Match]:
    """Each way in which a history in the beam goes on, charged for how it differs from the leg."""
    sequences, strategy = solution.sequences[view.side], solution.profile[view.side]
    fitting, needed = _wording(leg)
    moved = cache(partial(_moved, view, leg))
    standard = len(numbered_orders(view.side, len(view.scenario.sentinels)))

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
            roll = words[1:2] if move >= standard else ()
            yield Match(cost + extra, (*path, (move, words)), reached, moved(before, move, roll))


def _wording(leg: Leg) -> tuple[set[str], list[tuple[set[str], float]]]:
    """The standard events that agree with a leg, and the cost of lacking each contact or card."""
    fitting, needed = set(leg.words), []
    for event in leg.events:
        if isinstance(event, Reported):
            ways = {
                str(replace(event, sensor=sensor, contacts=contacts))
                for sensor in ("optical", "radar")
                for contacts in {event.contacts, *((k,) for k in event.contacts)}
            }
            fitting |= ways
            needed += [(ways, LOST_CONTACT)] * bool(event.contacts)
        elif isinstance(event, CardRolled):
            needed.append(({str(event)}, OTHER_NEWS))
    return fitting, needed


def _moved(
    view: View, leg: Leg, places: tuple[Place, ...], move: int, roll: Words
) -> tuple[Place, ...]:
    """`roll` is what the solved history says of a card's roll, if the move is a card."""
    after = list(places)
    if places and move != START:
        own = leg.events[0]
        assert isinstance(own, Ordered | Attempted)
        order = view.orders[move]
        after[own.slot] = rules.destination(places[own.slot], order)
        if roll:
            won = CardRolled(own.turn, own.slot, view.side, order.kind, order.sentinel, True)
            rolled = replace(won, succeeded=roll == (str(won),))
            if isinstance(change := effects.rolled_change(view.scenario, rolled), Move):
                after[own.slot] = effects.place_of(change, order.sentinel)
    for event in leg.events:
        for vehicle in event.thrown if isinstance(event, Cued) else ():
            after[vehicle] = LURKING
    return tuple(after)


def _distance(solved: tuple[Place, ...], true: tuple[Place, ...]) -> float:
    return sum(
        OTHER_PLACE * (a.sentinel != b.sentinel) + OTHER_RANGE * abs(a.range - b.range)
        for a, b in zip(solved, true, strict=True)
    )
