import json
import subprocess
import sysconfig
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ssa_wargame.agents.solver.stored_solutions import SHIPPED
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError


def test_plain_output():
    result = CliRunner().invoke(app, ["evaluate", "random", "--scenario", "drill"])
    assert result.stdout.startswith("random on drill: exploitability 0.8107\nAs Blue")


def figures(*arguments):
    result = CliRunner().invoke(app, ["evaluate", *arguments, "--scenario", "drill", "--json"])
    return json.loads(result.stdout)


def test_each_side_and_a_pair():
    found = figures("doctrine", "--against", "cfr")
    sides = found["blue"]["exploitability"] + found["red"]["exploitability"]
    assert sides / 2 == pytest.approx(found["exploitability"])
    assert found["blue"]["worst_score"] <= found["against"]["blue"] < -0.588
    assert found["red"]["worst_score"] <= found["against"]["red"] < 0.589


def test_a_slow_player_is_sampled(monkeypatch):
    monkeypatch.setattr("ssa_wargame.app.commands.evaluate.GAMES", 5)
    found = figures("openspiel-ismcts")
    assert (found["exploitability"], found["sampled"]["games"]) == (None, 5)
    assert found["sampled"]["loss"]["low"] < found["sampled"]["loss"]["high"]


def test_a_large_scenario_is_refused_but_can_be_sampled(tmp_path):
    (tmp_path / "long.yaml").write_text("version: 1\nextends: drill\nturns: 20", encoding="utf-8")
    arguments = ["evaluate", "random", "--scenario", str(tmp_path / "long.yaml")]
    with pytest.raises(InputError, match=r"too large.*--against doctrine --games"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    result = CliRunner().invoke(app, [*arguments, "--against", "doctrine", "--games", "9"])
    assert "9 games in each seat against doctrine" in result.stdout


def test_the_console_script_finds_a_module_in_the_current_folder(tmp_path):
    source = "from open_spiel.python.policy import UniformRandomPolicy as make\n"
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    script = Path(sysconfig.get_path("scripts")) / "ssa-wargame"
    command = [script, "evaluate", "mine:make", "--scenario", "drill", "--json"]
    found = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert (found["policy"], found["scenario"]) == ("mine:make", "drill")
    assert found["exploitability"] == pytest.approx(0.811, abs=5e-4)


def test_a_policy_is_evaluated_under_lost_reports_only_on_request():
    (file,) = SHIPPED.glob("drill-*")
    asked = ["evaluate", str(file), "--scenario", "drill+heavy", "--against", "cfr", "--json"]
    with pytest.raises(InputError, match="--carry"):
        CliRunner().invoke(app, asked, catch_exceptions=False)
    found = json.loads(CliRunner().invoke(app, [*asked, "--carry"]).stdout)
    assert found["exploitability"] > 0.01
    assert found["against"]["blue"] + found["against"]["red"] < 0  # the rival is not carried


def test_with_an_exception_a_best_response_wins_more():
    arguments = ["evaluate", "doctrine", "--scenario", "drill", "--with-exception"]
    found = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    seats = [found[side]["one_exception"] for side in ("blue", "red")]
    assert found["one_exception"] == pytest.approx(-sum(s["worst_score"] for s in seats) / 2)
    assert found["one_exception"] > found["exploitability"]
    losses = seats[0]["loss_by_effect"]
    assert max(losses, key=losses.get) == "dash"
    assert f"{found['one_exception']:.4f} a game" in CliRunner().invoke(app, arguments).stdout
    assert "exact" in str(CliRunner().invoke(app, [*arguments, "--games", "5"]).exception)
