import json

import pytest
from typer.testing import CliRunner

from ssa_wargame.agents import load_policy
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, load_game
from ssa_wargame.experiments.exploitability import evaluate


def bench_env(*arguments):
    return CliRunner().invoke(app, ["bench", "env", *arguments])


def test_the_report_names_both_environments_and_the_target():
    result = bench_env("--games", "5")
    assert result.exit_code == 0
    for words in ("ssa_proximity_v0", "tictactoe_v3", "target of 2"):
        assert words in result.stdout


def test_json_holds_the_timings_behind_the_ratio():
    report = json.loads(bench_env("--games", "5", "--scenario", "drill", "--json").stdout)
    ours, theirs = report["ssa_proximity_v0"], report["tictactoe_v3"]
    assert 3 * 5 <= ours["steps"] <= 5 * 5
    expected = ours["steps"] / ours["seconds"] / (theirs["steps"] / theirs["seconds"])
    assert report["ratio"] == pytest.approx(expected)


def test_zero_games_is_a_usage_error():
    assert bench_env("--games", "0").exit_code == 2


def test_the_batch_benchmark_times_both_games_in_one_run():
    arguments = ["bench", "batch", "--scenario", "drill", "--games", "8", "--seconds", "0.02"]
    report = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    ours, theirs = report["batch_env"], report["leduc_poker"]
    assert ours["steps"] % 8 == 0 < min(ours["steps"], theirs["steps"])
    assert report["ratio"] == pytest.approx(ours["steps_per_second"] / theirs["steps_per_second"])
    assert "leduc_poker" in CliRunner().invoke(app, arguments).stdout


def test_a_match_without_exceptions_agrees_with_the_exact_scores():
    options = ["--scenario", "drill", "--chance", "0", "--games", "1200", "--json"]
    [row] = json.loads(CliRunner().invoke(app, ["bench", "exceptions", "random", *options]).stdout)[
        "rows"
    ]
    game = load_game("drill")
    random, doctrine = (load_policy(name, game) for name in ("random", "doctrine"))
    as_blue, as_red = (
        -evaluate(game, random, doctrine).value,
        evaluate(game, doctrine, random).value,
    )
    assert (row["as_blue"], row["as_red"]) == pytest.approx((as_blue, as_red), abs=0.1)
    assert row["low"] < (as_blue + as_red) / 2 < row["high"]


@pytest.mark.slow
def test_learning_trains_each_seed_once_and_keeps_off_other_runs(tmp_path):
    def learning(iterations):
        text = f"{{version: 1, learner: mmd, scenario: drill, games: 8, iterations: {iterations}}}"
        (tmp_path / "tiny.yaml").write_text(text, encoding="utf-8")
        options = [tmp_path / "tiny.yaml", "--seeds", 2, "--out", tmp_path / "out", "--json"]
        arguments = ["bench", "learning", *map(str, options)]
        return json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)["rows"]

    rows, game = learning(2), load_game("drill")
    policy = load_policy(tmp_path / "out/tiny-1/policy.safetensors", game)
    assert rows[1]["exploitability"] == pytest.approx(evaluate(game, policy).exploitability, 1e-5)
    assert (tmp_path / "out/exploitability.png").is_file()
    assert learning(2) == rows
    with pytest.raises(InputError, match="tiny-0: holds something else"):
        learning(3)
