import pickle
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from ssa_wargame.envs import Attempt, IllegalMoveError, InputError, Side, load_scenario
from ssa_wargame.envs.interfaces.batch import Options
from ssa_wargame.envs.interfaces.batch_tables import TableBatchEnv
from ssa_wargame.envs.interfaces.makers import batch_env
from ssa_wargame.envs.tensors import layout_of

both_kinds = pytest.mark.parametrize("tables", [True, False], ids=["compiled", "engine"])


@pytest.fixture(scope="module", params=["drill", "capstone", "crowded", "carded"])
def rules(request, carded):
    if request.param == "carded":
        return carded
    if request.param != "crowded":
        return load_scenario(request.param)
    blue = {"orders_per_turn": 2, "sentinels": [{}, {}]}
    return load_scenario("drill").changed(blue=blue, red={"vehicles": ["NOMAD-7", "NOMAD-8"]})


def patient(env, rng):
    """Random actions that seldom accuse, so that games reach their last turns."""
    accuses = [order.kind == "accuse" for order in env.engine.orders[Side.BLUE]]
    weights = rng.random((env.games, env.num_actions)) * env.masks()
    weights[env.side == Side.BLUE, : len(accuses)] *= np.where(accuses, 0.6, 1)
    return weights.argmax(axis=1)


def assert_shows_the_engines_view(env, batch):
    engine, layout, states = env.engine, layout_of(env.engine), env.state()
    for game in range(env.games):
        state = env.game_state(game)
        tensors = [layout.encode(engine.view(state, side)) for side in Side]
        assert batch.side[game] == state.mover
        assert np.array_equal(batch.observation[game], tensors[state.mover])
        assert np.array_equal(states[game], np.concatenate(tensors))
        assert tuple(batch.action_mask[game].nonzero()[0]) == engine.legal_actions(state.position)
        assert env.score[game] == pytest.approx(state.score)


def test_every_step_is_the_engines(rules):
    env, rng = batch_env(rules, games=24, seed=0), np.random.default_rng(0)
    batch, turns = env.reset(), set()
    for _ in range(60):
        assert_shows_the_engines_view(env, batch)
        actions = patient(env, rng)
        expected = [env.engine.apply(env.game_state(g), a) for g, a in enumerate(actions)]
        batch = env.step(actions)
        for game, state in enumerate(expected):
            assert (batch.done[game], *batch.rewards[game]) == (state.over, *state.returns)
            history = env.game_state(game).history
            assert (
                len(history) == 1 if state.over else history[: len(state.history)] == state.history
            )
            turns.add(state.position.turn)
    assert turns == set(range(1, rules.turns + 2))


@pytest.mark.parametrize("auto_reset", [True, False])
def test_tables_and_engine_roll_the_same_dice(rules, auto_reset):
    slow = batch_env(rules, 32, 5, auto_reset=auto_reset, tables=False)
    fast = TableBatchEnv(slow.engine, 32, 5, Options(auto_reset))
    ours, theirs = fast.reset(), slow.reset()
    for _ in range(30):
        for one, other in zip(ours, theirs, strict=True):
            assert one.dtype == other.dtype and np.array_equal(one, other)
        assert np.array_equal(fast.keys, slow.keys)
        actions = fast.sample()
        assert np.array_equal(actions, slow.sample())
        ours, theirs = fast.step(actions), slow.step(actions)


def test_chance_keeps_the_rule_books_odds():
    env = batch_env("drill", games=30_000, seed=0)
    env.step(np.full(env.games, 1))  # optical 1
    seen = env.step(np.full(env.games, 1)).observation  # shadow 1
    cells = layout_of(env.engine).parts(np.arange(env.observation_size))
    assert seen[:, cells["reports"][0, 0, 1]].mean() == pytest.approx(0.9, abs=0.01)
    targets = env.state()[:, env.observation_size + cells["target"]]
    assert targets.mean(axis=0) == pytest.approx([1 / 3] * 3, abs=0.01)


def test_keys_are_equal_exactly_where_information_states_are():
    env, rng = batch_env(games=500, seed=0), np.random.default_rng(0)
    pairs = set()
    for _ in range(40):
        batch = env.step(patient(env, rng))
        keys = env.keys[np.arange(env.games), batch.side]
        pairs |= set(zip(keys.tolist(), map(bytes, batch.observation), strict=True))
    assert len(dict(pairs)) == len({tensor for _, tensor in pairs}) == len(pairs) > 1000


