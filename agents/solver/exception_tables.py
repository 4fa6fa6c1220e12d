"""The tables of a game in which one side may make one exception, in place of any order."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import Attempt, Engine, Side
from ...envs.core.events import Attempted
from ...envs.core.stepping import slot_of
from ...envs.tables import Branch, Tables, check_two_sides, engine_branches, tabulate
from ..policies.tactics import tactics_of

GROWTH = 2  # how many times the usual limit of positions these tables may have


class Node(NamedTuple):
    position: Any
    spent: bool  # the exception has been made


class Offer(NamedTuple):
    """An exception at one of the side's decisions."""

    turn: int
    slot: int
    attempt: Attempt


class ExceptionTables(NamedTuple):
    tables: Tables  # whose positions are Nodes
    offers: dict[int, Offer]  # by move number. These come after the action numbers

    def of_effect(self, effect: str) -> "ExceptionTables":
        """The same game with one effect on offer."""
        kept = {n: offer for n, offer in self.offers.items() if offer.attempt.effect == effect}
        return ExceptionTables(_without(self.tables, self.offers.keys() - kept.keys()), kept)


def aims(engine: Engine, effect: str) -> Sequence[int | None]:
    scenario = engine.scenario
    return range(1, len(scenario.targets) + 1) if scenario.effects[effect].aimed else [None]


def exception_tables(engine: Engine, side: Side, attempts: Sequence[Attempt]) -> ExceptionTables:
    """The side may make one of these attempts, wherever the rules allow it."""
    check_two_sides(engine)
    engine.rules.check_size(engine)
    rules, untried = engine.rules, tactics_of(engine.scenario).untried
    attempts = [engine.scenario.attempt_type(*attempt) for attempt in attempts]
    numbers: dict[Offer, int] = {}

    @cache
    def allowed(turn: int, slot: int, own: Any) -> list[tuple[int, Attempt]]:
        view = engine.scenario.view_type(engine.scenario, side, turn, slot, False, own, ())
        offers = (Offer(turn, slot, attempt) for attempt in attempts if not view.refusal(attempt))
        return [
            (numbers.setdefault(offer, engine.num_actions + len(numbers)), offer.attempt)
            for offer in offers
        ]

    def expand(node: Node) -> tuple[int, list[Any]]:
        position, spent = node
        mover, plain = engine_branches(engine, position)
        branches: list[Any] = [
            (move, chance, payoff, seen, Node(untried(child) if spent else child, spent))
            for move, chance, payoff, seen, child in plain
        ]
        if mover == side and not spent:
            own = rules.own(position, side)
            for move, attempt in allowed(position.turn, slot_of(position), own):
                child, payoff, seen = rules.step(position, attempt)
                branches.append(Branch(move, 1.0, payoff, (seen[0], seen[1]), Node(child, True)))
        return mover, branches

    root = Node(engine.opening().position, False)
    tables = tabulate(root, expand, GROWTH * rules.max_positions)
    return ExceptionTables(tables, {move: offer for offer, move in numbers.items()})


def unannounced(tables: Tables, listener: Side) -> Tables:
    """The same game, in which a side is not told of its opponent's attempt."""
    told = {number for number, event in enumerate(tables.events) if isinstance(event, Attempted)}
    signals = {signal: number for number, signal in enumerate(tables.signals)}
    heard = (tuple(event for event in signal if event not in told) for signal in tables.signals)
    muted = np.array([signals.setdefault(signal, len(signals)) for signal in heard])
    seen = tables.seen.copy()
    seen[:, listener] = muted[seen[:, listener]]
    return replace(tables, seen=seen, signals=list(signals))


def _without(tables: Tables, moves: Collection[int]) -> Tables:
    """Without these exceptions, and without the positions to which only they lead."""
    owner = np.repeat(np.arange(len(tables.mover)), np.diff(tables.first_edge))
    kept = (tables.mover[owner] > Side.RED) | ~np.isin(tables.move, list(moves))
    reached, count = np.arange(len(tables.mover)) == 0, 0
    while count < (count := int(reached.sum())):
        reached[tables.child[kept & reached[owner]]] = True
    kept &= reached[owner]
    nodes = np.flatnonzero(reached)
    return replace(
        tables,
        positions=[tables.positions[node] for node in nodes.tolist()],
        mover=tables.mover[nodes],
        first_edge=np.searchsorted(owner[kept], [*nodes, len(reached)]),
        child=np.searchsorted(nodes, tables.child[kept]).astype(np.int32),
        **{name: getattr(tables, name)[kept] for name in ("move", "chance", "payoff", "seen")},
    )
