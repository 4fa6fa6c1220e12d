import random

import pytest

from ssa_wargame.envs import load_game, load_scenario


@pytest.fixture(scope="session")
def skirmish():
    return load_game("skirmish")


@pytest.fixture(scope="session")
def after():
    """Makes the OpenSpiel state after some moves. The first is Red's target, less one."""

    def make(game, *moves):
        state = game.engine.opening()
        for move in moves:
            state = game.engine.apply(state, move)
        return game.wrap(state)

    return make


@pytest.fixture(scope="session")
def random_game():
    """Makes a small scenario with every number drawn at random."""

    def make(seed):
        rng = random.Random(seed)
        turns, sentinels, orders, vehicles = [
            (3, 1, 1, 1),
            (2, 2, 1, 1),
            (1, 2, 2, 2),
            (2, 1, 2, 2),
        ][seed % 4]

        def chances(*names):
            return {name: rng.choice([0.0, 1.0, rng.random(), rng.random()]) for name in names}

        def payoffs(*names):
            return {name: rng.uniform(-2, 2) for name in names}

        def some_turns(share):
            return [turn for turn in range(1, turns + 1) if rng.random() < share]

        scenario = load_scenario("drill").changed(
            turns=turns,
            blue={
                "isr": rng.randint(2, 6),
                "burns": rng.randint(0, 2),
                "orders_per_turn": orders,
                "sentinels": [{"blind_turns": some_turns(0.3)} for _ in range(sentinels)],
                "optical": chances("contact", "false_alarm") | payoffs("payoff"),
                "radar": chances("shadowing", "close", "ecm_factor") | {"passes": some_turns(0.7)},
                "evade": {"from_turn": rng.randint(1, 2)} | payoffs("payoff"),
                "accuse": {"from_turn": rng.randint(1, 3)} | payoffs("close", "elsewhere"),
            },
            red={"fuel": rng.randint(1, 5), "vehicles": list("AB"[:vehicles])},
            score=payoffs("close_to_target", "close_to_other", "shadowing_target"),
        )
        return load_game(scenario)

    return make
