"""`train` with several configs and seeds."""

import sys
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats
from typer.testing import CliRunner

from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, load_game
from ssa_wargame.experiments.exploitability import exploitability

# Its policy is a plain function. A clock of its own stands for slow imports and evaluations.
LEARNER = """
from contextlib import nullcontext

from ssa_wargame.agents.learner import LearnerConfig

clock = [0.0]


class Config(LearnerConfig):
    bad_seed: int = -1

    def start(self, game):
        return nullcontext(Learner(self))


class Learner:
    def __init__(self, config):
        self.config = config

    def iterate(self, iteration):
        clock[0] += 1 if clock[0] else 1000
        self.lean = iteration + self.config.seed
        bad = self.config.seed == self.config.bad_seed
        return {"decisions": 10, "loss": float("nan") if bad else 0}

    def policy(self):
        clock[0] += 100

        def chances(observation, mask):
            weights = mask.astype(float)
            weights[0] = self.lean
            return weights / weights.sum()

        return chances

    def save(self, folder):
        pass
"""


def train(line):
    return CliRunner().invoke(app, ["train", *line.split()], catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    keys = "version: 1, learner: 'leaner:Config', scenario: drill, iterations: 4, evaluations: 2"
    files = {
        "leaner.py": LEARNER,
        "my_own.yaml": f"{{{keys}}}",
        "frail.yaml": f"{{{keys}, bad_seed: 1}}",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("ssa_wargame.experiments.training.seeds._warm", set())
    yield
    sys.modules.pop("leaner", None)


def test_a_learner_may_return_an_ordinary_policy():
    assert "exploitability 0.7" in train("my_own.yaml --out run").stderr
    logged = pd.read_csv("run/progress.csv")["exploitability"].iloc[-1]
    stored = exploitability(load_game("drill"), "run/policy.safetensors")
    assert stored == pytest.approx(logged, abs=1e-4)


@pytest.mark.slow
def test_the_table_has_intervals_over_seeds_and_counts_only_the_time_of_learning(monkeypatch):
    clock = "ssa_wargame.experiments.training.runs.perf_counter"
    monkeypatch.setattr(clock, lambda: sys.modules["leaner"].clock[0])
    command = "my_own.yaml psro-exact --scenario drill --iterations 4 --seeds 3 --out out"
    printed = train(command).stdout
    own, psro = pd.read_csv("out/table.csv").to_dict("records")
    game = load_game("drill")
    ends = [exploitability(game, f"out/my_own-{seed}/policy.safetensors") for seed in range(3)]
    low, high = stats.ttest_1samp(ends, 0).confidence_interval()
    assert (own["low"], own["high"]) == pytest.approx((low, high), abs=1e-4)
    assert (own["seeds"], own["decisions"], own["seconds"]) == (3, 40, 4)
    assert psro["learner"] == "psro-exact" and pd.isna(psro["decisions"])
    assert f"{own['low']:.4f} to {own['high']:.4f}" in printed
    assert r"my\_own & 3 & 40 & 4.0 &" in Path("out/table.tex").read_text(encoding="utf-8")
    assert Path("out/exploitability.png").read_bytes().startswith(b"\x89PNG")
    assert Path("out/exploitability.pdf").read_bytes().startswith(b"%PDF")

    assert "Training 0 of 6 runs" in train(command).stderr
    assert "Training 2 of 8 runs" in train(command.replace("seeds 3", "seeds 4")).stderr
    with pytest.raises(InputError, match="my_own-0: holds something else"):
        train(command.replace("iterations 4", "iterations 5"))


@pytest.mark.slow
def test_a_run_that_fails_is_named_and_the_others_are_reported():
    result = train("frail.yaml my_own.yaml --seeds 2 --out out")
    assert result.exit_code == 1 and "frail-1: FAILED: Training diverged" in result.stderr
    table = pd.read_csv("out/table.csv")
    assert table["seeds"].tolist() == [1, 2] and table["low"].isna().tolist() == [True, False]


@pytest.mark.slow
def test_ray_makes_the_same_policies():
    for out, workers in (("here", 1), ("there", 2)):
        assert not train(f"my_own.yaml --seeds 2 --workers {workers} --out {out}").exit_code
    for run in ("my_own-0", "my_own-1"):
        here, there = (Path(out, run, "policy.safetensors") for out in ("here", "there"))
        assert here.read_bytes() == there.read_bytes()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("my_own.yaml psro-exact", "other rules of skirmish.*--scenario"),
        ("my_own.yaml my_own.yaml", "the same name"),
        ("my_own.yaml --seeds 2 --evaluations 0", "at least 1 evaluation"),
        ("my_own.yaml --workers 2", "Give --seeds too"),
        ("my_own.yaml --seeds 2 --workers 1024", "twice this machine's cores"),
        ("--seeds 2 --resume .", "the same --out"),
        ("my_own.yaml --seeds 2 --out .", "already holds files"),
    ],
)
def test_bad_input_is_refused_before_anything_is_trained(line, message):
    with pytest.raises(InputError, match=message):
        train(line)
    assert not Path("runs").exists() and not Path("my_own-0").exists()
