import random
from collections import Counter

import numpy as np
import pytest
from enumeration import decisions, example_game, histories, uniform
from open_spiel.python.algorithms import ismcts, mcts
from scipy.stats import chisquare

from ssa_wargame.envs import load_game, load_scenario


def draws(game, player, count, seed=0):
    state, rng = load_game(game.engine.scenario).wrap(game.state), random.Random(seed)
    return [state.resample_from_infostate(player, rng.random) for _ in range(count)]


@pytest.mark.parametrize("seed", range(3))
def test_a_resampled_state_has_the_same_view(scenario, seed):
    state, rng = load_game(scenario.changed(turns=2)).new_initial_state(), random.Random(seed)
    while not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()))
        for player in (0, 1):
            assert state.resample_from_infostate(player, rng.random).view(player) == state.view(
                player
            )


@pytest.mark.parametrize(
    ("player", "one", "other"),
    [
        (
            0,
            "optical 1, shadow 1, saw 1, wait, close",
            "optical 1, decoy 1 wins, saw 1, wait, hold",
        ),
        (1, "optical 1, shadow 1, saw 1, evade 3", "wait, shadow 1, wait"),
    ],
)
def test_the_true_state_has_no_bearing_on_the_draw(play, player, one, other):
    first, second = ([str(s) for s in draws(play(script), player, 20)] for script in (one, other))
    assert first == second
    assert len(set(first)) > 1


def test_the_draw_is_the_posterior_against_uniform_play(play):
    reds = [s.state.position.red for s in draws(play("optical 1, hold, saw 1"), 0, 2000)]
    shadowing = np.mean([red.places[0].sentinel == 1 for red in reds])
    assert shadowing == pytest.approx(0.9 / (0.9 + 3 * 0.05), abs=0.03)
    targets = Counter(red.target for red in reds)
    assert [targets[k] / 2000 for k in (1, 2, 3)] == pytest.approx([1 / 3] * 3, abs=0.04)


@pytest.mark.parametrize("exceptions", [0, 0.4])
def test_each_history_of_the_example_game_is_drawn_as_often_as_it_should_be(exceptions):
    game, rng, count = example_game(), random.Random(0), 1000
    doubtful = refused = 0
    for state in decisions(game.engine, 8, exceptions):
        expected, wrapped = histories(game.engine, uniform, state), game.wrap(state)
        if not expected:
            with pytest.raises(ValueError, match="shows an exception"):
                wrapped.resample_from_infostate(state.mover, rng.random)
            refused += 1
            continue
        drawn = Counter(
            wrapped.resample_from_infostate(state.mover, rng.random).state for _ in range(count)
        )
        assert drawn.keys() <= expected.keys()
        if len(expected) > 1:
            counts = [drawn[each] for each in expected], [count * p for p in expected.values()]
            assert chisquare(*counts).pvalue > 1e-4
            doubtful += 1
    assert doubtful > 5
    assert bool(refused) == bool(exceptions)


def test_a_view_that_shows_an_exception_is_refused(play):
    with pytest.raises(ValueError, match="shows an exception"):
        draws(play("more_isr wins, hold"), 0, 1)


def test_python_is_mcts_plays_a_game():
    game, rng = load_game(load_scenario("skirmish")), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2.0, 30, random_state=rng)
    state = game.new_initial_state()
    while not state.is_terminal():
        legal = state.legal_actions()
        action = legal[0] if state.is_chance_node() else bot.step(state)
        assert action in legal
        state.apply_action(action)
