import json

import pytest
from typer.testing import CliRunner

from ssa_wargame.agents import load_policy
from ssa_wargame.app.cli import app
from ssa_wargame.envs import load_game
from ssa_wargame.experiments.exploitability import evaluate


def check(*arguments):
    arguments = ["scenario", "check", *map(str, arguments)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_use_and_worth_match_other_ways_of_finding_them():
    found = json.loads(check("skirmish", "--target", 1e-4, "--json"))
    orders = {row["kind"]: row for row in found["orders"]}
    assert found["value"] == pytest.approx(0.8355, abs=2e-4)
    assert not found["trivial"]
    assert orders["wait"]["worth"] is orders["hold"]["worth"] is None

    def value(**changes):
        game = load_game(load_game("skirmish").scenario.changed(**changes))
        return evaluate(game, load_policy("cfr", game)).value

    without_close = value(red={"close": {"cost": 99}})
    assert orders["close"]["worth"] == pytest.approx(0.8355 - without_close, abs=0.002)
    assert orders["evade"]["worth"] == pytest.approx(value(blue={"burns": 0}) - 0.8355, abs=0.002)
    assert 0 < orders["close"]["share"] <= orders["shadow"]["share"] <= 1


def test_a_trivial_scenario_gets_a_warning(tmp_path):
    path = tmp_path / "dull.yaml"
    score = "{close_to_target: -1, close_to_other: -1, shadowing_target: -1}"
    rules = f"version: 1\nextends: drill\nscore: {score}\nblue: {{burns: 0}}\n"
    path.write_text(rules, encoding="utf-8")
    output = check(path)
    assert "the equilibrium is trivial. Red almost never" in output
    assert "Blue can never use evade." in output
