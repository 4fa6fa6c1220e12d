from itertools import pairwise

import numpy as np
import pytest

from ssa_wargame.agents.network import Layer, NetworkPolicy
from ssa_wargame.envs import Side, load_game
from ssa_wargame.envs.tensors import layout_of


@pytest.fixture(scope="session")
def drill():
    return load_game("drill")


@pytest.fixture(scope="session")
def untrained():
    """Makes a network with random weights for a game."""

    def make(game):
        rng = np.random.default_rng(0)
        widths = [layout_of(game.engine).size, 8, game.engine.num_actions]

        def normal(*shape):
            return rng.standard_normal(shape, np.float32)

        layers = {
            side: [Layer(normal(m, n), normal(m)) for n, m in pairwise(widths)] for side in Side
        }
        return NetworkPolicy(game, layers)

    return make
