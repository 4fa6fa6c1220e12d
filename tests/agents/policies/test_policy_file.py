import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.policies.openspiel_tree import tree_of
from ssa_wargame.agents.policies.policy_file import HEADER_KEY, read_policy_file, write_policy_file
from ssa_wargame.envs import InputError, load_game


@pytest.fixture
def path(drill, untrained, tmp_path):
    path = tmp_path / "force.safetensors"
    untrained(drill).save(path, {"seed": 7})
    return path


def test_a_loaded_policy_answers_alike_singly_and_in_a_batch(path, drill, untrained):
    views = [drill.wrap(d.state).view() for d in tree_of(drill.engine).decisions.values()]
    original = untrained(drill)
    batch = load_policy(path, drill).batch_probabilities(views)
    np.testing.assert_allclose(batch, [original.probabilities(view) for view in views], atol=1e-12)
    assert read_policy_file(path, drill.scenario).header.origin == {"seed": 7}


def test_another_scenario_is_refused_by_name(path, drill):
    with pytest.raises(
        InputError, match=r"force.safetensors: made for the scenario drill.*skirmish"
    ):
        load_policy(path, load_game("skirmish"))
    with pytest.raises(InputError, match="rules differ"):
        load_policy(path, load_game(drill.scenario.changed(red={"fuel": 7})))


def test_rewording_a_scenario_keeps_its_policies(path, drill):
    reworded = load_game(drill.scenario.changed(name="mine", description="Renamed."))
    assert load_policy(path, reworded).game is reworded


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:20],
        lambda data: data[:-1],
        lambda data: data + b"x",
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: data.replace(b'seed\\":7', b'seed\\":8'),
        lambda data: data.replace(b"checksum", b"checksun"),
        lambda data: data.replace(b"version", b"versiom"),
        lambda data: data.replace(b"F32", b"I32", 1),
    ],
)
def test_damage_is_refused_by_name(path, drill, damage):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=r"force\.safetensors: damaged"):
        load_policy(path, drill)


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        (None, "not an ssa-wargame policy"),
        ({HEADER_KEY: json.dumps({"version": 3})}, "version 3.*reads up to version 2"),
        ({HEADER_KEY: "[]"}, "header cannot be read"),
    ],
)
def test_foreign_files_are_refused(path, drill, metadata, message):
    save_file({"weight": np.zeros(3)}, path, metadata)
    with pytest.raises(InputError, match=message):
        load_policy(path, drill)


@pytest.mark.parametrize(
    ("kind", "name", "change", "message"),
    [
        ("lstm", "red.0.bias", np.copy, "cannot run a 'lstm' policy"),
        ("mlp-tanh", "red.0.weight", lambda array: array[:, 1:], "Red's layers"),
        ("mlp-tanh", "blue.1.bias", lambda array: array * np.nan, "not finite"),
    ],
)
def test_an_intact_file_must_hold_a_network(path, drill, untrained, kind, name, change, message):
    arrays = untrained(drill).arrays
    write_policy_file(path, drill.scenario, kind, arrays | {name: change(arrays[name])}, {})
    with pytest.raises(InputError, match=message):
        load_policy(path, drill)
