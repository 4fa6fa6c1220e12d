"""The most damaging answer, against a search of the whole game."""

import random
from collections import defaultdict

import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.solver.explain import Analyst
from ssa_wargame.envs import Side, load_game


def states_like(engine, policy, view):
    """Every state that the view may be, with its chance from the dice and the opponent."""
    side, found, waiting = view.side, [], [(engine.opening(), 1.0)]
    while waiting:
        state, reach = waiting.pop()
        log = state.logs[side]
        if state.over or log != view.log[: len(log)]:
            continue
        if state.mover is side and log == view.log:
            found.append((state, reach))
        elif state.mover is side:
            legal = engine.legal_actions(state.position)
            waiting += [(engine.apply(state, action), reach) for action in legal]
        else:
            waiting += onward(engine, policy, state, reach)
    return found


def onward(engine, policy, state, reach):
    if state.at_chance:
        moves = engine.chance_outcomes(state.position)
    else:
        moves = enumerate(policy.probabilities(engine.view(state, state.mover)))
    return [(engine.apply(state, move), reach * p) for move, p in moves if p]


def score(engine, policy, side, states, responds):
    """The side's. With `responds`, the opponent picks its best at each of its own decisions."""
    total, decisions, states = 0.0, defaultdict(list), list(states)
    while states:
        state, reach = states.pop()
        if state.over:
            total += reach * state.returns[side]
        elif responds and state.mover is side.opponent:
            decisions[state.logs[state.mover]].append((state, reach))
        else:
            states += onward(engine, policy, state, reach)
    for alike in decisions.values():
        total += min(
            score(engine, policy, side, [(engine.apply(s, action), p) for s, p in alike], True)
            for action in engine.legal_actions(alike[0][0].position)
        )
    return total


@pytest.mark.parametrize("seed", range(4))
def test_an_answer_is_that_of_a_search_of_the_whole_game(seed):
    game, dice = load_game("drill"), random.Random(seed)
    engine, policy = game.engine, load_policy("cfr", game)
    analyst, state, harm = Analyst(policy), engine.opening(), 0.0
    while not state.over:
        if not state.at_chance:
            view, side = engine.view(state, state.mover), state.mover
            states = states_like(engine, policy, view)
            reach = sum(p for _, p in states)
            sunk = sum(p * each.scores[side] for each, p in states) / reach
            for order, answer in analyst.answers(view, view.legal_orders).items():
                after = [(engine.apply(each, order), p / reach) for each, p in states]
                searched = [score(engine, policy, side, after, free) - sunk for free in (0, 1)]
                assert answer[:2] == pytest.approx(searched, abs=1e-4)
                harm = max(harm, answer.unseen - answer.seen)
        following, chances = zip(*onward(engine, policy, state, 1.0), strict=True)
        (state,) = dice.choices(following, chances)
    assert harm > 0.01


@pytest.mark.parametrize("side", Side)
def test_an_order_of_the_equilibrium_is_worth_the_same_unseen(side):
    game = load_game("capstone")
    engine, analyst = game.engine, Analyst(load_policy("cfr", game))
    state, _ = engine.settle(engine.opening(), 0)
    state = engine.apply(state, 1) if side else state
    view = engine.view(state, side)
    played = {o.order: o.value for o in analyst.explain(view).options if o.chance > 0.05}
    for order, answer in analyst.answers(view, played).items():
        assert answer.seen < answer.unseen == pytest.approx(played[order], abs=0.01)
