import json

import pytest

from ssa_wargame.experiments.grid.plan import load_plan
from ssa_wargame.experiments.grid.runner import run_plan

SMALL = {"scenarios": "drill", "agents": ["random", "doctrine"], "opponents": "doctrine"}


@pytest.fixture
def config(tmp_path):
    """Writes a small config with these keys changed, and returns its path."""

    def write(**keys):
        path = tmp_path / "config.yaml"
        path.write_text(json.dumps(SMALL | {"games": 20, "exact": False} | keys), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(config, tmp_path):
    def play(out="out", **keys):
        return run_plan(load_plan(config(**keys)), tmp_path / out)

    return play
