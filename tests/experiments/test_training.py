import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.policy_file import read_policy_file
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.envs import InputError, load_game
from ssa_wargame.experiments.exploitability import exploitability
from ssa_wargame.experiments.training import LATEST, POLICY, train

pytestmark = pytest.mark.slow


def test_ppo_learns(tmp_path):
    config, scenario = load_training("ppo-drill", iterations=35, entropy={"start": 0.4, "end": 0.3})
    game = load_game(scenario)
    trained = load_policy(train(config, scenario, tmp_path), game)
    assert exploitability(game, trained) < 0.7 * exploitability(game, load_policy("random", game))


def test_divergence_stops_the_run_and_keeps_the_last_good_policy(tmp_path, monkeypatch):
    from ssa_wargame.agents.rllib_ppo import SelfPlay

    iterate = SelfPlay.iterate

    def diverging(run):
        figures = iterate(run)
        if run.algorithm.iteration == 2:
            run.algorithm.get_module("red").actor[0].bias.data.fill_(float("nan"))
        return figures

    monkeypatch.setattr(SelfPlay, "iterate", diverging)
    config, scenario = load_training("ppo-smoke")
    with pytest.raises(InputError, match="diverged in iteration 2"):
        train(config, scenario, tmp_path)
    assert read_policy_file(tmp_path / LATEST, scenario).header.origin["iterations"] == 1
    assert not (tmp_path / POLICY).exists()
