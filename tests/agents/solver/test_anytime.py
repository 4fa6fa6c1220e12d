import os

import numpy as np
import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.policies.policy_file import SOLVED, read_policy_file, write_policy_file
from ssa_wargame.agents.solver.anytime import read_saved, resumed, run, save
from ssa_wargame.agents.solver.cfr import Solver
from ssa_wargame.agents.solver.form import form_of
from ssa_wargame.envs import InputError, load_game
from ssa_wargame.experiments.exploitability import exploitability


@pytest.fixture
def solver(drill):
    return Solver(form_of(drill.engine))


@pytest.fixture
def path(drill, solver, tmp_path):
    solver.iterate(17)
    save(solver, tmp_path / "policy.safetensors", drill.scenario)
    return tmp_path / "policy.safetensors"


def test_each_way_of_ending(solver):
    assert run(solver, 0, seconds=0) == "time"
    assert solver.evaluate().exploitability == pytest.approx(0.811, abs=5e-4)
    assert run(solver, 0, iterations=7) == "iterations"
    assert solver.iterations == 7
    seen = []
    assert run(solver, 0, stop=lambda: len(seen) == 3, on_progress=seen.append) == "stopped"
    assert seen[-1].exploitability == solver.evaluate().exploitability < seen[0].exploitability


def test_a_resumed_run_ends_as_an_unbroken_one(drill, path):
    whole = Solver(form_of(drill.engine))
    broken = resumed(path, read_saved(path, drill.scenario), whole.form)
    assert run(whole, 0.001) == run(broken, 0.001) == "target"
    assert whole.iterations == broken.iterations
    np.testing.assert_array_equal(np.concatenate(whole.averages), np.concatenate(broken.averages))


@pytest.mark.parametrize("compact", [False, True])
def test_the_reported_figure_is_the_files(drill, solver, tmp_path, compact):
    run(solver, 1e-4, compact=compact)
    reported = save(solver, tmp_path / "p", drill.scenario, compact).exploitability
    assert exploitability(drill, load_policy(tmp_path / "p", drill)) == reported <= 1e-4


def test_what_cannot_be_resumed(drill, solver, path):
    with pytest.raises(InputError, match=r"solved with dcfr, and cannot go on with cfr\+"):
        read_saved(path, drill.scenario, "cfr+")
    save(solver, path, drill.scenario, compact=True)
    with pytest.raises(InputError, match="cannot be resumed"):
        read_saved(path, drill.scenario)


def test_a_file_is_tied_to_the_standard_rules(drill, path):
    for changes in ({"turns": 3}, {"score": {"close_to_other": 0.4}}):
        with pytest.raises(InputError, match=r"policy\.safetensors: made for the scenario drill"):
            load_policy(path, load_game(drill.scenario.changed(**changes)))
    other_effects = load_game(drill.scenario.changed(effects={"dash": None}))
    assert exploitability(other_effects, load_policy(path, other_effects)) < 0.1


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b[:-9] + bytes(9), lambda b: b""])
def test_a_damaged_file_is_refused_by_name(drill, path, damage):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=r"policy\.safetensors: damaged"):
        load_policy(path, drill)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("red.average", lambda array: array[:-1]),
        ("red.average", lambda array: array * np.nan),
        ("blue.tree", lambda array: array[:-20]),
    ],
)
def test_wrong_contents_under_a_right_checksum_are_refused(drill, path, name, change):
    arrays = dict(read_policy_file(path, drill.scenario).arrays)
    write_policy_file(path, drill.scenario, SOLVED, arrays | {name: change(arrays[name])}, {})
    with pytest.raises(InputError, match="damaged"):
        load_policy(path, drill)


def test_an_interrupted_save_leaves_the_earlier_file(drill, solver, path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    earlier = path.read_bytes()
    solver.iterate()
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        save(solver, path, drill.scenario)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (earlier, [path])
