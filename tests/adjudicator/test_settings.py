import pytest

from ssa_wargame.adjudicator import Settings, load_settings
from ssa_wargame.adjudicator.checkup import Machine, recommendation
from ssa_wargame.envs import InputError
from ssa_wargame.envs.files import home


def test_the_shipped_file_states_the_defaults():
    assert load_settings("default") == Settings() == load_settings()


def test_paths_are_relative_to_the_file():
    (home() / "weights").mkdir(parents=True)
    text = "model: {name: weights}\nprecedents: class.json\ndoctrine: {folder: notes}\n"
    (home() / "settings.yaml").write_text(text, encoding="utf-8")
    settings, folder = load_settings(), home().resolve()
    assert settings.model.name == str(folder / "weights")
    assert (settings.precedents, settings.doctrine.folder) == (
        folder / "class.json",
        folder / "notes",
    )


def test_a_wrong_key_is_named(tmp_path):
    (tmp_path / "s.yaml").write_text("model: {hots: x}\n", encoding="utf-8")
    with pytest.raises(
        InputError, match=r"s\.yaml: model: unknown key 'hots'. Did you mean 'host'"
    ):
        load_settings(tmp_path / "s.yaml")


@pytest.mark.parametrize(
    ("machine", "advice"),
    [
        (Machine(17, 8, True), "llama3.1:8b"),
        (Machine(17, 4, False), "SmolLM2"),
        (Machine(8, 8, True), "SmolLM2"),
        (Machine(4, 2, False), "standard orders"),
    ],
)
def test_the_recommendation_fits_the_machine(machine, advice):
    assert advice in recommendation(machine)


def test_a_released_file_with_model_weight_opens(tmp_path):
    (path := tmp_path / "settings.yaml").write_text(
        "model_weight: 2\nprose: true", encoding="utf-8"
    )
    assert load_settings(path) == Settings(prose=True)
