import random
import subprocess
import sys

import numpy as np
import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.learning.opponents import scores_of
from ssa_wargame.agents.network import Layer
from ssa_wargame.agents.proximity.team_policy import TeamPolicy
from ssa_wargame.agents.proximity.team_senses import TeamSenses
from ssa_wargame.envs import Attempt, InputError, Order, Side, load_game, ssa_proximity_v0
from ssa_wargame.envs.local import local_layout
from ssa_wargame.envs.proximity.assets import roster_of

GAME = load_game("campaign")
ENGINE, ROSTER = GAME.engine, roster_of(GAME.engine)


def untrained(sees="local", sides=Side):
    """Random weights, and mostly idle, so that games last."""
    rng, layers = np.random.default_rng(0), {}
    for side in sides:
        shape = ROSTER.num_actions(side), TeamSenses(ENGINE, side, sees).inputs
        bias = 4 * np.eye(shape[0], dtype=np.float32)[0]
        layers[side] = [Layer(rng.normal(0, 0.2, shape).astype(np.float32), bias)]
    return TeamPolicy(GAME, layers, sees)


def view_after(*moves):
    state = ENGINE.opening()
    for move in (0, *moves):
        state = ENGINE.apply(state, move)
    return ENGINE.view(state, state.mover)


def named(view, chances):
    return {str(view.orders[action]) for action in np.flatnonzero(chances)}


@pytest.mark.parametrize("sees", ["local", "side"])
@pytest.mark.parametrize("seed", range(3))
def test_from_a_view_it_plays_as_its_assets_do_in_the_environment(sees, seed):
    team, rng = untrained(sees), np.random.default_rng(seed)
    env = ssa_proximity_v0.env("campaign", control="asset")
    env.reset(seed=seed)
    before, reach = None, 1.0
    while not (state := env.game_state).over:
        side, number, agent, actions = env.asset(env.agent_selection)
        seen = np.array([env.tensor(asset.agent) for asset in ROSTER.assets[side]])
        own = team.asset_probabilities(env.view(agent), number, seen, env.last()[0]["action_mask"])
        if state is not before:
            before, reach, whole = state, 1.0, team.probabilities(env.view(agent))
        assert whole.sum() == pytest.approx(1)
        for action, chance in zip(actions[1:], own[1:], strict=True):
            assert reach * chance == pytest.approx(0 if action is None else whole[action])
        reach *= own[0]
        env.step(rng.choice(len(own), p=own))


@pytest.mark.parametrize("sees", ["local", "side"])
def test_in_a_batch_it_plays_as_it_does_from_a_view(sees):
    team, dice = untrained(sees), np.random.default_rng(0)
    env = ssa_proximity_v0.batch_env("campaign", 2, 0, control="asset")
    for _ in range(100):
        actions = []
        for game in np.arange(2)[:, None]:
            state, up = env.game_state(game[0]), env.asset[game[0]]
            view, senses = ENGINE.view(state, state.mover), team.senses(state.mover)
            seen = local_layout(ENGINE, view.side).memory().observations(view)
            own = team.asset_probabilities(view, up, seen, ROSTER.mask(up, view.turn, view.own))
            rows = senses.see(env, game), senses.masks(env, game)
            meaning = senses.actions(env, game, np.arange(senses.outputs))
            assert team.tensor_probabilities(view.side, *rows)[0] == pytest.approx(own[meaning])
            assert senses.state(env, game).shape == (1, senses.state_size)
            actions.append(dice.choice(len(own), p=own))
        env.step(actions)


@pytest.mark.parametrize("seed", range(4))
def test_it_plays_on_legally_whoever_else_gives_orders_or_tries_exceptions(seed):
    team, rng = untrained(), random.Random(seed)
    state, _ = ENGINE.settle(ENGINE.opening(), seed)
    while not state.over:
        view = ENGINE.view(state, state.mover)
        chances = team.probabilities(view)
        assert chances.sum() == pytest.approx(1)
        assert not chances[~team.legal_mask(view)].any()
        tries = [Attempt(name, k, 0.5) for name in view.scenario.effects for k in (None, 2)]
        moves = [m for m in (*view.orders, *tries) if not view.refusal(m) and m[0] != "accuse"]
        state, _ = ENGINE.settle(ENGINE.apply(state, rng.choice(moves)), seed)


def test_as_blues_partner_it_asks_its_own_assets_whatever_the_person_ordered():
    allowed = [Order("wait"), Order("radar"), Order("optical", 1)]
    for first in (Order("wait"), Order("optical", 6)):
        view = view_after(first)
        assert named(view, untrained().commanding(view, allowed)) == set(map(str, allowed))


def test_a_file_plays_the_same_without_torch_or_ray(tmp_path):
    untrained("side").save(path := tmp_path / "team.safetensors", {})
    own, loaded = (
        scores_of(GAME, dict.fromkeys(Side, team), 4)
        for team in (untrained("side"), load_policy(path, GAME))
    )
    assert own.tolist() == loaded.tolist()
    code = (
        "import sys; from ssa_wargame.agents import load_policy; import ssa_wargame.envs as e;"
        "g = e.load_game('campaign'); s = g.new_initial_state().child(0);"
        "load_policy(sys.argv[1], g).action_probabilities(s);"
        "assert not {'torch', 'ray'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, path], check=True)


def test_a_red_team_says_that_it_cannot_play_blue(tmp_path):
    untrained(sides=[Side.RED]).save(path := tmp_path / "red.safetensors", {})
    with pytest.raises(InputError, match="trained only as Red, and cannot play Blue"):
        load_policy(path, GAME).probabilities(view_after())


def test_layers_of_the_wrong_shape_are_refused(tmp_path):
    TeamPolicy(GAME, untrained("side").layers, "local").save(path := tmp_path / "x.safetensors", {})
    with pytest.raises(InputError, match="damaged: Blue's layers do not lead from"):
        load_policy(path, GAME)
