import copy
import pickle
import random

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from ssa_wargame.envs import IllegalMoveError, load_game, ssa_proximity_v0


def started(*arguments, seed=0, **options):
    env = ssa_proximity_v0.env(*arguments, **options)
    env.reset(seed=seed)
    return env


def finish(env, seed):
    """Play at random to the end. Returns each reward that `last` gave each agent."""
    rng, rewards = random.Random(seed), {"blue": [], "red": []}
    for agent in env.agent_iter():
        observation, reward, terminated, _, _ = env.last()
        rewards[agent].append(reward)
        env.step(None if terminated else rng.choice(np.flatnonzero(observation["action_mask"])))
    return rewards


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
def test_pettingzoos_own_tests(scenario):
    api_test(ssa_proximity_v0.env(scenario), num_cycles=100)
    seed_test(lambda: ssa_proximity_v0.env(scenario), num_cycles=50)


def test_pettingzoos_render_test():
    render_test(lambda render_mode: ssa_proximity_v0.env("drill", render_mode))


@pytest.mark.parametrize("seed", range(10))
def test_openspiel_agrees_step_by_step_and_each_side_is_paid_once(scenario, seed):
    env, state = started(scenario, seed=seed), load_game(scenario).new_initial_state()
    rewards = finish(env, seed)
    env, history = started(scenario, seed=seed), env.game_state.history
    for move in history:
        if not state.is_chance_node():
            assert env.agent_selection == env.possible_agents[state.current_player()]
            for player, agent in enumerate(env.possible_agents):
                seen = env.observe(agent)
                assert seen["observation"].tolist() == state.information_state_tensor(player)
                assert np.flatnonzero(seen["action_mask"]).tolist() == state.legal_actions(player)
            move = state.string_to_action(str(move))
            env.step(move)
        state.apply_action(move)
    assert state.is_terminal()
    assert [rewards["blue"][-1], rewards["red"][-1]] == state.returns()
    assert not any(rewards["blue"][:-1] + rewards["red"][:-1])


@pytest.mark.parametrize("action", [4, 11, 12, -1, 0.0, None, "wait"])
def test_an_illegal_action_raises_and_changes_nothing(action):
    env = started()
    before = pickle.dumps(env)
    with pytest.raises(IllegalMoveError):
        env.step(action)
    assert pickle.dumps(env) == before


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_the_game_in_progress_and_the_dice(duplicate):
    env = started(seed=4)
    env.step(1)
    twin = duplicate(env)
    assert (twin.agent_selection, twin.game_state) == ("red", env.game_state)
    for seed in range(5):
        assert finish(twin, seed) == finish(env, seed)
        assert twin.game_state == env.game_state
        twin.reset()
        env.reset()


def test_each_game_after_a_seeded_reset_has_its_own_dice():
    env, targets = started(), set()
    for _ in range(20):
        env.reset()
        targets.add(env.view("red").own.target)
    assert targets == {1, 2, 3}


def test_changing_an_observation_changes_no_later_one():
    env = started()
    before = {key: array.tolist() for key, array in env.observe("blue").items()}
    for array in env.observe("blue").values():
        array.fill(1)
    assert {key: array.tolist() for key, array in env.observe("blue").items()} == before


def test_state_is_both_observations():
    env = started()
    halves = [env.observe(agent)["observation"].tolist() for agent in ("blue", "red")]
    assert env.state().reshape(2, -1).tolist() == halves
    assert env.state() in env.state_space


def test_the_umpires_rendering_shows_the_target_and_blues_does_not():
    assert "Target: SENTINEL-" in started(render_mode="ansi").render()
    assert "Target" not in started(render_mode="ansi", render_side="blue").render()
    image = started(render_mode="rgb_array").render()
    assert (image.shape, image.dtype) == ((560, 640, 3), np.uint8)


def test_calls_out_of_order_and_bad_arguments_say_what_to_do():
    with pytest.raises(RuntimeError, match=r"Call reset\(\) first"):
        ssa_proximity_v0.env().step(0)
    finish(env := started(), seed=0)
    with pytest.raises(RuntimeError, match="The game is over"):
        env.step(None)
    with pytest.raises(ValueError, match="render_mode is one of"):
        ssa_proximity_v0.env(render_mode="video")
    with pytest.raises(ValueError, match="'blue' or 'red', not 'green'"):
        env.observe("green")
