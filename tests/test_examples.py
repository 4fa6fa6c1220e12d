import json
import sys
from pathlib import Path

from typer.testing import CliRunner

from ssa_wargame.app.cli import app


def test_the_example_learner_trains_a_policy_that_is_hard_to_exploit(tmp_path, monkeypatch):
    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    monkeypatch.chdir(Path(__file__).parents[1])
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert run("train", "examples/reinforce.yaml", "--out", tmp_path / "run").exit_code == 0
    report = run("evaluate", tmp_path / "run/policy.safetensors", "--scenario", "drill", "--json")
    assert json.loads(report.stdout)["exploitability"] < 0.811 / 3  # uniform play's
