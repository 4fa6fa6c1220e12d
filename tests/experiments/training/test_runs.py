import csv
import json

import numpy as np
import pytest
from filelock import FileLock
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.learning.psro import Psro
from ssa_wargame.agents.policies.policy_file import read_policy_file
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.envs import InputError, load_game, load_scenario
from ssa_wargame.experiments.exploitability import exploitability
from ssa_wargame.experiments.training.runs import LATEST, POLICY, train


def settings(**changes):
    short = {"scenario": "drill", "iterations": 6, "evaluations": 2, "checkpoint_seconds": 0}
    return load_training("psro-exact", **short | changes)


def stop_after(iteration):
    def on_step(step):
        if step.iteration == iteration:
            raise KeyboardInterrupt

    return on_step


def table(folder):
    with (folder / "progress.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def plotted(folder, name):
    events = EventAccumulator(str(folder / "tensorboard")).Reload()
    return [(event.step, event.value) for event in events.Scalars(name)]


@pytest.fixture
def stopped(tmp_path):
    """A run with a checkpoint of iteration 1, and logs that go on to iteration 4."""
    folder = tmp_path / "stopped"
    folder.mkdir()
    with pytest.raises(KeyboardInterrupt):
        train(*settings(checkpoint_seconds=1000), folder, stop_after(4))
    return folder


def test_both_logs_hold_the_exported_policys_exact_exploitability(tmp_path):
    game = load_game("drill")
    final = exploitability(game, load_policy(train(*settings(), tmp_path), game))
    measured = {int(row["iteration"]): row["exploitability"] for row in table(tmp_path)}
    assert [iteration for iteration, figure in measured.items() if figure] == [3, 6]
    assert float(measured[6]) == pytest.approx(final, abs=1e-4)
    assert plotted(tmp_path, "exploitability")[-1] == (6, pytest.approx(final, abs=1e-4))
    assert [path.name for path in tmp_path.glob("checkpoint*")] == ["checkpoint-6"]
    assert not (tmp_path / LATEST).exists()


def test_a_resumed_run_ends_as_an_unbroken_one_and_logs_each_iteration_once(stopped, tmp_path):
    with (stopped / "progress.csv").open("a", encoding="utf-8") as file:
        file.write("1")  # the start of a row, as a kill may leave it
    (stopped / ".checkpoint-draft" / "learner").mkdir(parents=True)
    steps = []
    resumed = train(*settings(), stopped, steps.append)
    assert [step.iteration for step in steps] == [2, 3, 4, 5, 6]
    assert resumed.read_bytes() == train(*settings(), tmp_path).read_bytes()
    for ours, theirs in zip(table(stopped), table(tmp_path), strict=True):
        assert ours | {"seconds": ""} == theirs | {"seconds": ""}
    assert plotted(stopped, "red_score") == plotted(tmp_path, "red_score")


def test_a_finished_run_can_be_made_longer_but_not_shorter(tmp_path):
    train(*settings(iterations=2), tmp_path)
    train(*settings(iterations=3), tmp_path)
    with pytest.raises(InputError, match="has done 3 iterations"):
        train(*settings(iterations=2), tmp_path)
    assert read_policy_file(tmp_path / POLICY, None).header.origin["iterations"] == 3


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"scenario": "skirmish"}, "made for the scenario drill"), ({"seed": 1}, "made with seed: 0")],
)
def test_another_runs_checkpoint_is_refused_and_left_alone(stopped, changes, message):
    before = {path: path.read_bytes() for path in stopped.rglob("*.*") if path.is_file()}
    with pytest.raises(InputError, match=message):
        train(*settings(**changes), stopped)
    assert before == {path: path.read_bytes() for path in before}


@pytest.mark.parametrize("name", ["checkpoint.json", "learner/population.safetensors"])
@pytest.mark.parametrize("missing", [False, True])
def test_a_damaged_checkpoint_is_refused(stopped, name, missing):
    path = stopped / "checkpoint-1" / name
    path.unlink() if missing else path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="checkpoint-1: damaged"):
        train(*settings(), stopped)


def test_two_processes_do_not_train_in_one_folder(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="another process"):
        train(*settings(), tmp_path)


@pytest.mark.parametrize("fault", ["loss", "weights"])
def test_divergence_stops_the_run_and_keeps_the_last_good_checkpoint(fault, tmp_path, monkeypatch):
    iterate = Psro.iterate

    def diverging(run, iteration):
        figures = iterate(run, iteration) | {"loss": 0.0}
        if iteration == 2 and fault == "loss":
            figures["loss"] = np.inf
        elif iteration == 2:
            run.weights[0][:] = np.nan
        return figures

    with monkeypatch.context() as patch:
        patch.setattr(Psro, "iterate", diverging)
        with pytest.raises(InputError, match=f"diverged in iteration 2: .*{fault}.*--resume"):
            train(*settings(), tmp_path)
    assert read_policy_file(tmp_path / LATEST, None).header.origin["iterations"] == 1
    manifest = tmp_path / "checkpoint-1" / "checkpoint.json"
    assert json.loads(manifest.read_bytes())["iteration"] == 1
    assert not (tmp_path / POLICY).exists()
    assert train(*settings(), tmp_path).exists()


def test_the_folder_holds_the_scenario_itself(tmp_path):
    config, _ = settings(iterations=1)
    scenario = load_scenario("drill").changed(turns=1)
    train(config, scenario, tmp_path)
    assert load_training(tmp_path / "config.yaml")[1].digest == scenario.digest
