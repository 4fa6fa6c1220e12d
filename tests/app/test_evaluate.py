import json
import subprocess
import sysconfig
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError


def test_plain_output():
    result = CliRunner().invoke(app, ["evaluate", "random"])
    assert result.stdout == "random on drill: exploitability 0.8107\n"


def test_a_large_scenario_is_refused():
    with pytest.raises(InputError, match="too many for a tree walk"):
        arguments = ["evaluate", "random", "--scenario", "capstone"]
        CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_console_script_finds_a_module_in_the_current_folder(tmp_path):
    source = "from open_spiel.python.policy import UniformRandomPolicy as make\n"
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    script = Path(sysconfig.get_path("scripts")) / "ssa-wargame"
    output = subprocess.check_output([script, "evaluate", "mine:make", "--json"], cwd=tmp_path)
    assert json.loads(output) == {
        "policy": "mine:make",
        "scenario": "drill",
        "exploitability": pytest.approx(0.811, abs=5e-4),
    }
