import json
import runpy
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ssa_wargame.app.cli import app
from ssa_wargame.envs import load_game
from ssa_wargame.experiments.exploitability import evaluate


def test_the_example_learner_trains_a_policy_that_is_hard_to_exploit(tmp_path, monkeypatch):
    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    monkeypatch.chdir(Path(__file__).parents[1])
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert run("train", "examples/reinforce.yaml", "--out", tmp_path / "run").exit_code == 0
    report = run("evaluate", tmp_path / "run/policy.safetensors", "--scenario", "drill", "--json")
    assert json.loads(report.stdout)["exploitability"] < 0.811 / 3  # uniform play's


@pytest.mark.slow
@pytest.mark.parametrize("example", ["sb3_self_play", "supersuit_ppo"])
def test_both_sides_learn_from_their_own_rewards_in_sb3(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_module(example, run_name="__main__")
    game, (policy,) = load_game("drill"), tmp_path.glob("*.safetensors")
    learned = evaluate(game, policy).value  # Red's score
    assert evaluate(game, policy, "random").value < learned - 0.1
    assert evaluate(game, "random", policy).value > learned + 0.1


@pytest.mark.slow
def test_supersuit_trains_assets_whose_spaces_differ():
    import supersuit_ppo

    assert supersuit_ppo.train("campaign", "asset", steps=1).num_timesteps == 64 * 16 * 10
