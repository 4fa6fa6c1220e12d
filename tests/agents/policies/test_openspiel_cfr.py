import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.expected_game_score import policy_value

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.policies.openspiel_cfr import solve
from ssa_wargame.agents.policies.openspiel_tree import check_size, tree_of
from ssa_wargame.envs import Attempt, InputError, load_game
from ssa_wargame.experiments.exploitability import exploitability


def test_cfr_plus_finds_the_value_of_drill(drill):
    policy = load_policy("openspiel-cfr+", drill)
    assert exploitability(drill, policy) < 0.001
    _, red = policy_value(drill.new_initial_state(), [policy, policy])
    assert red == pytest.approx(0.5884, abs=0.001)


def test_cfr_converges_more_slowly(drill):
    assert 0.001 < exploitability(drill, load_policy("openspiel-cfr", drill)) < 0.01


@pytest.mark.parametrize(("name", "limit"), [("es-mccfr", 0.03), ("os-mccfr", 0.12)])
def test_monte_carlo_cfr_converges_and_repeats(drill, name, limit):
    first, second = (load_policy(f"openspiel-{name}", drill) for _ in range(2))
    assert exploitability(drill, first) == exploitability(drill, second) < limit


def test_the_native_tree_gives_the_same_iterates_as_the_python_game(drill):
    solver = pyspiel.CFRPlusSolver(drill)
    for _ in range(3):
        solver.evaluate_and_update_policy()
    direct = solver.tabular_average_policy().policy_table()
    rows = solve(drill, "cfr+", iterations=3).rows
    assert set(rows) == set(direct)
    for name, chances in direct.items():
        actions, expected = zip(*chances, strict=True)
        np.testing.assert_allclose(rows[name][list(actions)], expected, atol=1e-9)


def test_the_size_of_drill(drill):
    def histories(state):
        return 1 + sum(histories(state.child(a)) for a in state.legal_actions())

    tree = tree_of(drill.engine)
    assert len(tree.decisions) == 102
    assert check_size(drill.engine) == histories(tree.native.new_initial_state())


@pytest.mark.parametrize("name", ["openspiel-cfr", "openspiel-cfr+", "openspiel-es-mccfr"])
def test_a_large_scenario_is_refused(name):
    with pytest.raises(InputError, match=r"capstone has over 1,000,000 histories.*such as drill"):
        load_policy(name, load_game("capstone"))


def test_the_largest_scenario_is_refused_too(drill):
    huge = drill.scenario.changed(turns=100, blue={"sentinels": [{}] * 12, "orders_per_turn": 12})
    with pytest.raises(InputError, match="too many for a tree walk"):
        load_policy("openspiel-cfr", load_game(huge))


def test_only_an_exception_that_the_side_saw_takes_it_off_its_table(drill):
    solved, doctrine = solve(drill, "cfr+", iterations=5), load_policy("doctrine", drill)

    def reds_answer(policy, *moves):
        state = drill.engine.opening()
        for move in (0, *moves):
            state = drill.engine.apply(state, move)
        return policy.action_probabilities(drill.wrap(state))

    secret, public = (Attempt("more_isr", None, 0.5), 1), (Attempt("protest", None, 0.5), 1)
    assert reds_answer(solved, *secret) == reds_answer(solved, 0)
    assert reds_answer(solved, *public) == reds_answer(doctrine, *public) != reds_answer(solved, 0)
