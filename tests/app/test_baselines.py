import csv

import pytest
from PIL import Image
from typer.testing import CliRunner

from ssa_wargame.agents.policies.openspiel_cfr import ALGORITHMS
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError


def baselines(*arguments):
    return CliRunner().invoke(app, ["baselines", *map(str, arguments)], catch_exceptions=False)


def figures_in(folder):
    with (folder / "baselines.csv").open(encoding="utf-8", newline="") as file:
        return {row["policy"]: float(row["exploitability"]) for row in csv.DictReader(file)}


@pytest.mark.slow
def test_the_table_and_the_plot_from_a_config_and_from_its_policy(tmp_path):
    result = baselines("--ppo", "ppo-smoke", "--out", tmp_path / "a")
    figures = figures_in(tmp_path / "a")
    assert list(figures) == [
        "random",
        "doctrine",
        *(f"openspiel-{n}" for n in ALGORITHMS),
        "cfr",
        "PPO",
    ]
    assert figures["cfr"] < figures["openspiel-cfr"] < figures["doctrine"] < figures["random"]
    assert figures["PPO"] < figures["random"]
    assert all(f"{figure:.4f}" in result.stdout for figure in figures.values())
    with Image.open(tmp_path / "a" / "baselines.png") as plot:
        assert len(plot.getcolors(2**16)) > 2

    baselines("--ppo", tmp_path / "a" / "ppo" / "policy.safetensors", "--out", tmp_path / "b")
    assert figures_in(tmp_path / "b") == figures


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--scenario", "absent", "no such file"),
        ("--ppo", "absent.safetensors", "no such policy or file"),
        ("--ppo", "ppo-dril", "one of: .*ppo-drill"),
    ],
)
def test_bad_input_is_refused_before_any_work(tmp_path, option, value, message):
    with pytest.raises(InputError, match=message):
        baselines(option, value, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()
