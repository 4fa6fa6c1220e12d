import numpy as np
import pytest

from ssa_wargame.agents.network import Layer, NetworkPolicy
from ssa_wargame.agents.policies.loading import load_policy
from ssa_wargame.agents.proximity.transfer import plainer
from ssa_wargame.envs import InputError, Side, load_game, load_scenario
from ssa_wargame.envs.proximity.migrations import COSTS_IN_0_2_0

CAPSTONE = load_scenario()


def costing(scenario, costs):
    return scenario.changed(effects={name: {"cost": cost} for name, cost in costs.items()})


@pytest.mark.parametrize("dash", [None, 1, CAPSTONE.effects["dash"].cost])
def test_a_digest_of_version_1_is_brought_up_to_date_for_a_file_that_extends_capstone(dash):
    own = {} if dash is None else {"dash": dash}
    mine = CAPSTONE.changed(turns=4, effects={"dash": {"cost": dash} if own else {"cap": 1}})
    stored = costing(mine, COSTS_IN_0_2_0 | own).digest
    assert mine.migrated(stored) == mine.migrated(mine.digest) == mine.policy_digest
    longer = mine.changed(turns=5)
    assert longer.migrated(stored) != longer.policy_digest


@pytest.mark.parametrize("force", ["mmd", "mmd-medium", "mmd-easy"])
def test_a_shipped_force_plays_on_when_only_an_effects_cost_changes(force):
    dearer = load_game(costing(CAPSTONE, {"dash": 7, "mask": 2}))
    chances = [
        load_policy(force, game).action_probabilities(game.new_initial_state().child(0))
        for game in (load_game(), dearer)
    ]
    assert chances[0] == chances[1]
    with pytest.raises(InputError, match="trained for the rules of capstone"):
        load_policy(force, load_game(CAPSTONE.changed(effects={"dash": {"cap": 1}})))


def test_a_new_policy_file_outlives_a_change_of_cost_unless_a_card_takes_that_cost(tmp_path):
    mine = load_scenario("drill").changed(
        effects={"mask": {"cost": 4}}, cards={"c": {"effect": "dash"}}
    )
    game = load_game(mine)
    shape = (game.num_distinct_actions(), game.information_state_tensor_size())
    layers = [Layer(np.zeros(shape, np.float32), np.zeros(shape[0], np.float32))]
    NetworkPolicy(game, dict.fromkeys(Side, layers)).save(path := tmp_path / "p.safetensors", {})
    assert load_policy(path, load_game(costing(mine, {"mask": 9}))).layers.keys() == set(Side)
    with pytest.raises(InputError, match="whose rules differ"):
        load_policy(path, load_game(costing(mine, {"dash": 1})))


def test_the_numbered_game_follows_a_cards_terms_and_nothing_else_of_the_catalogue():
    def digest(card, **effect):
        changed = CAPSTONE.changed(cards={"c": {"effect": "dash"} | card}, effects={"dash": effect})
        return changed.without_exceptions().digest

    assert digest({"cost": 2}, cost=4) == digest({"cost": 2}, cap=1) == digest({}, cost=2)
    assert digest({}, cost=4) != digest({}, cost=2)
    assert digest({}, cap=1) != digest({}, shortfall=None)


def test_plainer_scenarios_begin_with_the_plainest_and_end_with_the_scenario():
    mine = CAPSTONE.changed(cards={"c": {"effect": "dash"}}, comms={"loss": 0.5})
    first, *_, last = plainer(mine)
    assert (first.digest, last.digest) == (CAPSTONE.digest, mine.digest)
