"""Every history of a small game, one by one through the engine: what beliefs are tested against."""

import os
import random
from pathlib import Path
from unittest.mock import patch

from ssa_wargame.envs import load_game
from ssa_wargame.envs.core import Attempt
from ssa_wargame.envs.core.games import load_plugin

EXAMPLES = Path(__file__).parents[2] / "examples"


def example_game():
    with patch.dict(os.environ):
        load_plugin(str(EXAMPLES / "own_game.py"))
    return load_game(EXAMPLES / "own_game.yaml")


def attempts(view):
    """Every exception that the side may try, at its base rate."""
    every = (
        Attempt(name, target, effect.base_rate / 100)
        for name, effect in view.scenario.effects.items()
        for target in (None, *view.scenario.target_numbers)
    )
    return [attempt for attempt in every if view.refusal(attempt) is None]


def decisions(engine, games, exceptions):
    """The state at each decision of some random games, of whose moves a share are exceptions."""
    dice = random.Random(0)
    for seed in range(games):
        state, _ = engine.settle(engine.opening(), seed)
        while not state.over:
            yield state
            view = engine.view(state, state.mover)
            tries = [each._replace(open=dice.random() < 0.4) for each in attempts(view)]
            move = dice.choice(tries if tries and dice.random() < exceptions else view.legal_orders)
            state, _ = engine.settle(engine.apply(state, move), seed)


def exceptions_made(engine, state):
    """By turn, side and slot, each with its outcome made certain."""
    made, past = {}, engine.opening()
    for at, move in enumerate(state.history):
        if isinstance(move, Attempt):
            made[past.turn, past.mover, past.slot] = move._replace(chance=state.history[at + 1])
        past = engine.apply(past, move)
    return made


def histories(engine, choose, like, fitting=True):
    """The chance of each state at the same decision as `like`, given its mover's log if `fitting`.

    `choose` gives the chance of each move, from the mover's view.
    """
    side, found, stack = like.mover, {}, [(engine.opening(), 1.0)]
    while stack:
        state, p = stack.pop()
        log = state.logs[side]
        if state.over or state.turn > like.turn or (fitting and log != like.logs[side][: len(log)]):
            continue
        if (state.mover, state.turn, state.slot) == (side, like.turn, like.slot):
            if not fitting or log == like.logs[side]:
                found[state] = p
            continue
        moves = engine.chance_outcomes(state.position)
        if state.mover is not None:
            moves = choose(engine.view(state, state.mover)).items()
        stack += [(engine.apply(state, move), p * q) for move, q in moves if q]
    total = sum(found.values())
    return {state: p / total for state, p in found.items()}


def uniform(view):
    return dict.fromkeys(view.legal_orders, 1 / len(view.legal_orders))


def added(pairs):
    totals = {}
    for key, p in pairs:
        totals[key] = totals.get(key, 0.0) + p
    return totals
