"""What a scenario's equilibrium is like: its value, and the use and the worth of each order."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...envs.core import Engine, Scenario, Side
from ..policies.tactics import tactics_of
from .anytime import run
from .cfr import Solver
from .form import Evaluation, Profile, SequenceForm, form_of
from .sequences import Vector
from .variants import MAX_ITERATIONS

RARE = 0.02  # the share of games below which an order hardly figures
ROUTINE = 0.98  # the share of games above which a side has only one line of play


class OrderFigures(NamedTuple):
    side: Side
    kind: str  # a kind of order, or a manner
    available: bool
    share: float  # of games in which it is given at least once
    worth: float | None = None  # what the side loses without it; None if it cannot do without
    margin: float | None = None  # the true worth is no further than this from `worth`


class Findings(NamedTuple):
    figures: Evaluation
    orders: list[OrderFigures]
    trivial: list[str]  # the reasons why there is no real game
    warnings: list[str]


def check(
    engine: Engine, target: float, report: Callable[[int, int], object] = lambda done, total: None
) -> Findings:
    """Solve the scenario, and again without each kind of order."""
    form = form_of(engine)
    kinds = list(_kinds(engine))
    profile, figures = _solve(form, target)
    counter = SequenceForm(form.tables.counting_games())
    orders = []
    for done, (side, kind, moves) in enumerate(kinds):
        report(done, len(kinds))
        available = any(moves & set(s.moves) for s in form.sequences[side].situations)
        row = OrderFigures(side, kind, available, share_of_games(counter, profile, side, moves))
        if available and _dispensable(form, side, moves):
            _, without = _solve(SequenceForm(form.tables.without(side, moves)), target)
            low, high = figures.floor - without.ceiling, figures.ceiling - without.floor
            worth = max(0.0, (low + high) / 2 * (1 if side is Side.RED else -1))
            row = row._replace(worth=worth, margin=(high - low) / 2)
        orders.append(row)
    report(len(kinds), len(kinds))
    trivial = _trivial(engine.scenario, counter, profile, orders)
    return Findings(figures, orders, trivial, _warnings(engine.scenario, orders))


def _dispensable(form: SequenceForm, side: Side, moves: set[int]) -> bool:
    """A side keeps its first order, and any that is ever its only one."""
    situations = form.sequences[side].situations
    return 0 not in moves and not any(moves.issuperset(each.moves) for each in situations)


def share_of_games(counter: SequenceForm, profile: Profile, side: Side, moves: set[int]) -> float:
    """The chance that a side makes one of these moves. `counter` pays 1 for each game."""
    sequences, avoiding = counter.sequences[side], profile[side].copy()
    for situation, block in zip(sequences.situations, sequences.blocks(avoiding), strict=True):
        block[np.isin(situation.moves, list(moves))] = 0
    return max(0.0, 1 - _mass(counter, profile, side, avoiding))


def _mass(counter: SequenceForm, profile: Profile, side: Side, part: Vector) -> float:
    """The chance of a game that keeps to a part of the side's strategy."""
    return counter.value((profile[0], part) if side else (part, profile[1]))


def _kinds(engine: Engine) -> Iterator[tuple[Side, str, set[int]]]:
    for side, orders in zip(Side, engine.orders, strict=True):
        for kind in dict.fromkeys(order.kind for order in orders):
            yield side, kind, {n for n, order in enumerate(orders) if order.kind == kind}
        for manner in dict.fromkeys(order.manner for order in orders if order.manner):
            yield side, manner, {n for n, order in enumerate(orders) if order.manner == manner}


def _solve(form: SequenceForm, target: float) -> tuple[Profile, Evaluation]:
    solver = Solver(form)
    run(solver, target, iterations=MAX_ITERATIONS)
    profile = solver.profile()
    return profile, form.evaluate(profile)


def _trivial(
    scenario: Scenario, counter: SequenceForm, profile: Profile, orders: list[OrderFigures]
) -> list[str]:
    share = {row.kind: row.share for row in orders}
    reasons = tactics_of(scenario).trivial(share, RARE)
    for side in Side:
        usual = profile[side].copy()
        for block in counter.sequences[side].blocks(usual):
            block *= np.arange(len(block))[:, None] == block.argmax(axis=0)
        if _mass(counter, profile, side, usual) > ROUTINE:
            reasons.append(
                f"{scenario.label(side)} needs no mix of orders: one fixed plan is enough."
            )
    return reasons


def _warnings(scenario: Scenario, orders: list[OrderFigures]) -> list[str]:
    return [
        f"{scenario.label(row.side)} uses {row.kind} in under {RARE:.0%} of games."
        if row.available
        else f"{scenario.label(row.side)} can never use {row.kind}."
        for row in orders
        if row.share < RARE
    ]
