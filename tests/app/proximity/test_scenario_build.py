import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, load_scenario

ROOT = Path(__file__).parents[3]
EXAMPLE = ROOT / "examples" / "orbits"
OPTIONS = [
    *("--elements", EXAMPLE / "iridium.tle", "--stations", EXAMPLE / "stations.csv"),
    *("--sentinel", 41917, "--sentinel", "iridium 103", "--vehicle", 41919, "--turn-minutes", 600),
]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_a_build_prints_what_it_would_write_and_never_overwrites(tmp_path):
    out = tmp_path / "new" / "mine.yaml"
    assert "SENTINEL-2 is IRIDIUM 103 (41918)." in run("scenario", "build", *OPTIONS, "--out", out)
    assert load_scenario(out).geometry.start == "2025-08-06T23:00:00Z"
    with pytest.raises(InputError, match="already exists"):
        run("scenario", "build", "campaign", "--out", out)
    assert run("scenario", "build", *OPTIONS) == out.read_text(encoding="utf-8")


def test_nothing_is_written_after_a_refusal(tmp_path):
    with pytest.raises(InputError, match="could never get close"):
        run("scenario", "build", *OPTIONS, "--fuel-unit", 1, "--out", tmp_path / "mine.yaml")
    with pytest.raises(InputError, match="Give --stations, --sentinel, --vehicle, or a recipe"):
        run("scenario", "build", *OPTIONS[:2], "--out", tmp_path / "mine.yaml")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("command", [("draw",), ("build", "campaign", "--base")])
def test_another_games_scenario_is_refused(command, tmp_path):
    game = ROOT / "examples" / "own_game"
    program = [sys.executable, "-c", "from ssa_wargame.app.cli import main; main()"]
    arguments = ["--plugin", f"{game}.py", "scenario", *command, f"{game}.yaml"]
    done = subprocess.run([*program, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode
    assert "Only the proximity game's are built from orbits" in " ".join(done.stderr.split())
    assert not list(tmp_path.glob("*.svg"))


@pytest.mark.slow
def test_published_elements_give_a_game_that_solves_and_is_mixed(tmp_path):
    out = tmp_path / "iridium.yaml"
    run("scenario", "build", EXAMPLE / "recipe.yaml", "--turns", 3, "--out", out)
    found = json.loads(run("scenario", "check", out, "--json"))
    assert found["exploitability"] <= 0.002
    assert not found["trivial"]
    assert sum(0.05 < order["share"] < 0.95 for order in found["orders"]) >= 2


def test_the_pictures_in_the_docs_are_the_campaigns(tmp_path):
    run("scenario", "draw", "campaign", "--out", tmp_path)
    name = "campaign-timeline.svg"
    assert (tmp_path / name).read_bytes() == (ROOT / "docs" / name).read_bytes()
    assert "SENTINEL" in (tmp_path / "campaign-hill.svg").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="already exists"):
        run("scenario", "draw", "campaign", "--out", tmp_path)
    with pytest.raises(InputError, match="capstone: has no geometry"):
        run("scenario", "draw", "capstone", "--out", tmp_path)
