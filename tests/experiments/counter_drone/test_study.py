import csv
import json

import pytest
from typer.testing import CliRunner

from ssa_wargame.agents.counter_drone import policy
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, load_scenario
from ssa_wargame.experiments.counter_drone import convergence
from ssa_wargame.experiments.counter_drone.config import ITERATIONS, load_study
from ssa_wargame.experiments.counter_drone.convergence import Arrival, Point, arrival, fitted

SMALL = {"extends": "tripwire", "name": "picket", "turns": 3}


@pytest.fixture
def config(tmp_path):
    def write(**keys):
        (tmp_path / "picket.yaml").write_text(json.dumps(SMALL), encoding="utf-8")
        keys = {"study": "convergence", "scenarios": "picket.yaml"} | keys
        (path := tmp_path / "study.yaml").write_text(json.dumps(keys), encoding="utf-8")
        return path

    return write


def run(*arguments):
    done = CliRunner().invoke(app, ["run", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return " ".join(done.stdout.split())


def summary(folder):
    return json.loads((folder / "study.json").read_bytes())


def test_each_scenario_comes_under_each_preset_with_its_own_iterations(config):
    keys = {"presets": ["none", "heavy"], "iterations": {"picket.yaml": 50}}
    study = load_study(config(scenarios=["picket.yaml", "vanguard"], **keys), games=7)
    assert [each.comms.loss > 0 for each in study.scenarios] == [False, True] * 2
    assert list(study.iterations.values()) == [50, 50, ITERATIONS, ITERATIONS]
    assert study.config.games == 7 and load_study("smoke") is None


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"study": "speed"}, "study: .*responses"),
        ({"scenarios": "drill"}, "drill is of the game proximity"),
        ({"scenarios": "nowhere"}, "study.yaml: scenarios: "),
        ({"presets": ["own", "none"]}, "picket comes twice"),
        ({"iterations": {"vanguard": 10}}, "'vanguard' is not one of: picket.yaml"),
        ({"study": "responses", "target": 0.2}, "target: only the study `convergence`"),
        ({"games": 1}, "games: "),
    ],
)
def test_a_fault_in_a_config_is_named(config, keys, message):
    with pytest.raises(InputError, match=message):
        load_study(config(**keys))


def test_a_study_takes_no_workers_and_overwrites_nothing(config, tmp_path):
    with pytest.raises(InputError, match="Leave out --workers"):
        run(config(), "--workers", 2)
    with pytest.raises(InputError, match="already holds files"):
        run(config(), "--out", tmp_path)


@pytest.mark.parametrize(
    ("bounds", "seconds"),
    [
        ((0.9, 0.3, 0.1), 100_000**0.5),
        ((0.3, 0.1, 0.5), 1000**0.5),
        ((0.9, 0.5, 0.3), None),
        ((0.1, 0.5, 0.1), None),
    ],
)
def test_the_time_to_a_target_is_that_of_the_first_crossing(bounds, seconds):
    points = [
        Point("tripwire", "", 0, 0, 10.0**n, None, None, bound) for n, bound in enumerate(bounds, 1)
    ]
    points.insert(0, points[0]._replace(scenario="vanguard", lower_bound=0.0))
    found = arrival(load_scenario("tripwire"), points, per_drone=0.1)
    assert (found.target, found.seconds) == pytest.approx((0.2, seconds))


def test_the_fit_finds_a_power_law_and_needs_every_time_and_two_sizes():
    arrivals = [Arrival("", n, 0, 0, 0, 0.5 * n**1.5) for n in (3, 10, 30)]
    assert fitted(arrivals) == pytest.approx((1.5, 0.5, 3))
    assert fitted(arrivals[:1] * 2) is None
    assert fitted([*arrivals, arrivals[0]._replace(seconds=None)]) is None


@pytest.mark.slow
def test_the_responses_repeat_and_agree_with_the_exact_ones(config, tmp_path, monkeypatch):
    monkeypatch.setattr(policy, "SMALL_ITERATIONS", 400_000)
    path = config(study="responses", training=30_000, games=20_000)
    assert "best response" in run(path, "--out", tmp_path / "first")
    run(path, "--out", tmp_path / "again")
    tables = [(tmp_path / name / "gaps.csv").read_text("utf-8") for name in ("first", "again")]
    assert tables[0] == tables[1] and len([*csv.DictReader(tables[0].splitlines())]) == 5
    rows = {row["red"]: row for row in summary(tmp_path / "first")["gaps"]}
    best = rows.pop("best response")
    assert best["difference"] > 0 and best["p"] is None
    assert rows["trained"]["script"] == pytest.approx(best["script"], abs=0.1)
    for row in rows.values():
        assert row["low"] < row["difference"] < row["high"]
        assert min(row[blue] - best[blue] for blue in ("script", "solver")) > -0.06
    assert (tmp_path / "first" / "responses.png").is_file()


@pytest.mark.slow
def test_convergence_keeps_above_its_floors_and_times_no_measuring(config, tmp_path, monkeypatch):
    clock, measure = [0.0], convergence.exploitability_bound

    def tick():
        clock[0] += 1
        return clock[0]

    def slowly(*arguments):
        clock[0] += 1000
        return measure(*arguments)

    monkeypatch.setattr(convergence, "perf_counter", tick)
    monkeypatch.setattr(convergence, "exploitability_bound", slowly)
    sizes = {"iterations": {"picket.yaml": 90_000, "vanguard": 10}, "training": 10_000}
    shown = run(config(scenarios=[*sizes["iterations"]], **sizes), "--out", out := tmp_path / "out")
    assert "belongs to the abstraction" in shown and "never crossed its target" in shown
    found = summary(out)
    (price,), (*small, large) = found["prices"], found["curves"]
    exact, sampled = ([p for p in small if p["solver"] == s] for s in ("cfr", "doctrine-cfr"))
    assert exact[-1]["best_response"] == pytest.approx(price["equilibrium"], abs=0.003)
    assert price["price"] > -0.001 and [point["seconds"] for point in sampled] == [1, 2, 3, 4]
    for point in sampled:
        assert point["best_response"] > price["floor"] - 0.001
        assert point["lower_bound"] < point["exploitability"] + 0.05
    assert large["exploitability"] is None and large["lower_bound"] >= 0
    assert found["version"] == 1 and "fit" not in found and (out / "convergence.png").is_file()
