from collections import Counter
from statistics import fmean, stdev

import numpy as np
import pytest
from drone_games import HOSTILE, after, launch, random_decisions, small
from open_spiel.python.algorithms import sequence_form_lp

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.counter_drone import advice, policy
from ssa_wargame.agents.counter_drone.advice import advise
from ssa_wargame.agents.counter_drone.buckets import blues_bucket
from ssa_wargame.agents.counter_drone.restriction import restricted
from ssa_wargame.agents.solver.anytime import run
from ssa_wargame.agents.solver.bucket_strategy import BucketStrategy
from ssa_wargame.agents.solver.cfr import Solver
from ssa_wargame.agents.solver.form import SequenceForm, form_of
from ssa_wargame.envs import InputError, Side, load_game, load_scenario
from ssa_wargame.envs.core import Order
from ssa_wargame.envs.counter_drone.doctrine import ENGAGE, RULE_COUNT, WITHHOLD
from ssa_wargame.experiments.evaluation.scoring import Exact
from ssa_wargame.experiments.sampling import played

SHIPPED = [s + p for s in ("tripwire", "vanguard", "stillwater") for p in ("", "+light", "+heavy")]


def solved(form):
    solver = Solver(form)
    run(solver, 0.001)
    return solver.evaluate()


@pytest.mark.parametrize("name", SHIPPED)
def test_each_scenario_and_preset_ships_its_policy(name):
    assert policy.known_policy(load_game(name)).iterations >= policy.ITERATIONS


def test_an_explanations_weights_are_the_policys_chances_and_choose_its_order():
    game = load_game("vanguard+light")
    known, mixed = policy.known_policy(game), 0
    for engine, state in random_decisions(game.scenario, 3):
        view = engine.view(state, state.mover)
        drawn = [
            advise(game.scenario, known.strategies, view.own, (n + 0.5) / 20) for n in range(20)
        ]
        weights = np.zeros(engine.num_actions)
        for rule in drawn[0].rules:
            weights[view.orders.index(rule.order)] += rule.weight
        assert weights == pytest.approx(known.probabilities(view))
        times = Counter(each.rule for each in drawn)
        assert all(abs(times[r.rule] / 20 - r.weight) <= 0.05 for r in drawn[0].rules)
        assert all((d.rule, d.order) in [(r.rule, r.order) for r in d.rules] for d in drawn)
        mixed += len(times) > 1
    assert mixed > 5


@pytest.mark.parametrize(
    ("cost", "weight", "note"), [(0.1, 0.5, "gains weight"), (2, 0, "would cost about 2.0")]
)
def test_a_preferred_rule_gains_weight_unless_it_is_dear(cost, weight, note):
    engine, state = after("tripwire", launch("attacker"), HOSTILE)
    scenario, scope = engine.scenario, engine.view(state, Side.BLUE).own
    keys, rows = np.array([blues_bucket(scenario.site, scope, [])]), np.eye(RULE_COUNT)
    blue = BucketStrategy.of(keys, rows[[ENGAGE]], cost * rows[[WITHHOLD]])
    given = advise(scenario, [blue], scope, 0.0, ["withhold"])
    assert {rule.rule: rule.weight for rule in given.rules}["withhold"] == weight
    assert note in given.note
    assert cost < advice.TOLERATED or given.order == Order("jam", 1)


def test_with_no_policy_the_script_answers_and_says_so():
    scenario = load_scenario("vanguard+heavy")
    for engine, state in random_decisions(scenario, 2):
        if state.mover is Side.BLUE:
            view = engine.view(state, Side.BLUE)
            given = advise(scenario, policy.scripts(scenario.site), view.own, 0.9)
            assert {given.order: 1.0} == scenario.script(view)
            choice = len({rule.order for rule in given.rules}) > 1
            assert given.source == ("script" if choice else "forced")


def test_a_policy_file_loads_by_its_path_and_only_for_its_own_rules(tmp_path):
    game = load_game("tripwire")
    policy.known_policy(game).save(path := tmp_path / "mine.safetensors")
    assert played(game, [load_policy(str(path), game)] * 2, 1) == played(
        game, [load_policy("doctrine-cfr", game)] * 2, 1
    )
    with pytest.raises(InputError):
        load_policy(str(path), load_game("tripwire+heavy"))


@pytest.mark.slow
def test_the_value_of_a_small_variant_is_that_of_openspiels_linear_program():
    game = load_game(small())
    _, reds, *_ = sequence_form_lp.solve_zero_sum_game(game)
    ours = solved(form_of(game.engine))
    assert ours.floor - 1e-6 <= reds <= ours.ceiling + 1e-6
    assert ours.ceiling - ours.floor < 0.003


@pytest.mark.slow
def test_the_compiled_game_scores_as_the_engine_does():
    from ssa_wargame.agents.counter_drone.responses import reds_scores

    game = load_game("vanguard+light")
    known = policy.known_policy(game)
    scores = [played(game, [known] * 2, seed).returns[Side.RED] for seed in range(1500)]
    compiled = reds_scores(game.scenario, *known.strategies, 50_000).mean()
    assert abs(compiled - fmean(scores)) < 4 * stdev(scores) / len(scores) ** 0.5


@pytest.mark.slow
def test_the_sampler_repeats_itself_and_nears_the_floor_of_a_small_variant():
    game = load_game(small())
    first, second = (policy.solve(game, 600_000, seed=3) for _ in range(2))
    for ours, again in zip(first.strategies, second.strategies, strict=True):
        assert all(map(np.array_equal, ours, again))
    exact = Exact(game)
    floor = solved(SequenceForm(restricted(exact.form.tables, game.scenario))).value
    assert floor - 0.002 <= exact.evaluate(first, first).ceiling < floor + 0.05


@pytest.mark.slow
def test_tripwires_equilibrium_is_mixed_and_uses_every_kind_of_order():
    game = load_game("tripwire")
    equilibrium, kinds, firsts = load_policy("cfr", game), Counter(), set()
    for seed in range(400):
        orders = [m for m in played(game, [equilibrium] * 2, seed).history if isinstance(m, Order)]
        kinds.update({order.kind for order in orders})
        firsts.add(orders[0])
    assert {kind for kind, games in kinds.items() if games >= 20} == {
        order.kind for side in Side for order in game.scenario.orders(side)
    }
    assert len(firsts) >= 3