@both_kinds
def test_a_seed_fixes_the_games_and_a_copy_carries_on(tables):
    def played(env):
        return np.array([env.step(env.sample()).observation for _ in range(12)])

    env = batch_env("drill", 16, seed=1, tables=tables)
    env.reset()
    first, twin = played(env), pickle.loads(pickle.dumps(env))
    assert np.array_equal(played(env), played(twin))
    env.reset(seed=1)
    assert np.array_equal(played(env), first)
    env.reset(seed=2)
    assert not np.array_equal(played(env), first)


@both_kinds
def test_without_auto_reset_a_game_pays_once_and_stays_over(tables):
    env = batch_env("drill", 50, seed=0, auto_reset=False, tables=tables)
    batches = [env.step(env.sample()) for _ in range(5)] + [env.step(np.full(50, 99))]
    assert (sum(batch.done for batch in batches) == 1).all()
    rewards = sum(batch.rewards for batch in batches)
    assert rewards.tolist() == [list(env.game_state(game).returns) for game in range(50)]
    last = batches[-1]
    assert (last.side == -1).all() and not last.observation.any() and not last.action_mask.any()


@both_kinds
@pytest.mark.parametrize(
    ("actions", "reason"),
    [
        ([0, 1, 3], "Game 2, action 3: SENTINEL-3 has no line of sight"),
        ([0, 12, 0], "Game 1, action 12: Blue's actions are 0 to 10"),
        ([-12, 0, 0], "Game 0, action -12"),
        ([0, 0], "Give 3 whole numbers"),
        ([0.0, 0.0, 0.0], "float64"),
    ],
)
def test_a_bad_action_is_explained_and_changes_no_game(tables, actions, reason):
    env = batch_env("drill", 3, seed=0, tables=tables)
    before = env.state()
    with pytest.raises(IllegalMoveError, match=reason):
        env.step(actions)
    assert np.array_equal(env.state(), before)


def test_random_exceptions_cover_the_catalogue_and_show_in_the_tensors():
    env, rng = batch_env(games=40, seed=0, exceptions=0.3), np.random.default_rng(0)
    attempts = Counter()
    for _ in range(30):
        assert_shows_the_engines_view(env, env.step(patient(env, rng)))
        for game in range(env.games):
            attempts.update(m for m in env.game_state(game).history if isinstance(m, Attempt))
    effects = env.engine.scenario.effects
    assert {(a.effect, a.chance) for a in attempts} == {
        (name, effect.base_rate / 100) for name, effect in effects.items()
    }
    assert {attempt.open for attempt in attempts} == {True, False}


@both_kinds
def test_a_chosen_exception_is_an_action_at_its_own_chance_and_has_one_try(tables):
    env = batch_env("drill", 400, 0, talk={"protest": 0.9, "more_isr": 0.5}, tables=tables)
    orders = env.engine.num_actions
    assert [a.effect for a in env.attempts[Side.BLUE]] == ["more_isr", "protest"]
    assert not env.step(np.full(400, orders + 1)).action_mask[:, orders:].any()
    assert env.score.mean() == pytest.approx(0.9 * -0.2, abs=0.01)
    env.step(np.zeros(400, int))
    with pytest.raises(IllegalMoveError, match="one try"):
        env.step(np.full(400, orders))


def test_bad_arguments_are_refused():
    with pytest.raises(InputError, match="no effect 'magic'"):
        batch_env("drill", talk={"magic": 1})
    with pytest.raises(InputError, match="'side' or 'asset'"):
        batch_env("drill", control="team")
    with pytest.raises(InputError, match="at least 1"):
        batch_env("drill", games=0)
    with pytest.raises(InputError, match="from 0 to 1"):
        batch_env("drill", exceptions=5)
    with pytest.raises(InputError, match="no effects"):
        batch_env(load_scenario("drill").changed(effects={}), exceptions=0.1)


def test_stepping_loads_no_learner_and_only_a_batch_loads_the_compiler():
    code = (
        "import sys; from ssa_wargame.envs.ssa_proximity_v0 import batch_env;"
        "assert 'numba' not in sys.modules; env = batch_env('drill'); env.step(env.sample());"
        "sys.exit(bool({'torch', 'ray'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
