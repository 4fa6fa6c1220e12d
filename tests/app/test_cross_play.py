import json
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError

OWN = """
import torch

def function(game):
    return lambda observation, mask: mask / mask.sum()

class Recurrent(torch.nn.Module):
    def __init__(self, game):
        super().__init__()
        torch.manual_seed(0)
        self.cell = torch.nn.GRUCell(game.information_state_tensor_size(), 12)

    def initial_state(self, games):
        return torch.zeros(games, 12)

    def forward(self, observations, masks, state):
        state = self.cell(observations, state)
        return state, state
"""


def run(*arguments, scenario="drill"):
    arguments = [*map(str, arguments), "--scenario", scenario]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def figures(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options))


def test_the_table_agrees_with_evaluate_and_the_weights_go_to_the_solver():
    found = figures("cross-play", "random", "doctrine", "cfr")
    pair = figures("evaluate", "doctrine", "--against", "random")
    assert found["red_scores"][0][1] == pytest.approx(pair["against"]["red"])
    assert found["red_scores"][1][0] == pytest.approx(-pair["against"]["blue"])
    assert found["exploitability"][1] == pytest.approx(pair["exploitability"])
    assert found["value"] == pytest.approx(0.5884, abs=1e-3)
    for weights in (*found["nash"].values(), *found["alpharank"].values()):
        np.testing.assert_allclose(weights, [0, 0, 1], atol=1e-3)


def test_played_games_bracket_the_exact_scores():
    exact = figures("cross-play", "random", "doctrine")
    played = figures("cross-play", "random", "doctrine", "--games", 300)
    errors = np.abs(np.subtract(played["red_scores"], exact["red_scores"]))
    assert (errors < 2 * np.array(played["margins"])).all()
    assert np.max(played["margins"]) < 0.2


def test_the_table_for_people():
    text = run("cross-play", "random", "doctrine")
    assert "+1.5451  +1.7158" in text
    assert "alpha-rank" in text


@pytest.mark.parametrize(
    ("policies", "message"),
    [(["cfr"], "from 2 to"), (["cfr", "cfr"], "given twice"), (["cfr", "randm"], "'random'")],
)
def test_bad_policies_are_refused(policies, message):
    with pytest.raises(InputError, match=message):
        run("cross-play", *policies)


def test_a_users_own_policies_work_in_evaluate_play_and_cross_play(tmp_path, monkeypatch):
    (tmp_path / "own_forces.py").write_text(OWN, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    specs = ["own_forces:function", "own_forces:Recurrent"]
    found = figures("cross-play", *specs)["exploitability"]
    assert found == [pytest.approx(figures("evaluate", spec)["exploitability"]) for spec in specs]
    assert found[0] == pytest.approx(0.8107, abs=1e-4)
    record = tmp_path / "game.jsonl"
    run("play", "--blue", specs[0], "--red", specs[1], "--seed", 1, "--record", record)
    assert CliRunner().invoke(app, ["verify", str(record)]).exit_code == 0
