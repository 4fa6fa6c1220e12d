import pickle

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from ssa_wargame.envs import IllegalMoveError, InputError, Order, load_scenario, ssa_proximity_v0

OPTICAL, RADAR = 1, 2
CAMPAIGN = load_scenario("campaign")
controls = pytest.mark.parametrize("control", ["side", "asset"])


def started(control="asset", **changes):
    env = ssa_proximity_v0.parallel_env(CAMPAIGN.changed(**changes), control=control)
    env.reset(seed=0)
    return env


def step(env, **actions):
    return env.step(dict.fromkeys(env.agents, 0) | actions)


def orders(env):
    return [str(move) for move in env.game_state.history if isinstance(move, Order)]


@pytest.mark.filterwarnings("error")
@controls
def test_pettingzoos_own_tests(control, scenario):
    parallel_api_test(ssa_proximity_v0.parallel_env(scenario, control=control))


@pytest.mark.filterwarnings("error")
@controls
def test_pettingzoos_own_tests_on_the_campaign(control):
    parallel_api_test(ssa_proximity_v0.parallel_env(CAMPAIGN, control=control))
    parallel_seed_test(lambda: ssa_proximity_v0.parallel_env(CAMPAIGN, control=control), 10)


@controls
def test_a_turn_is_two_steps_and_an_idle_agent_has_one_action(control):
    env = started(control)
    seen, _ = env.reset(seed=0)
    for number in range(2 * CAMPAIGN.turns + 1):
        for agent, each in seen.items():
            assert each in env.observation_space(agent)
            if agent.startswith(("red", "blue")[number % 2]):
                assert np.flatnonzero(each["action_mask"]).tolist() == [0]
        assert env.view(env.agents[0]).turn == 1 + number // 2
        seen, _, over, _, _ = step(env)
    assert all(over.values()) and not env.agents
    with pytest.raises(RuntimeError, match="The game is over"):
        env.step({})


def test_blues_orders_go_to_the_first_assets_that_ask():
    env = started()
    *_, infos = step(env, blue_sentinel_2=OPTICAL, blue_sentinel_1=OPTICAL, blue_radar=RADAR)
    assert orders(env) == ["radar", "optical 1"]
    clashes = {agent: info["clash"] for agent, info in infos.items() if info}
    assert clashes == {"blue_sentinel_2": "Blue has no order left this turn."}


def test_an_order_that_an_earlier_one_left_no_budget_for_costs_nothing():
    env = started(blue={"isr": 3}, red={"fuel": 2})
    step(env, blue_sentinel_1=OPTICAL, blue_sentinel_2=OPTICAL)
    *_, infos = step(env, red_vehicle_2=4, red_vehicle_3=5)
    assert orders(env) == ["optical 1", "wait", "hold", "shadow 4", "hold"]
    assert infos["red_vehicle_3"] == {"clash": "The order to shadow costs 2 fuel. You have 0."}


def test_a_sides_action_has_a_digit_for_each_order():
    env = started("side")
    base = env.engine.num_actions
    step(env, blue=7 + 2 * base)
    step(env, red=3 + 5 * base**2)
    assert orders(env) == ["radar", "optical 2", "shadow 3", "hold", "shadow 5"]


def test_every_agent_gets_its_sides_return():
    env = started(turns=1)
    step(env, blue_radar=RADAR)
    step(env)
    _, rewards, *_ = step(env, blue_sentinel_1=4)
    red = CAMPAIGN.blue.radar.payoff + CAMPAIGN.blue.accuse.elsewhere
    assert rewards == {a: red if a.startswith("red") else -red for a in env.possible_agents}


@pytest.mark.parametrize(
    "wrong", [{"red_vehicle_1": 1}, {"blue_sentinel_3": OPTICAL}, {"blue_sentinel_6": -1}]
)
def test_an_action_off_its_mask_raises_and_changes_nothing(wrong):
    env = started()
    before = pickle.dumps(env)
    with pytest.raises(IllegalMoveError, match=next(iter(wrong))):
        step(env, blue_radar=RADAR, **wrong)
    assert pickle.dumps(env) == before


def test_only_an_idle_agent_may_be_left_out():
    env = started("side")
    with pytest.raises(IllegalMoveError, match="Give an action for blue"):
        env.step({"red": 0})
    env.step({"blue": 0})
    assert orders(env) == ["wait", "wait"]


@controls
def test_a_pickle_keeps_the_game_in_progress(control):
    env = started(control)
    step(env, **{env.agents[0]: 2})
    twin = pickle.loads(pickle.dumps(env))
    while env.agents:
        assert step(env)[1:] == step(twin)[1:]
    assert twin.game_state == env.game_state


def test_too_many_joint_actions_are_refused():
    with pytest.raises(InputError, match='Pass control="asset"'):
        started("side", red={"vehicles": list("ABCD")})
