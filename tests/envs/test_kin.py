import pytest

from ssa_wargame.agents.proximity.transfer import plainer
from ssa_wargame.envs import load_scenario
from ssa_wargame.envs.proximity.variants import FORMER_COSTS, known_by

CAPSTONE = load_scenario()


def formerly(scenario, **kept):
    costs = FORMER_COSTS | kept
    return scenario.changed(effects={name: {"cost": cost} for name, cost in costs.items()}).digest


@pytest.mark.parametrize("dash", [None, 1, CAPSTONE.effects["dash"].cost])
def test_a_file_that_extends_capstone_is_known_by_its_digest_under_the_former_costs(dash):
    own = {} if dash is None else {"dash": dash}
    mine = CAPSTONE.changed(turns=4, effects={"dash": {"cost": dash} if own else {"cap": 1}})
    assert known_by(mine, formerly(mine, **own))
    assert not known_by(mine.changed(turns=5), formerly(mine, **own))
    assert not known_by(mine, formerly(mine, **own, mask=7))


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
