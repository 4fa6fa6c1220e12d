import pytest

from ssa_wargame.envs import InputError
from ssa_wargame.experiments.folders import fresh_folder


def test_default_folders_are_numbered(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [fresh_folder(None, "ppo").as_posix() for _ in range(3)]
    assert names == ["runs/ppo", "runs/ppo-2", "runs/ppo-3"]


def test_a_chosen_folder_must_be_empty(tmp_path):
    assert fresh_folder(tmp_path, "ppo") == tmp_path
    (tmp_path / "result").touch()
    with pytest.raises(InputError, match="already holds files"):
        fresh_folder(tmp_path, "ppo")
    with pytest.raises(InputError, match="cannot make a folder"):
        fresh_folder(tmp_path / "result", "ppo")
