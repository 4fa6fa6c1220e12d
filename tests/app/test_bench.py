import json

import pytest
from typer.testing import CliRunner

from ssa_wargame.app.cli import app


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
