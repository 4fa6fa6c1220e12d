from collections import defaultdict

import numpy as np
import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.agents.tree import tree_of
from ssa_wargame.envs import Side
from ssa_wargame.envs.tensors import layout_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run():
    from ssa_wargame.agents.rllib_ppo import self_play

    with self_play(*load_training("ppo-smoke")) as run:
        for _ in range(2):
            run.iterate()
        yield run


@pytest.fixture(scope="module")
def chunks(run):
    """Sampled games, many of them cut between two batches."""
    runner = run.algorithm.env_runner
    batches = [runner.sample(num_timesteps=100, force_reset=not n) for n in range(20)]
    return [chunk for batch in batches for chunk in batch]


def test_no_sampled_action_is_illegal(chunks):
    allowed = [
        episode.get_observations(t)["action_mask"][episode.get_actions(t)]
        for chunk in chunks
        for episode in chunk.agent_episodes.values()
        for t in range(len(episode))
    ]
    assert len(allowed) > 1500
    assert all(allowed)


def test_both_sides_get_their_final_reward_once(chunks):
    rewards = defaultdict(lambda: defaultdict(list))
    for chunk in chunks:
        for agent, episode in chunk.agent_episodes.items():
            rewards[chunk.id_][agent] += list(episode.get_rewards())
    finished = [rewards[chunk.id_] for chunk in chunks if chunk.is_done]
    assert sum(game["red"][-1] != 0 for game in finished) > 200
    for game in finished:
        assert game["red"][-1] == -game["blue"][-1]
        assert not any(game["red"][:-1] + game["blue"][:-1])


@pytest.mark.parametrize("side", Side)
def test_the_exported_file_gives_the_learners_probabilities(run, side, drill, tmp_path):
    import torch

    run.policy().save(tmp_path / "ppo.safetensors", {})
    exported = load_policy(tmp_path / "ppo.safetensors", drill)
    states = [d.state for d in tree_of(drill.engine).decisions.values() if d.state.mover is side]
    views = [drill.engine.view(state, side) for state in states]
    masks = np.array([drill.wrap(state).legal_actions_mask() for state in states])
    tensors = np.array([layout_of(drill.engine).encode(view) for view in views])
    batch = {"obs": {"observation": torch.tensor(tensors), "action_mask": torch.tensor(masks)}}

    (module,) = run.algorithm.learner_group.foreach_learner(lambda each: each.module[side.key])
    module = module.get()
    for forward in (module.forward_inference, module.forward_exploration, module.forward_train):
        trained = forward(batch)["action_dist_inputs"].softmax(-1).detach().numpy()
        assert not trained[masks == 0].any()
        np.testing.assert_allclose(exported.batch_probabilities(views), trained, atol=1e-6)
    assert np.abs(trained - masks / masks.sum(1, keepdims=True)).max() > 0.05


@pytest.mark.parametrize(
    "changes",
    [
        {"blue": {"accuse": {"from_turn": 1}}},
        {"turns": 4, "blue": {"orders_per_turn": 2}, "red": {"vehicles": ["A", "B"]}},
    ],
    ids=["red may never move", "several orders in a row"],
)
def test_other_turn_orders_train(changes):
    from ssa_wargame.agents.rllib_ppo import self_play

    config, scenario = load_training("ppo-smoke")
    with self_play(config, scenario.changed(**changes)) as run:
        figures = [run.iterate() for _ in range(2)]
        assert np.isfinite(figures).all()
        assert run.policy().finite
