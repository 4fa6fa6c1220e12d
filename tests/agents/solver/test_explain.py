from collections import defaultdict

import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.proximity.patterns import pattern
from ssa_wargame.agents.solver.explain import Analyst
from ssa_wargame.envs import Attempt, Order, Side
from ssa_wargame.envs.interfaces.openspiel import information_state
from ssa_wargame.experiments.exploitability import evaluate

WAIT, HOLD, RADAR = Order("wait"), Order("hold"), Order("radar")


@pytest.fixture(scope="module")
def analyst(drill):
    return Analyst(load_policy("cfr", drill))


def decisions(game, policies, side):
    """The side's information sets, each with its states and their chances, by walking the tree."""
    found, stack = defaultdict(list), [(game.engine.opening(), 1.0)]
    while stack:
        state, reach = stack.pop()
        moves = game.engine.chance_outcomes(state.position)
        if state.mover is not None:
            moves = policies[state.mover].action_probabilities(game.wrap(state)).items()
        if state.mover is side:
            found[information_state(game.wrap(state).view())].append((state, reach))
        stack += [(game.engine.apply(state, move), reach * p) for move, p in moves if p]
    return found.values()


@pytest.mark.parametrize("side", Side)
def test_beliefs_and_costs_match_a_walk_of_the_tree(drill, analyst, side):
    player = load_policy("random", drill)
    pair = (player, analyst.policy) if side is Side.BLUE else (analyst.policy, player)
    expected_cost = 0.0
    for states in decisions(drill, pair, side):
        total = sum(reach for _, reach in states)
        explanation = analyst.explain(drill.wrap(states[0][0]).view())
        costs = [explanation.cost(option.order) for option in explanation.options]
        expected_cost += total * sum(costs) / len(costs)
        if total > 1e-3:
            if side is Side.BLUE:
                believed = explanation.beliefs["NOMAD-7 is"].get("lurking", 0)
                true = sum(p for s, p in states if s.position.red.places[0].sentinel is None)
            else:
                believed = explanation.beliefs["Blue's burns"].get("0", 0)
                true = sum(p for s, p in states if not s.position.blue.burns)
            assert believed == pytest.approx(true / total, abs=1e-3)
    # The costs of a player's decisions add up to what it falls short of a best response by.
    figures = evaluate(drill, *pair)
    shortfall = figures.ceiling - figures.value if side else figures.value - figures.floor
    assert expected_cost == pytest.approx(shortfall, abs=1e-4)


def test_a_decision_that_the_equilibrium_never_reaches_is_explained(drill, analyst):
    anyone = load_policy("random", drill)
    for side in Side:
        for states in decisions(drill, (anyone, anyone), side):
            explanation = analyst.explain(drill.wrap(states[0][0]).view())
            assert not explanation.estimate
            assert all(abs(option.value) < 4 for option in explanation.options)
            for answers in explanation.beliefs.values():
                assert sum(answers.values()) == pytest.approx(1)


def test_after_an_exception_it_is_an_estimate(drill, analyst, after):
    view = after(drill, 0, WAIT, Attempt("dash", 1, 0.5), 1, WAIT).view()
    explanation = analyst.explain(view)
    assert explanation.estimate
    assert [option.order for option in explanation.options] == view.legal_orders


def test_the_patterns(skirmish, after):
    def named(order, *moves):
        return pattern(after(skirmish, 0, *moves).view(), order)

    seen = (Order("optical", 1), Order("shadow", 1), 1)
    assert named(Order("optical", 1)) == named(Order("optical", 3), *seen) == "search"
    assert named(Order("optical", 1), *seen) == named(RADAR, *seen) == "confirm"
    assert (named(Order("shadow", 1), WAIT), named(Order("shadow", 2), WAIT)) == ("stalk", "feint")
    assert named(Order("close"), *seen, WAIT) == "dash"
    assert named(Order("withdraw"), *seen, WAIT) == "break contact"
