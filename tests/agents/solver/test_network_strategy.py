import numpy as np
import pytest

from ssa_wargame.agents.network import NetworkPolicy
from ssa_wargame.agents.solver.form import form_of
from ssa_wargame.agents.solver.policy_strategy import strategy_of
from ssa_wargame.envs import Side, load_game, load_scenario


class AskedByView(NetworkPolicy):
    """A subclass may answer otherwise, so it is asked view by view."""


@pytest.mark.parametrize(
    "changes",
    [{"turns": 3}, {"blue": {"orders_per_turn": 2}}, {"red": {"vehicles": ["A", "B"]}}],
    ids=str,
)
def test_tensors_built_in_bulk_give_the_same_strategy_as_views(changes, untrained):
    game = load_game(load_scenario("drill").changed(**changes))
    network, form = untrained(game), form_of(game.engine)
    for side in Side:
        asked = []
        fast = strategy_of(network, game, form, side, asked.append)
        slow = strategy_of(AskedByView(game, network.layers), game, form, side)
        np.testing.assert_allclose(fast, slow, atol=1e-12)
        assert sum(asked) == form.sequences[side].infosets
