"""`exploit`, `bench teams` and `bench assets`, and the commands that refuse the campaign."""

import json

import pytest
from typer.testing import CliRunner

from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@pytest.mark.parametrize(
    "command",
    [
        "solve campaign",
        "scenario check campaign",
        "evaluate doctrine --scenario campaign",
        "evaluate cfr --scenario campaign --games 2",
        "bench batch --scenario campaign",
        "bench price --scenario campaign",
    ],
)
def test_exact_figures_refuse_the_campaign(command):
    with pytest.raises(InputError, match="campaign is too large for exact figures"):
        run(*command.split())


def test_the_cost_of_a_step_is_given_up_to_the_largest_scenario():
    found = json.loads(run("bench", "assets", "--games", 1, "--json"))
    assert [row["assets"] for row in found["rows"]] == [4, 7, 10, 13, 17, 21]
    assert all(row[kind] > 0 for row in found["rows"] for kind in found["exponents"])


def test_a_response_needs_a_team_learner_and_makes_no_folder_without_one(tmp_path):
    with pytest.raises(InputError, match="a response is trained by ippo or mappo"):
        run("exploit", "random", "--config", "ppo-smoke", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_trained_response_comes_close_to_the_exact_figure_from_below(tmp_path):
    options = ("--scenario", "drill", "--iterations", 25, "--out", tmp_path, "--json")
    found = json.loads(run("exploit", "random", *options))
    bound, exact = found["exploitability_lower_bound"], found["exploitability"]
    assert exact == pytest.approx(0.811, abs=1e-3)
    assert 0.75 * exact < bound["mean"] and bound["low"] < exact


@pytest.mark.slow
def test_the_team_benchmark_pairs_its_games_and_trains_each_run_once(tmp_path):
    (tmp_path / "pair.yaml").write_text("extends: drill\nred: {vehicles: [A, B]}", encoding="utf-8")
    (config := tmp_path / "red.yaml").write_text(
        "{version: 1, learner: mappo, scenario: pair.yaml, side: red, iterations: 1,"
        " opponent: {policy: doctrine}}",
        encoding="utf-8",
    )
    command = ("bench", "teams", "--config", config, "--seeds", 2, "--games", 20)
    found = json.loads(run(*command, "--out", tmp_path / "out", "--json"))
    means = {r["name"]: r["over_games"]["mean"] for r in found["teams"] + found["differences"]}
    assert means["mappo − doctrine"] == pytest.approx(means["mappo"] - means["doctrine"])
    assert {"mappo − ippo", "mappo − mappo-no-cover"} < set(means)
    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("policy.safetensors")}
    assert f"{means['ippo']:+.3f}" in run(*command, "--out", tmp_path / "out")
    assert len(written) == 6 and all(p.stat().st_mtime_ns == at for p, at in written.items())
    assert (tmp_path / "out" / "teams.png").is_file()
