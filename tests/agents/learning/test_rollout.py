import numpy as np
import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.learning.opponents import Opponents
from ssa_wargame.agents.learning.rollout import Decisions, advantages, distinct, draw, play_out
from ssa_wargame.envs import InputError, Side, load_game
from ssa_wargame.envs.interfaces.makers import batch_env
from ssa_wargame.envs.tensors import layout_of
from ssa_wargame.experiments.exploitability import evaluate


def test_distinct_picks_the_first_of_each_key():
    chosen, rows = distinct(np.array([9, 3, 9, 5, 3], np.uint64))
    assert (chosen.tolist(), rows.tolist()) == ([0, 1, 3], [0, 1, 0, 2, 1])


def test_draws_keep_the_odds_and_never_take_an_action_with_no_chance():
    chances = np.array([[0, 0.25, 0, 0.74, 0]], np.float32)  # short of 1, as rounding leaves it
    drawn = draw(chances, np.zeros(20_000, np.intp), np.random.default_rng(0))
    assert set(drawn) == {1, 3}
    assert (drawn == 1).mean() == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize(("decay", "first"), [(1, 10 - 1), (0, 4 - 1), (0.5, 6)])
def test_advantages_run_from_one_step_ahead_to_the_whole_return(decay, first):
    def step(games, rows):
        return Decisions(np.array(games), None, None, np.array(rows), np.zeros(len(games)))

    steps = [step([0, 1], [0, 0]), step([0], [1])]  # game 1 ends after one decision
    found = advantages(steps, np.array([1.0, 4.0]), np.array([10.0, -2.0]), decay)
    assert found.tolist() == [first, -2 - 1, 10 - 4]


def test_each_decision_points_at_its_own_tensor_across_environments():
    envs = [
        batch_env("drill", 40, auto_reset=False),
        batch_env("drill", 10, auto_reset=False, exceptions=0.3),
    ]
    actors = dict.fromkeys(Side, lambda tensors, masks: masks)
    experience, scores = play_out(envs, actors, {}, np.random.default_rng(0), whole_state=True)
    engine, layout = envs[0].engine, layout_of(envs[0].engine)
    finals = [env.game_state(game) for env in envs for game in range(env.games)]
    assert scores.tolist() == [state.returns[Side.RED] for state in finals]
    for side, met in experience.items():
        tensors, states = np.concatenate(met.tensors), np.concatenate(met.states)
        decisions = Decisions(*map(np.concatenate, zip(*met.steps, strict=True)))
        assert len(tensors) < len(decisions.game)
        for game, final in enumerate(finals):
            state, own = engine.opening(), list(np.flatnonzero(decisions.game == game))
            for move in final.history:
                if state.mover is side and move in engine.orders[side]:
                    at, both = own.pop(0), [layout.encode(engine.view(state, s)) for s in Side]
                    assert engine.orders[side][decisions.action[at]] == move
                    assert np.array_equal(tensors[decisions.row[at]], both[side])
                    assert np.array_equal(states[decisions.state_row[at]], np.concatenate(both))
                    assert decisions.score[at] == pytest.approx(state.score * (2 * side - 1))
                state = engine.apply(state, move)
            assert not own


def test_a_mixture_scores_the_weighted_mean_of_its_policies_exact_scores():
    game, dice = load_game("drill"), np.random.default_rng(0)
    doctrine, random = load_policy("doctrine", game), load_policy("random", game)
    envs = [batch_env("drill", 20_000, auto_reset=False)]
    players = {
        Side.BLUE: Opponents(game, Side.BLUE, [doctrine, random], [3, 1]).seated(envs, dice),
        Side.RED: Opponents(game, Side.RED, [doctrine]).seated(envs, dice),
    }
    exact = [evaluate(game, blue, doctrine).value for blue in (doctrine, random)]
    scores = play_out(envs, {}, players, dice)[1]
    assert scores.mean() == pytest.approx(np.average(exact, weights=[3, 1]), abs=0.02)


@pytest.mark.parametrize("weights", [[1], [0, 0], [2, -1], [1, float("nan")]])
def test_a_mixture_needs_sound_weights(weights):
    with pytest.raises(InputError, match="weight"):
        Opponents(load_game("drill"), Side.RED, [None, None], weights)
