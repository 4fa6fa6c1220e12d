import random

import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.envs import Attempt, Order, load_game
from ssa_wargame.envs.core.dice import pick
from ssa_wargame.experiments.exploitability import exploitability

WAIT, HOLD = Order("wait"), Order("hold")


def courses(scenario, *moves):
    """Doctrine's orders after these moves, in a game where Red's target is SENTINEL-1."""
    game = load_game(scenario)
    state = game.engine.opening()
    for move in (0, *moves):
        state = game.engine.apply(state, move)
    chances = load_policy("doctrine", game).action_probabilities(game.wrap(state))
    return {str(game.engine.orders[state.mover][a]): p for a, p in chances.items() if p}


def mean_red_score(game, blue, red, games=300):
    policies, rng, total = [load_policy(blue, game), load_policy(red, game)], random.Random(0), 0
    for seed in range(games):
        state, _ = game.engine.settle(game.engine.opening(), seed)
        while not state.over:
            chances = policies[state.mover].action_probabilities(game.wrap(state))
            state = game.engine.apply(state, pick(chances.items(), rng.random()))
            state, _ = game.engine.settle(state, seed)
        total += state.returns[1]
    return total / games


def test_far_less_exploitable_than_random_on_drill(drill):
    doctrine, uniform = (
        exploitability(drill, load_policy(n, drill)) for n in ("doctrine", "random")
    )
    assert doctrine < uniform / 3


@pytest.mark.slow
def test_far_less_exploitable_than_random_on_skirmish():
    game = load_game("skirmish")
    doctrine, uniform = (exploitability(game, load_policy(n, game)) for n in ("doctrine", "random"))
    assert uniform == pytest.approx(1.022, abs=5e-4)
    assert doctrine < uniform / 2


def test_each_side_does_better_than_random_in_the_full_exercise():
    game = load_game("capstone")
    both = mean_red_score(game, "doctrine", "doctrine")
    assert mean_red_score(game, "doctrine", "random") < both - 0.3
    assert mean_red_score(game, "random", "doctrine") > both + 0.3


def test_blue_searches_until_it_has_a_contact():
    assert set(courses("capstone", WAIT, HOLD)) == {"optical 1", "optical 3", "radar"}


def test_blue_does_not_accuse_before_red_can_be_close():
    after_contact = courses("capstone", Order("optical", 1), Order("shadow", 1), 1)
    assert "evade 1" in after_contact
    assert "accuse 1" not in after_contact


def test_blue_accuses_on_a_confirmed_contact():
    look = Order("optical", 1)
    confirmed = courses("capstone", look, Order("shadow", 1), 1, look, Order("close"), 1)
    assert max(confirmed, key=confirmed.get) == "accuse 1"


def test_blue_drops_a_suspect_that_has_evaded():
    moves = (Order("optical", 1), Order("shadow", 1), 1, Order("evade", 1), HOLD)
    assert courses("drill", *moves) == {"wait": 1}


def test_blue_watches_a_target_that_it_has_learned():
    informed = courses("capstone", Attempt("learn_target", None, 1.0), 1, HOLD)
    assert max(informed, key=informed.get) == "optical 1"


def test_red_shadows_its_target_and_jams_the_radar():
    assert courses("capstone", WAIT) == {"shadow 1": 1}
    cued = courses("capstone", WAIT, Order("shadow", 1), Order("radar"))
    assert set(cued) == {"close ecm", "hold ecm"}


def test_red_leaves_the_wrong_sentinel():
    assert courses("capstone", WAIT, Order("shadow", 2), WAIT) == {"withdraw": 1}


def test_a_second_vehicle_feints_elsewhere():
    pair = load_game("capstone").scenario.changed(red={"vehicles": ["A", "B"]})
    assert set(courses(pair, WAIT, Order("shadow", 1))) == {"shadow 2", "shadow 3"}
