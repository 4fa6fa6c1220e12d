"""How long the figure at the gate takes, and what it is, for each effect of a catalogue."""

import time
from typing import NamedTuple

from ..agents.solver.library import solved_policy
from ..envs.core import Attempt
from ..envs.interfaces.openspiel import Game
from ..exercise.price import price


class Priced(NamedTuple):
    effect: str
    success: float
    shortfall: float
    at_base_rate: float
    seconds: float


def time_prices(game: Game) -> list[Priced]:
    """At each side's first decision, with SENTINEL-1 as the target and as what is aimed at."""
    policy, engine, rows = solved_policy(game), game.engine, []
    for name, effect in game.scenario.effects.items():
        state, sentinel = engine.opening(), 1 if effect.aimed else None
        while state.mover is not effect.mover:
            state = engine.apply(state, 0)
        if engine.view(state, effect.mover).refusal(Attempt(name, sentinel, 1.0)) is None:
            started = time.perf_counter()
            found = price(policy, state, name, sentinel)
            figures = (found.success, found.shortfall, found.gain(effect.base_rate / 100))
            success, shortfall, expected = (round(figure, 2) + 0.0 for figure in figures)
            rows.append(Priced(name, success, shortfall, expected, time.perf_counter() - started))
    return rows
