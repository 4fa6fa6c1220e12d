"""`save_policy`, with policies from the libraries that researchers bring."""

from contextlib import ExitStack

import numpy as np
import pyspiel
import pytest

from ssa_wargame.agents import load_policy, save_policy
from ssa_wargame.agents.network import Layer, NetworkPolicy
from ssa_wargame.agents.policies.policy_file import read_header
from ssa_wargame.envs import Attempt, InputError, Side, load_game, ssa_proximity_v0
from ssa_wargame.experiments.exploitability import evaluate, exploitability


def leaning(observation, mask):
    weights = mask * (1 + np.arange(len(mask)) * observation.sum() % 3)
    return weights / weights.sum()


@pytest.fixture
def stored(drill, tmp_path):
    """Saves a policy, checks that its file plays as it does, and gives its exploitability."""

    def check(policy, game=drill, **options):
        path = save_policy(policy, game, str(tmp_path / "policy.safetensors"), **options)
        figures = evaluate(game, policy, **options)
        assert evaluate(game, path) == pytest.approx(figures, abs=1e-4)
        return figures.exploitability

    return check


@pytest.mark.parametrize(
    ("policy", "kind"),
    [(leaning, "table"), ({"blue": "doctrine", "red": leaning}, "table"), ("cfr", "sequence-form")],
)
def test_the_file_plays_as_the_policy_did(policy, kind, stored, tmp_path):
    stored(policy)
    assert read_header(tmp_path / "policy.safetensors").kind == kind


def test_a_table_gives_legal_chances_after_an_exception(drill, tmp_path):
    table = load_policy(save_policy(leaning, drill, tmp_path / "table"), drill)
    engine = drill.engine
    state = engine.apply(engine.settle(engine.opening(), 0)[0], Attempt("more_isr", None, 0.97))
    asked = 0
    while not (state := engine.settle(state, 0)[0]).over:
        chances = table.action_probabilities(drill.wrap(state))
        assert sum(chances.values()) == pytest.approx(1)
        state, asked = engine.apply(state, min(chances)), asked + 1
    assert asked >= 3


def test_only_a_network_is_stored_for_a_game_that_is_too_large(tmp_path):
    game, path = load_game("campaign"), tmp_path / "policy.safetensors"
    with pytest.raises(InputError, match=r"cannot be stored as a table.*too large.*NetworkPolicy"):
        save_policy(leaning, game, path)
    assert not path.exists()
    shape = game.num_distinct_actions(), game.information_state_tensor_size()
    layers = [Layer(np.zeros(shape, np.float32), np.zeros(shape[0], np.float32))]
    save_policy(NetworkPolicy(game, dict.fromkeys(Side, layers)), game, path, {"by": "hand"})
    assert isinstance(load_policy(path, game), NetworkPolicy)
    assert read_header(path).origin == {"by": "hand"}


def test_what_cannot_be_stored_is_refused(drill, tmp_path):
    with pytest.raises(InputError, match="a folder that exists"):
        save_policy(leaning, drill, tmp_path / "missing" / "policy")
    with pytest.raises(InputError, match="made for skirmish"):
        save_policy(load_policy("doctrine", load_game("skirmish")), drill, tmp_path / "policy")
    with pytest.raises(InputError, match="too slow"):
        save_policy("openspiel-ismcts", drill, tmp_path / "policy")
    assert not (tmp_path / "policy").exists()


@pytest.mark.slow
def test_a_torch_module_is_asked_without_dropout_and_is_left_in_training(drill, stored):
    from torch import nn

    module = nn.Sequential(nn.Linear(drill.information_state_tensor_size(), 12), nn.Dropout())
    stored(module)
    assert all(part.training for part in module.modules())


@pytest.fixture
def cached():
    return pyspiel.load_game("cached_tree(game=ssa_proximity(scenario=drill))")


@pytest.mark.slow
def test_openspiels_linear_program_is_an_equilibrium(cached, stored):
    from open_spiel.python.algorithms.sequence_form_lp import solve_zero_sum_game

    _, _, blue, red = solve_zero_sum_game(cached)
    assert blue.action_probability_array.min() < -0.01  # where it almost never goes
    assert stored((blue, red), cached) < 1e-6


@pytest.mark.slow
def test_openspiels_deep_cfr_is_scored_on_request(cached, stored):
    from open_spiel.python.pytorch.deep_cfr import DeepCFRSolver

    batches = {"batch_size_advantage": 8, "batch_size_strategy": 8}
    solver = DeepCFRSolver(cached, (16,), (16,), 2, 10, memory_capacity=1000, **batches)
    solver.solve()
    with pytest.raises(InputError, match="normalise=True"):
        exploitability(cached, solver)
    assert stored(solver, cached, normalise=True) > 0.1


@pytest.mark.slow
def test_openspiels_nfsp_gets_openspiels_own_figure(cached, stored):
    from open_spiel.python import rl_agent_policy, rl_environment
    from open_spiel.python.algorithms import exploitability as openspiel
    from open_spiel.python.pytorch import nfsp

    env, size = rl_environment.Environment(cached), cached.information_state_tensor_size()
    small = {"min_buffer_size_to_learn": 16, "batch_size": 16}
    agents = {side: nfsp.NFSP(side, size, 12, [16], 1000, 0.5, **small) for side in (0, 1)}
    for _ in range(100):
        step = env.reset()
        while not step.last():
            step = env.step([agents[step.current_player()].step(step).action])
        for agent in agents.values():
            agent.step(step)
    with ExitStack() as stack:
        for agent in agents.values():
            stack.enter_context(agent.temp_mode_as(nfsp.MODE.AVERAGE_POLICY))
        policy = rl_agent_policy.JointRLAgentPolicy(cached, agents, use_observation=False)
        expected = openspiel.exploitability(cached, policy)
        assert stored(policy, cached) == pytest.approx(expected, abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["MaskablePPO", "PPO", "DQN"])
@pytest.mark.parametrize("flat", [False, True])
def test_an_sb3_model_is_scored_as_it_plays_in_its_environment(algorithm, flat, drill, stored):
    import sb3_contrib
    import stable_baselines3
    import torch
    from gymnasium.wrappers import FlattenObservation

    env = ssa_proximity_v0.gym_env("red", "random", "drill", strict=False)
    shown, masked = FlattenObservation(env) if flat else env, algorithm == "MaskablePPO"
    make = getattr(sb3_contrib if masked else stable_baselines3, algorithm)
    options = {"buffer_size": 10} if algorithm == "DQN" else {}
    model = make("MlpPolicy" if flat else "MultiInputPolicy", shown, seed=0, **options)
    for weights in model.policy.parameters():
        torch.nn.init.normal_(weights, std=0.4)
    stored({"blue": "random", "red": model})

    observation, _ = shown.reset(seed=0)
    chances = load_policy(model, drill).action_probabilities(drill.wrap(env._env.game_state))
    mask, many = env.action_masks(), 4000
    rows = (
        {k: np.stack([v] * many) for k, v in observation.items()}
        if not flat
        else np.stack([observation] * many)
    )
    options = {"action_masks": np.stack([mask] * many)} if masked else {}
    actions, _ = model.predict(rows, deterministic=algorithm == "DQN", **options)
    played = np.bincount(np.where(mask[actions], actions, 0), minlength=12) / many
    assert chances == pytest.approx({a: played[a] for a in chances}, abs=0.03)
    with pytest.raises(InputError, match="spaces are not those of a side of skirmish"):
        load_policy(model, load_game("skirmish"))
