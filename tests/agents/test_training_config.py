import pytest

from ssa_wargame.agents.training_config import load_training
from ssa_wargame.envs import InputError
from ssa_wargame.envs.files import shipped_names

START = "version: 1\nlearner: rllib-ppo\n"


@pytest.mark.parametrize("name", shipped_names("training"))
def test_shipped_configs_keep_the_entropy_that_self_play_needs(name):
    config, scenario = load_training(name)
    assert scenario.name == config.scenario
    assert config.entropy.start >= config.entropy.end >= 0.05


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("scenario: drill\nepoch: 3", "unknown key 'epoch'. Did you mean 'epochs'"),
        ("scenario: drill\niterations: 0", "iterations"),
        ("scenario: drill\nentropy: {start: .nan, end: 0}", "entropy.start"),
        ("scenario: drill\nbatch_size: 64", "minibatch_size: 256 is more than batch_size"),
        ("scenario: dril", "scenario: dril: no such file"),
        ("", "scenario: Field required"),
    ],
)
def test_a_bad_config_names_the_file_and_the_key(tmp_path, lines, message):
    path = tmp_path / "mine.yaml"
    path.write_text(START + lines, encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.yaml: .*{message}"):
        load_training(path)


def test_a_scenario_path_is_relative_to_the_config(tmp_path):
    (tmp_path / "short.yaml").write_text("extends: drill\nturns: 1", encoding="utf-8")
    (tmp_path / "mine.yaml").write_text(START + "scenario: short.yaml", encoding="utf-8")
    assert load_training(tmp_path / "mine.yaml")[1].turns == 1


def test_overrides_replace_and_are_validated():
    config, scenario = load_training("ppo-smoke", scenario="skirmish", seed=5, iterations=None)
    assert (scenario.turns, config.seed, config.iterations) == (3, 5, 3)
    with pytest.raises(InputError, match="options: seed"):
        load_training("ppo-smoke", seed=-1)
