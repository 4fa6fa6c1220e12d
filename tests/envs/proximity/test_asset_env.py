import copy
import pickle
import random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from ssa_wargame.envs import IllegalMoveError, Order, Side, load_game, ssa_proximity_v0
from ssa_wargame.envs.local import local_layout

WAIT, OPTICAL, RADAR, EVADE, ACCUSE = range(5)
BLUE = ["blue_radar", *(f"blue_sentinel_{k}" for k in range(1, 7))]
RED = ["red_vehicle_1", "red_vehicle_2", "red_vehicle_3"]


def started(*actions, scenario="campaign", seed=0):
    env = ssa_proximity_v0.env(scenario, control="asset")
    env.reset(seed=seed)
    for action in actions:
        env.step(action)
    return env


def finish(env, seed):
    """Play at random, and mostly idle, to the end. Returns each agent's rewards."""
    rng, rewards = random.Random(seed), {agent: [] for agent in env.possible_agents}
    for agent in env.agent_iter():
        observation, reward, terminated, _, _ = env.last()
        rewards[agent].append(reward)
        legal = np.flatnonzero(observation["action_mask"])
        env.step(None if terminated else rng.choice([0, 0, 0, rng.choice(legal)]))
    return rewards


def parts(env, agent):
    layout = local_layout(env.engine, env.side_of(agent))
    return layout.parts(env.observe(agent)["observation"])


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.parametrize("control", ["side", "asset"])
def test_pettingzoos_own_tests_on_the_campaign(control):
    api_test(ssa_proximity_v0.env("campaign", control=control), num_cycles=30)
    seed_test(lambda: ssa_proximity_v0.env("campaign", control=control), num_cycles=20)


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
def test_pettingzoos_own_test_on_the_other_scenarios(scenario):
    api_test(ssa_proximity_v0.env(scenario, control="asset"), num_cycles=20)


@pytest.mark.parametrize("seed", range(5))
def test_assets_play_the_openspiel_game_and_each_is_paid_its_sides_return_once(seed):
    env, state = started(seed=seed), load_game("campaign").new_initial_state()
    rewards = finish(env, seed)
    for move in env.game_state.history:
        state.apply_action(move if isinstance(move, int) else state.string_to_action(str(move)))
    assert state.is_terminal()
    for agent, (*before, last) in rewards.items():
        assert (any(before), last) == (False, state.returns()[agent in RED])


@pytest.mark.parametrize("seed", range(5))
def test_between_them_the_assets_may_do_just_what_their_side_may(scenario, seed):
    env, rng = started(scenario=scenario, seed=seed), random.Random(seed)
    while (side := env.game_state.mover) is not None:
        up = env.asset(env.agent_selection)
        assets = env.roster.assets[side] if side is Side.BLUE else [up]
        able = {a.actions[n] for a in assets for n in np.flatnonzero(env.options(a.agent))}
        assert sorted(able) == list(env.engine.legal_actions(env.game_state.position))
        env.step(rng.choice([0, rng.choice(np.flatnonzero(env.options(up.agent)))]))


def test_blues_assets_are_asked_in_turn_until_its_orders_are_used():
    env = started(WAIT, OPTICAL, WAIT)
    assert env.possible_agents == BLUE + RED
    assert (env.agent_selection, env.game_state.history[1:]) == (BLUE[3], (Order("optical", 1),))
    assert started(RADAR, WAIT, OPTICAL).agent_selection == RED[0]
    assert started(*[WAIT] * 7).game_state.history[1:] == (Order("wait"), Order("wait"))


@pytest.mark.parametrize("action", [OPTICAL, ACCUSE, 5, -1, 0.0, None, Order("radar")])
def test_an_illegal_action_raises_and_changes_nothing(action):
    env = started()
    before = pickle.dumps(env)
    with pytest.raises(IllegalMoveError):
        env.step(action)
    assert pickle.dumps(env) == before


def test_a_vehicle_does_not_see_which_sentinel_another_shadows():
    others = [k for k in range(1, 7) if k != started().view(RED[0]).own.target]
    one, other = (started(*[WAIT] * 7, k) for k in others[:2])
    assert np.array_equal(one.tensor(RED[1]), other.tensor(RED[1]))
    assert not np.array_equal(one.tensor(RED[0]), other.tensor(RED[0]))
    assert parts(one, RED[1])["team"].tolist() == [[0.5, 0.5, 0], [0, 0, 0]]


def test_a_sentinel_remembers_its_own_reports_and_only_the_total_of_the_others():
    one, other = (started(*[WAIT] * k, OPTICAL, *[WAIT] * (6 - k), 0, 0, 0) for k in (1, 2))
    assert np.array_equal(one.tensor(BLUE[6]), other.tensor(BLUE[6]))
    assert parts(one, BLUE[1])["recent"][-2].sum() == 1
    assert parts(one, BLUE[2])["recent"].sum() == 0


def test_a_vehicle_knows_that_it_was_swept_under_anothers_ecm():
    jam_at_2 = load_game("campaign").engine.orders[Side.RED].index(Order("shadow", 2, ecm=True))
    env = started(RADAR, *[WAIT] * 6, jam_at_2, 3, 0)
    jammer, covered, lurker = (parts(env, agent)["recent"][-2].tolist() for agent in RED)
    assert jammer == [1, 0, 1, 0, 1, 1, 0]
    assert covered == [1, 0, 1, 0, 1, 0, 1]
    assert lurker == [1, 0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_the_game_in_progress_and_the_dice(duplicate):
    env = started(RADAR, OPTICAL, 1, 2, 3, WAIT)
    env.observe(RED[0])
    twin = duplicate(env)
    assert twin.agent_selection == BLUE[1]
    assert all(np.array_equal(twin.tensor(agent), env.tensor(agent)) for agent in BLUE + RED)
    assert finish(twin, 0) == finish(env, 0)
    assert twin.game_state == env.game_state


def test_bad_arguments_say_what_to_give():
    with pytest.raises(ValueError, match="control is 'side' or 'asset', not 'team'"):
        ssa_proximity_v0.env(control="team")
    with pytest.raises(ValueError, match=r"'red_vehicle_3', not 'red'"):
        started().observe("red")
