import pytest

from ssa_wargame.agents.training_config import load_training
from ssa_wargame.envs import InputError
from ssa_wargame.envs.files import shipped_names

START = "version: 1\nlearner: rllib-ppo\n"


@pytest.mark.parametrize("name", shipped_names("training"))
def test_shipped_configs_load_and_rllibs_keep_the_entropy_that_self_play_needs(name):
    config, scenario = load_training(name)
    assert scenario.name == config.scenario
    if config.learner == "rllib-ppo" and not config.opponent:
        assert config.entropy.start >= config.entropy.end >= 0.05


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("scenario: drill\nepoch: 3", "unknown key 'epoch'. Did you mean 'epochs'"),
        ("scenario: drill\niterations: 0", "iterations"),
        ("scenario: drill\nentropy: {start: .nan, end: 0}", "entropy.start"),
        ("scenario: drill\ngames: 1000", "games: .*multiple of 128"),
        ("scenario: drill\nleague: {sise: 2}", "league: unknown key 'sise'"),
        ("scenario: drill\nleague: {}\nopponent: {policy: cfr}", "add up to more than 1"),
        ("scenario: drill\naddress: local", "address: .*HOST:PORT"),
        ("scenario: drill\naddress: localhost:70000", "address: .*HOST:PORT"),
        ("scenario: dril", "scenario: dril: no such file"),
        ("", "scenario: Field required"),
    ],
)
def test_a_bad_config_names_the_file_and_the_key(tmp_path, lines, message):
    path = tmp_path / "mine.yaml"
    path.write_text(START + lines, encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.yaml: .*{message}"):
        load_training(path)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("", "learner: a name is required"),
        ("learner: [psro]", "learner: a name is required"),
        ("learner: pzro", "Did you mean 'psro'"),
        ("learner: absent_learner:Config", "learner: .*cannot import absent_learner"),
        ("learner: pathlib:Path", "not a subclass of LearnerConfig"),
        ("learner: ssa_wargame.agents.learner:LearnerConfig", "has no method start"),
        ("learner: psro\nleague: {}", "unknown key 'league'"),
        ("learner: psro\nlearned_responses: {gmes: 8}", "learned_responses: unknown key 'gmes'"),
        ("learner: psro\nlearned_responses: {seed: 1}", "seed belongs at the top"),
    ],
)
def test_each_learner_has_its_own_keys(tmp_path, lines, message):
    path = tmp_path / "mine.yaml"
    path.write_text(f"version: 1\nscenario: drill\n{lines}", encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.yaml: .*{message}"):
        load_training(path)


@pytest.mark.parametrize("spec", ["red.safetensors", "doctrine", "mine:make"])
def test_an_opponents_path_is_relative_to_the_config(tmp_path, spec):
    path = tmp_path / "mine.yaml"
    path.write_text(f"{START}scenario: drill\nopponent: {{policy: '{spec}'}}", encoding="utf-8")
    expected = str(tmp_path / spec) if "." in spec else spec
    assert load_training(path)[0].opponent.policy == expected


def test_a_scenario_path_is_relative_to_the_config(tmp_path):
    (tmp_path / "short.yaml").write_text("extends: drill\nturns: 1", encoding="utf-8")
    (tmp_path / "mine.yaml").write_text(START + "scenario: short.yaml", encoding="utf-8")
    assert load_training(tmp_path / "mine.yaml")[1].turns == 1


def test_overrides_replace_and_are_validated():
    config, scenario = load_training("ppo-smoke", scenario="skirmish", seed=5, iterations=None)
    assert (scenario.turns, config.seed, config.iterations) == (3, 5, 3)
    with pytest.raises(InputError, match="options: seed"):
        load_training("ppo-smoke", seed=-1)
