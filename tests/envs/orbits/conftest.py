from pathlib import Path

import pytest

from ssa_wargame.envs.orbits.build import build
from ssa_wargame.envs.orbits.recipe import load_recipe


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[3] / "examples" / "orbits"


@pytest.fixture(scope="session")
def built(example):
    """`built(**changes)`: the example on published elements, with any changes to its recipe."""
    return lambda **changes: build(load_recipe(example / "recipe.yaml", **changes))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file.txt"):
        (path := tmp_path / name).write_bytes(content.encode() if type(content) is str else content)
        return path

    return save
