"""The researchers' commands on the example game, which knows nothing of the proximity game."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from stand_ins import SAY, stand_in_adjudicator
from typer.testing import CliRunner

from ssa_wargame.adjudicator import Adjudicator
from ssa_wargame.agents.ray_cluster import loopback_cluster
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError
from ssa_wargame.envs.core.games import PLUGINS
from ssa_wargame.experiments.results import load_results

EXAMPLES = Path(__file__).parents[2] / "examples"
PLUGIN, SCENARIO = EXAMPLES / "own_game.py", EXAMPLES / "own_game.yaml"
ON = ("--scenario", SCENARIO)
PHRASINGS = {
    "version": 1,
    "orders": {"wait": ["Lie low"], "patrol": ["Guard {name}"], "land": ["Unload at {name}"]},
    "exceptions": {"more_fuel": ["Borrow some diesel"], "more_cargo": ["Buy more goods"]},
}


@pytest.fixture(autouse=True)
def no_plugin_is_inherited(monkeypatch):
    monkeypatch.setenv(PLUGINS, "")


def command(*arguments):
    words = ["--plugin", PLUGIN, *arguments]
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def figures(*arguments):
    return json.loads(command(*arguments, "--json"))


def assert_in_its_own_names(text):
    assert "Smugglers" in text and not re.search(r"\b(blue|red)\b", text, re.IGNORECASE), text


@pytest.fixture
def file(tmp_path):
    def write(name, **keys):
        (path := tmp_path / f"{name}.yaml").write_text(json.dumps(keys), encoding="utf-8")
        return path

    return write


@pytest.fixture
def grid(file):
    keys = {"scenarios": str(SCENARIO), "agents": ["random", "cfr"], "opponents": "cfr"}
    return lambda **changes: file("grid", **keys | {"games": 200} | changes)


@pytest.mark.slow
def test_it_is_solved_and_evaluated_exactly_and_by_games():
    assert_in_its_own_names(command("solve", SCENARIO))
    assert figures("evaluate", "cfr", *ON)["exploitability"] <= 0.001
    asked = ("evaluate", "random", *ON, "--against", "cfr")
    exact, sampled = figures(*asked), figures(*asked, "--games", 500)["sampled"]
    assert exact["exploitability"] > 0.1
    for side in ("blue", "red"):
        assert sampled[side]["low"] < exact["against"][side] < sampled[side]["high"]
    assert_in_its_own_names(command(*asked) + command(*asked, "--games", 2))


@pytest.mark.slow
def test_cross_play_is_evaluate_for_every_pair():
    table = ("cross-play", "random", "cfr", *ON)
    pair = ("evaluate", "random", *ON, "--against", "cfr")
    assert figures(*table)["red_scores"][1][0] == figures(*pair)["against"]["red"]
    games = ("--games", 30, "--seed", 4)
    played = figures(*pair, *games)["sampled"]["red"]["mean"]
    assert figures(*table, *games)["red_scores"][1][0] == played
    assert_in_its_own_names(command(*table))


@pytest.mark.slow
def test_a_trained_response_bounds_the_exact_figure_from_below(tmp_path):
    shown = command("exploit", "random", *ON, "--iterations", 12, "--out", tmp_path / "out")
    bound, low = map(float, re.search(r"exploitability (\S+) \((\S+) to", shown).groups())
    exact = figures("evaluate", "random", *ON)["exploitability"]
    assert 0.5 * exact < bound and low < exact
    assert_in_its_own_names(shown)


@pytest.mark.slow
def test_baselines(tmp_path):
    command("baselines", *ON, "--ppo", "ppo-smoke", "--cfr-iterations", 20, "--out", tmp_path / "b")
    lines = (tmp_path / "b" / "baselines.csv").read_text(encoding="utf-8").split()[1:]
    found = {name: float(figure) for name, figure, *_ in (line.split(",") for line in lines)}
    assert found["cfr"] <= 0.001 < found["openspiel-cfr+"] < found["random"] and "PPO" in found


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"learner": "mmd", "iterations": 80, "games": 1024},
        {"learner": "ppo", "iterations": 80, "games": 1024, "entropy": {"start": 1.0, "end": 0.7}},
        {"learner": "rllib-ppo", "iterations": 12, "games": 256},
        {"learner": "psro", "iterations": 40},
    ],
    ids=lambda keys: keys["learner"],
)
def test_each_learner_comes_to_beat_random_play(keys, file, tmp_path):
    config = file("config", version=1, scenario=str(SCENARIO), evaluations=1, **keys)
    command("train", config, "--out", tmp_path / "run")
    learned = figures("evaluate", tmp_path / "run" / "policy.safetensors", *ON)
    assert learned["exploitability"] < figures("evaluate", "random", *ON)["exploitability"]


@pytest.mark.slow
def test_a_grid_is_run_and_compared(grid, tmp_path):
    assert_in_its_own_names(command("run", grid(), "--out", tmp_path / "run"))
    assert_in_its_own_names(command("compare", tmp_path / "run"))
    for row in figures("compare", tmp_path / "run")["rows"]:
        assert row["paired_low"] < row["exact"] < row["paired_high"]


def test_it_is_spoken_with_phrasings_of_its_own(grid, file, model, monkeypatch, tmp_path):
    def opened(scenario, settings, announce):
        return stand_in_adjudicator(scenario, model, settings, say=dict.fromkeys(SAY, 0))

    monkeypatch.setattr(Adjudicator, "open", opened)
    keys = {"agents": "random", "opponents": "random", "games": 4, "talk": {"a": {"agent": 0.5}}}
    with pytest.raises(InputError, match="phrasings: the game smugglers comes with none"):
        command("run", grid(**keys))
    phrasings = file("mine", **PHRASINGS)
    command("run", grid(**keys, phrasings=phrasings.name), "--out", tmp_path / "run")
    texts = set(load_results(tmp_path / "run").moves.text.dropna())
    assert any(re.fullmatch("(Guard|Unload at) (Gull Bay|Seal Rock|Old Pier)", t) for t in texts)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("price", "more_fuel", *ON), "smugglers has no cards"),
        (("scenario", "costs", SCENARIO), "smugglers has no cards"),
        (("train", "mappo-red", *ON), "smugglers has no control by asset"),
        (("evaluate", "mmd", *ON), "not trained for smugglers"),
    ],
)
def test_what_is_the_proximity_games_own_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        command(*arguments)


@pytest.mark.slow
def test_a_clusters_workers_learn_of_the_plugin(grid, file, tmp_path):
    """The cluster starts first, and so inherits nothing from the commands."""

    def apart(*arguments):
        words = [sys.executable, "-m", "ssa_wargame.app", "--plugin", PLUGIN, *arguments]
        subprocess.run(list(map(str, words)), cwd=tmp_path, env=os.environ, check=True)

    keys = {"version": 1, "learner": "rllib-ppo", "iterations": 1, "games": 128, "workers": 1}
    with loopback_cluster(2) as address:
        apart("run", grid(), "--address", address, "--out", "there")
        apart("train", file("ppo", scenario=str(SCENARIO), **keys), "--address", address)
    command("run", grid(), "--out", tmp_path / "here")
    here, there = (tmp_path / name / "episodes.jsonl" for name in ("here", "there"))
    assert here.read_bytes() == there.read_bytes()
    assert (tmp_path / "runs" / "ppo" / "policy.safetensors").is_file()
