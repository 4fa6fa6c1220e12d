import copy
import pickle

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from open_spiel.python.policy import UniformRandomPolicy

from ssa_wargame.envs import IllegalMoveError, load_game, load_scenario, ssa_proximity_v0

SIDES = ["blue", "red"]
# Blue may cue Red, or end the game, before Red's first order.
HASTY = load_scenario("drill").changed(blue={"accuse": {"from_turn": 1}, "radar": {"passes": [1]}})


def against_random(side, scenario="capstone", **options):
    opponent = UniformRandomPolicy(load_game(scenario))
    return ssa_proximity_v0.gym_env(side, opponent, scenario, **options)


def finish(env):
    """Wait or hold to the end, and return the rewards."""
    rewards, over = [], False
    while not over:
        _, reward, over, _, _ = env.step(0)
        rewards.append(reward)
    return rewards


def check_with_many_seeds(side, scenario):
    for seed in range(15):
        env = against_random(side, scenario)
        env.reset(seed=seed)
        env.action_space.seed(seed)
        check_env(env, skip_render_check=True)


@pytest.mark.parametrize("side", SIDES)
def test_gymnasiums_checker(side, scenario):
    check_with_many_seeds(side, scenario)


@pytest.mark.parametrize("side", SIDES)
def test_gymnasiums_checker_where_the_opening_varies(side):
    check_with_many_seeds(side, HASTY)


@pytest.mark.filterwarnings("ignore:.*not having a spec")
@pytest.mark.parametrize("render_mode", ["ansi", "rgb_array"])
def test_gymnasiums_checker_with_rendering(render_mode):
    check_env(against_random("blue", render_mode=render_mode))


@pytest.mark.parametrize("side", SIDES)
def test_the_final_reward_comes_once(side):
    env = against_random(side)
    env.reset(seed=1)
    *earlier, last = finish(env)
    assert not any(earlier)
    assert last == env._env.game_state.returns[env.side] != 0
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_red_is_paid_when_blue_accuses_before_its_first_order():
    env = against_random("red", HASTY)
    seed = next(s for s in range(50) if not env.reset(seed=s)[0]["action_mask"].any())
    env.reset(seed=seed)
    assert finish(env) == [2]


def test_an_illegal_action_raises_unless_the_env_is_lenient():
    strict, lenient = against_random("blue"), against_random("blue", strict=False)
    for env in (strict, lenient):
        env.reset(seed=0)
    with pytest.raises(IllegalMoveError):
        strict.step(4)
    with pytest.raises(IllegalMoveError):
        lenient.step(12)
    observation, *_, info = lenient.step(4)
    assert "no pass on turn 1" in info["illegal"]
    assert observation["observation"].tolist() == strict.step(0)[0]["observation"].tolist()


@pytest.mark.parametrize("side", SIDES)
def test_samples_are_legal_against_the_default_opponent(side):
    env = ssa_proximity_v0.gym_env(side)
    env.action_space.seed(0)
    for seed in range(10):
        (observation, _), over = env.reset(seed=seed), False
        while not over:
            action = env.action_space.sample()
            assert observation["action_mask"][action]
            assert env.action_masks().tolist() == observation["action_mask"].astype(bool).tolist()
            observation, _, over, _, _ = env.step(action)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_the_game_in_progress(duplicate):
    env = ssa_proximity_v0.gym_env("blue", "random")
    env.reset(seed=2)
    env.step(1)
    assert finish(duplicate(env)) == finish(env)


def test_the_rendering_is_the_sides_own():
    env = against_random("blue", render_mode="ansi")
    env.reset(seed=0)
    assert env.render().startswith("Blue: turn 1")
    assert "Target" not in env.render()
