import numpy as np
import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.policies.asking import chances_at
from ssa_wargame.agents.policies.own_policy import OwnPolicy
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.envs import load_game
from ssa_wargame.experiments.training.runs import train


def exported(name):
    def make(game, folder):
        config, _ = load_training(name, iterations=3, evaluations=0)
        return load_policy(train(config, game.scenario, folder), game)

    return make


def unmasked_module(game, folder):
    import torch

    size, actions = game.information_state_tensor_size(), game.num_distinct_actions()
    return OwnPolicy(game, torch.nn.Linear(size, actions), "mine:make")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "scenario"),
    [
        (exported("ppo-smoke"), "capstone"),
        (exported("psro-exact"), "skirmish"),
        (unmasked_module, "capstone"),
    ],
    ids=["rllib", "psro", "own module"],
)
def test_no_illegal_action_in_100_000_steps(make, scenario, tmp_path):
    game = load_game(scenario)
    engine, policy, rng = game.engine, make(game, tmp_path), np.random.default_rng(0)
    states = [engine.opening()] * 1000
    for _ in range(100):
        states = [engine.settle(state, int(rng.integers(2**32)))[0] for state in states]
        actions = rng.multinomial(1, chances_at(policy, game, states)).argmax(axis=1).tolist()
        for at, (state, action) in enumerate(zip(states, actions, strict=True)):
            assert action in engine.legal_actions(state.position)
            after = engine.apply(state, action)
            states[at] = engine.opening() if after.over else after
