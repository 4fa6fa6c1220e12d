import numpy as np
import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.proximity.team_config import TeamConfig
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.envs import InputError, Side, load_game, load_scenario
from ssa_wargame.experiments.training.runs import train

PAIR = load_scenario("drill").changed(red={"vehicles": ["A", "B"]})


def config(**changes):
    small = {"scenario": "drill", "iterations": 2, "hidden_layers": [16], "epochs": 1}
    return TeamConfig(**{"version": 1, "learner": "mappo"} | small | changes)


def test_one_side_cannot_learn_without_an_opponent():
    with pytest.raises(InputError, match="red learns alone, so give an opponent with share 1"):
        load_training("mappo-red", opponent={"policy": "doctrine", "share": 0.5})


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["ippo", "mappo"])
def test_only_mappos_critic_sees_secrets_and_the_export_is_the_actor(learner):
    import torch

    from ssa_wargame.agents.rllib_runner import Wave

    with config(learner=learner).start(load_game(PAIR)) as run:
        run.iterate(1)
        played, team = run.algorithm.env_runner.play(Wave((0,))), run.policy()
        for side, rows in played.rows.items():
            seen, module = rows["obs"], run.algorithm.get_module(side.key)
            assert ("state" in seen) == (learner == "mappo")
            assert (module.critic[0].in_features > module.actor[0].in_features) == ("state" in seen)
            exported = team.tensor_probabilities(side, seen["observation"], seen["action_mask"])
            learners = torch.tensor(rows["action_dist_inputs"]).softmax(-1).numpy()
            assert np.allclose(exported, learners, atol=1e-5)
            assert seen["action_mask"][np.arange(len(exported)), rows["actions"]].all()


@pytest.mark.slow
def test_a_resumed_run_ends_with_the_same_team(tmp_path):
    def stop(step):
        raise KeyboardInterrupt

    settings = config(iterations=3, league={"every": 1, "share": 0.9}, sees="side")
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    whole.mkdir(), broken.mkdir()
    with pytest.raises(KeyboardInterrupt):
        train(settings, PAIR, broken, stop)
    first, second = (train(settings, PAIR, folder) for folder in (whole, broken))
    assert first.read_bytes() == second.read_bytes()
    assert set(load_policy(first, load_game(PAIR)).layers) == set(Side)
