import numpy as np
import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.learning.judging import by_actions, by_states
from ssa_wargame.agents.learning.opponents import Opponents
from ssa_wargame.agents.learning.rollout import Decisions, Experience, distinct, draw, play_out
from ssa_wargame.agents.senses import Senses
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


def learning(env, side, actor=None, **options):
    def uniform(tensors, masks):
        return masks / masks.sum(axis=1, keepdims=True)

    return Experience(Senses(env.engine, side), actor or uniform, **options)


@pytest.mark.parametrize(("decay", "first"), [(1, 10 - 1), (0, 4 - 1), (0.5, 6)])
def test_advantages_run_from_one_step_ahead_to_the_whole_return(decay, first):
    def step(games, rows):
        ones = np.ones(len(games))
        return Decisions(np.array(games), None, None, np.array(rows), 0 * ones, ones, ones, ones)

    met = learning(batch_env("drill", 2), Side.RED)
    met.begin(np.ones(2))
    met.steps = [step([0, 1], [0, 0]), step([0], [1])]  # game 1 ends after one decision
    found = met.advantages(np.array([1.0, 4.0]), np.array([10.0, -2.0]), decay)
    assert found.tolist() == [first, -2 - 1, 10 - 4]


def test_exploration_leaves_the_estimate_of_the_policys_own_value_unbiased():
    def idle(tensors, masks):
        weights = masks * np.array([8.0] + [1.0] * 11)
        return weights / weights.sum(axis=1, keepdims=True)

    env, dice, values = batch_env("drill", 40_000, auto_reset=False), np.random.default_rng(0), []
    for exploration in (0, 0.5):
        players = {side: learning(env, side, idle, exploration=exploration) for side in Side}
        scores, blue = play_out(env, players, dice), players[Side.BLUE]
        gains = blue.advantages(np.zeros(sum(map(len, blue.tensors))), scores, 1)
        values.append((-scores.mean(), (gains * blue.decisions.ratio)[: env.games].mean()))
    (truth, _), (played, estimated) = values
    assert abs(played - truth) > 0.1 and estimated == pytest.approx(truth, abs=0.02)


def test_each_decision_points_at_its_own_tensor():
    env = batch_env("drill", 50, auto_reset=False, exceptions=0.2)
    experience = {side: learning(env, side, whole_state=True) for side in Side}
    scores = play_out(env, experience, np.random.default_rng(0))
    engine, layout = env.engine, layout_of(env.engine)
    finals = [env.game_state(game) for game in range(env.games)]
    assert scores.tolist() == [state.returns[Side.RED] for state in finals]
    for side, met in experience.items():
        tensors, states, decisions = (
            np.concatenate(met.tensors),
            np.concatenate(met.states),
            met.decisions,
        )
        assert len(tensors) < len(decisions.track)
        for game, final in enumerate(finals):
            state, own = engine.opening(), list(np.flatnonzero(decisions.track == game))
            for move in final.history:
                free = len(engine.legal_actions(state.position)) > 1
                if state.mover is side and free and move in engine.orders[side]:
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
    env = batch_env("drill", 20_000, auto_reset=False)
    players = {
        Side.BLUE: Opponents(game, Side.BLUE, [doctrine, random], [3, 1]).seated(env, dice),
        Side.RED: Opponents(game, Side.RED, [doctrine]).seated(env, dice),
    }
    exact = [evaluate(game, blue, doctrine).value for blue in (doctrine, random)]
    scores = play_out(env, players, dice)
    assert scores.mean() == pytest.approx(np.average(exact, weights=[3, 1]), abs=0.02)


@pytest.mark.parametrize("weights", [[1], [0, 0], [2, -1], [1, float("nan")]])
def test_a_mixture_needs_sound_weights(weights):
    with pytest.raises(InputError, match="weight"):
        Opponents(load_game("drill"), Side.RED, [None, None], weights)


@pytest.mark.parametrize("exploration", [0, 0.3])
def test_both_ways_of_judging_find_the_same_advantages_whatever_the_critic(exploration):
    env, dice = batch_env("drill", 60_000, auto_reset=False), np.random.default_rng(0)
    met = {side: learning(env, side, whole_state=True, exploration=exploration) for side in Side}
    scores, found = play_out(env, met, dice), []
    for judge, width in [(by_states, 1), (by_actions, env.num_actions)]:
        values = {s: dice.random((sum(map(len, m.states)), width)) for s, m in met.items()}
        first = judge(met, values, scores, 1)[Side.BLUE]
        gains = first.gains[0] + first.losses[0]
        found.append(gains - met[Side.BLUE].chances[0][0] * gains.sum())
    assert found[0] == pytest.approx(found[1], abs=0.006) and np.ptp(found[0]) > 0.03
