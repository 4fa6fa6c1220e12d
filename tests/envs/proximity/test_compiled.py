"""The compiled rules against the engine, move for move, in random scenarios."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_scenarios import varied_scenarios as scenarios

from ssa_wargame.envs import IllegalMoveError, InputError, Side, load_scenario
from ssa_wargame.envs.local import local_layout
from ssa_wargame.envs.proximity.assets import IDLE, roster_of
from ssa_wargame.envs.ssa_proximity_v0 import batch_env

seeded = settings(max_examples=40, derandomize=True, database=None, deadline=None)
seeds = st.integers(0, 10**6)


def patient(env, dice, accusing):
    """Random actions that seldom accuse, so that games reach their last turns."""
    weights = dice.random((env.games, env.num_actions)) * env.masks()
    weights[np.ix_(env.side == Side.BLUE, accusing)] *= 0.5
    return weights.argmax(axis=1)


def assert_same_games(scenario, seed, steps, **options):
    fast, slow = (batch_env(scenario, 6, seed, tables=t, **options) for t in (True, False))
    assert type(fast) is not type(slow)
    accusing = [n for n, order in enumerate(fast.engine.orders[0]) if order.kind == "accuse"]
    ours, theirs, dice = fast.reset(), slow.reset(), np.random.default_rng(seed)
    for _ in range(steps):
        for one, other in zip(ours, theirs, strict=True):
            assert one.dtype == other.dtype and np.array_equal(one, other)
        assert np.array_equal(fast.state(), slow.state())
        assert np.array_equal(fast.keys[:, None] == fast.keys, slow.keys[:, None] == slow.keys)
        assert np.allclose(fast.score, slow.score) and fast.game_state(0) == slow.game_state(0)
        assert np.array_equal(fast.sample(), slow.sample())
        actions = patient(fast, dice, accusing)
        ours, theirs = fast.step(actions), slow.step(actions)


@seeded
@given(scenarios, seeds, st.sampled_from(["orders", "random", "chosen"]), st.booleans())
def test_by_side_it_plays_the_engines_games(scenario, seed, exceptions, auto_reset):
    options = {"auto_reset": auto_reset}
    if scenario.effects and exceptions == "random":
        options["exceptions"] = 0.4
    if exceptions == "chosen":
        options |= {"talk": dict.fromkeys(scenario.effects, 0.7), "tries": 1 + seed % 3}
    assert_same_games(scenario, seed, 30, **options)


@pytest.mark.parametrize("name", ["campaign", "inspector", "capstone+heavy"])
def test_and_in_the_shipped_scenarios(name):
    assert_same_games(name, 0, 70, exceptions=0.15)


def test_and_in_the_largest_scenario_that_can_be_written():
    capstone = load_scenario()
    effects = {f"e{n}": capstone.effects["decoy"].model_dump() for n in range(23)}
    largest = capstone.changed(
        turns=100,
        blue={"orders_per_turn": 12, "sentinels": [{}] * 12, "accuse": {"from_turn": 1000}},
        red={"vehicles": list("ABCDEFGH"), "fuel": 1000},
        effects=effects,
        cards={f"c{n}": {"effect": "decoy"} for n in range(40)},
    )
    talk = dict.fromkeys(largest.effects, 1.0)
    env = batch_env(largest, 2, 0, auto_reset=False, talk=talk, tries=40)
    scores = np.zeros(2)
    while (env.side >= 0).any():
        scores += env.advance(env.sample())[0]
    assert scores.tolist() == [env.game_state(game).returns[Side.RED] for game in range(2)]


def assert_assets_see_the_engines_views(scenario, seed, steps):
    env, dice = batch_env(scenario, 3, seed, control="asset"), np.random.default_rng(seed)
    engine, roster, batch = env.engine, roster_of(env.engine), env.reset()
    for _ in range(steps):
        actions, before = patient(env, dice, [4]), []
        for game, up in enumerate(env.asset):
            state = env.game_state(game)
            side, layout = state.mover, local_layout(engine, state.mover)
            view = engine.view(state, side)
            team, mask = layout.memory().observations(view), roster.mask(up, view.turn, view.own)
            for ours, theirs in [(batch.observation, team[up]), (batch.action_mask, mask)]:
                assert np.array_equal(ours[game], np.pad(theirs, (0, ours.shape[1] - len(theirs))))
            (joined,) = env.local(side, [game], pasts=True)
            assert np.array_equal(joined[layout.size :], team[:, layout.past].ravel())
            action = roster.assets[side][up].actions[actions[game]]
            before.append((state, action, roster.acted(state, up, action, 0)))
        batch = env.step(actions)
        for game, (state, action, (after, up)) in enumerate(before):
            assert batch.done[game] == after.over
            if after.over:
                assert tuple(batch.rewards[game]) == after.returns
            else:
                now = env.game_state(game)
                assert (now.mover, now.turn, now.slot) == (after.mover, after.turn, after.slot)
                assert env.asset[game] == up and len(now.history) == len(after.history)
                assert (
                    action == IDLE
                    or now.history[len(state.history)] == after.history[len(state.history)]
                )


@seeded
@given(scenarios, seeds)
def test_by_asset_it_is_the_aec_environment(scenario, seed):
    assert_assets_see_the_engines_views(scenario, seed, 30)


def test_and_by_asset_in_the_campaign():
    assert_assets_see_the_engines_views("campaign", 0, 130)


def test_each_side_has_its_own_control():
    env = batch_env("campaign", 5, 0, control=("asset", "side"))
    for _ in range(12):
        batch = env.step(env.sample())
        for game, side in enumerate(map(Side, batch.side)):
            (own,) = env.tensors(side, [game]) if side else env.local(side, [game])
            assert np.array_equal(batch.observation[game, : len(own)], own)


def test_a_bad_call_is_explained_and_never_reaches_compiled_code():
    env = batch_env("campaign", 2, 0, control="asset")
    with pytest.raises(IllegalMoveError, match="Game 1, action 1: blue_radar has no such"):
        env.step([0, 1])
    env.step([0, 0])
    with pytest.raises(IllegalMoveError, match="Game 0, action 3: Blue may evade from turn 2"):
        env.step([3, 0])
    with pytest.raises(IndexError):
        env.observe(np.array([2]))
    with pytest.raises(InputError, match="list of their places"):
        env.tensors(Side.RED, np.array([True, False]))
    with pytest.raises(IllegalMoveError, match="Give 2 whole numbers"):
        env.catch_up(np.zeros(1, int))
    with pytest.raises(ValueError, match="2"):
        env.tensors(2, np.arange(2))
    with pytest.raises(InputError, match="tries is a whole number"):
        batch_env("campaign", tries=1.5)
    with pytest.raises(InputError, match="control='side'"):
        batch_env("campaign", control="asset", exceptions=0.1)
