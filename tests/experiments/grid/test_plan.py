import pytest

from ssa_wargame.envs import InputError
from ssa_wargame.envs.files import shipped_names
from ssa_wargame.experiments.counter_drone.config import load_study
from ssa_wargame.experiments.grid.plan import Cell, load_plan


@pytest.mark.parametrize("name", shipped_names("experiments"))
def test_shipped_configs_load_with_no_model(name):
    assert load_study(name) or load_plan(name).cells


def test_the_grid_is_a_product_less_what_is_skipped(config):
    skip = [{"agent": "random", "preset": "heavy"}]
    plan = load_plan(config(presets=["none", "heavy"], sides="red", skip=skip))
    assert plan.cells == [
        Cell("drill", "none", "none", "random", "doctrine", "red"),
        Cell("drill", "none", "none", "doctrine", "doctrine", "red"),
        Cell("drill", "heavy", "none", "doctrine", "doctrine", "red"),
    ]
    assert [plan.scenario(cell).comms.loss > 0 for cell in plan.cells] == [False, False, True]


def test_a_scenario_keeps_its_own_comms_unless_presets_are_given(config):
    assert load_plan(config(scenarios="drill+light")).cells[0].rules == ("drill", "light")


def test_paths_are_relative_to_the_config(config, tmp_path):
    (tmp_path / "mine.yaml").write_text("{version: 1, extends: drill, name: mine}", "utf-8")
    assert load_plan(config(scenarios="mine.yaml")).cells[0].scenario == "mine"


def test_every_fault_is_listed_at_once(config):
    keys = {"scenarios": ["drill", "dril"], "presets": ["none", "hevy"], "phrasings": "gone.yaml"}
    keys |= {"agents": ["docrine", "mmd"], "opponents": "nowhere:make"}
    with pytest.raises(InputError) as refusal:
        load_plan(config(**keys, talk={"plain": {"agent": 0}}, skip=[{"agent": "cfr"}]))
    at_fault = [line.split(": ")[1] for line in str(refusal.value).splitlines()]
    assert sorted(at_fault) == [
        *("agents", "agents", "opponents", "phrasings", "presets", "scenarios", "skip")
    ]


def test_an_unknown_preset_hides_no_other_fault(config):
    with pytest.raises(InputError) as refusal:
        load_plan(config(presets="hevy", opponents="nobody"))
    presets, opponents = str(refusal.value).splitlines()
    assert presets.endswith("none, light, heavy, own.") and "nobody" in opponents


def test_a_talk_left_blank_is_silent(config):
    assert load_plan(config(talk={"none": None})).config.talk["none"].shares == []


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"agent": "cfr"}, "Did you mean 'agents'"),
        ({"agents": []}, "agents: "),
        ({"seeds": [1, 1]}, "1 is listed twice"),
        ({"seeds": -1}, "seeds"),
        ({"games": 1_000_000}, "4,000,000 games"),
        ({"talk": {"chatty": {"agent": 30}}}, "talk.chatty.agent"),
        ({"scenarios": ["drill", "drill+light"], "presets": "heavy"}, "two are called"),
        ({"presets": ["own", "none"]}, "own and none are the same for drill"),
        ({"skip": [{"opponent": "doctrine"}]}, "no cell is left"),
        ({"scenarios": "capstone", "agents": "openspiel-cfr"}, "agents: "),
        ({"version": 2}, "version"),
    ],
)
def test_a_bad_config_is_refused(config, keys, message):
    with pytest.raises(InputError, match=message):
        load_plan(config(**keys))
