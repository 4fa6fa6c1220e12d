"""Counter-drone positions for tests."""

import random

from ssa_wargame.envs import load_scenario
from ssa_wargame.envs.core import Order, load_engine
from ssa_wargame.envs.counter_drone.board import READINGS

HOLD, WITHHOLD = Order("hold"), Order("withhold")
FRIENDLY, HOSTILE, EMITTING = map(READINGS.index, ("friendly", "hostile", "emitting"))
NO_TRAFFIC, FRIEND_IN_THE_NORTH = 0, 1


def launch(kind, sector="north"):
    return Order(kind, None, sector)


def small():
    """Two arrivals and one drone, which OpenSpiel's solvers can walk."""
    return load_scenario("tripwire").changed(
        turns=3,
        sectors=["north"],
        red={"drones": 1},
        blue={
            "effectors": [
                {"name": "Alder", "kind": "jammer", "covers": "north", "fuel": 1, "kill": 0.7},
                {"name": "Birch", "kind": "interceptor", "covers": "north", "fuel": 1, "kill": 0.9},
            ]
        },
    )


def after(scenario, *moves):
    """Orders, and the outcomes of chance by number."""
    engine = load_engine(load_scenario(scenario) if isinstance(scenario, str) else scenario)
    state = engine.opening()
    for move in moves:
        state = engine.apply(state, move)
    return engine, state


def random_decisions(scenario, games):
    engine, dice = load_engine(scenario), random.Random(0)
    for seed in range(games):
        state, _ = engine.settle(engine.opening(), seed)
        while not state.over:
            yield engine, state
            move = dice.choice(engine.legal_actions(state.position))
            state, _ = engine.settle(engine.apply(state, move), seed)
