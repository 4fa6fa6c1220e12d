from ssa_wargame.envs import load_scenario
from ssa_wargame.experiments.apparatus import apparatus_of
from ssa_wargame.experiments.evaluation.default_costs import default_costs


def test_a_shorter_game_keeps_its_share_of_each_budget():
    short = apparatus_of(load_scenario()).shortened(4)
    assert (short.turns, short.blue.isr, short.red.fuel) == (4, 6, 5)
    assert apparatus_of(load_scenario("drill")).shortened(4) == load_scenario("drill")


def test_a_cost_is_the_least_that_is_fair_and_only_the_worthless_is_free():
    drill = load_scenario("drill").changed(red={"fuel": 3})
    dropped = dict.fromkeys(set(drill.effects) - {"extra_pass", "dash", "red_story"})
    look, dash, story = default_costs(drill.changed(effects=dropped))
    assert (look.cost, story.cost) == (1, 0)
    assert 0 < look.price <= 0.1 < dash.price_if_free
    assert dash.cost > 1 and dash.price <= 0.1
