import numpy as np
import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.solver.explain import Analyst
from ssa_wargame.envs import InputError, Order, Side, load_game
from ssa_wargame.exercise.price import price
from ssa_wargame.experiments.exploitability import evaluate, exploitability
from ssa_wargame.experiments.teaching.curves import solve
from ssa_wargame.experiments.teaching.decisions import (
    final_calls,
    label,
    reached,
    state_after,
    strategy_map,
)
from ssa_wargame.experiments.teaching.leaning import leaning
from ssa_wargame.experiments.teaching.prices import card_prices, surprises

GAME = load_game("drill")
CFR, RANDOM = (load_policy(name, GAME) for name in ("cfr", "random"))


def test_a_line_of_play_is_given_in_words():
    view = state_after(GAME, "target 2", "optical 1", "shadow 2", "contact 1", "radar").view()
    assert label(view) == "turn 2: target 2 | shadow 2 | radar on"
    with pytest.raises(InputError, match=r"cannot be 'radar'\. Next comes one of: wait, opt"):
        state_after(GAME, "target 2", "radar")


def test_every_decision_is_reached_as_often_as_the_rules_say():
    decisions = reached(GAME, RANDOM, RANDOM, least=0)
    chances = {(d.view.side, label(d.view)): d.chance for d in decisions}
    assert len(chances) == len(decisions) == 102
    assert list(chances.values()) == sorted(chances.values(), reverse=True)
    # Blue has three orders, and Red shadows SENTINEL-1 with one of its four.
    contact = chances[Side.BLUE, "turn 2: optical 1, contact 1"]
    assert contact == pytest.approx((0.9 / 4 + 0.05 * 3 / 4) / 3)
    assert sum(d.chance for d in decisions if d.view.turn == 2 and not d.view.side) == (
        pytest.approx(1)
    )


def test_a_strategy_map_holds_each_policys_chances_and_blanks_what_is_illegal():
    decisions = reached(GAME, CFR, CFR)
    blue = [decision for decision in decisions if decision.view.side is Side.BLUE]
    table = strategy_map(GAME, {"cfr": CFR, "random": RANDOM}, blue)
    assert table.index[0] == "turn 1: the start" and len(table) == len(blue)
    assert table["random"].iloc[0].dropna().to_dict() == pytest.approx(
        dict.fromkeys(["wait", "optical 1", "optical 2"], 1 / 3)
    )
    assert table["cfr"].iloc[0, :3].tolist() == CFR.probabilities(blue[0].view)[:3].tolist()
    assert np.allclose(table["cfr"].sum(axis=1), 1)
    with pytest.raises(InputError, match="one side"):
        strategy_map(GAME, {"cfr": CFR}, decisions)


def test_the_final_calls_follow_the_rule_on_paper():
    game = load_game("skirmish")
    cfr = load_policy("cfr", game)
    calls = final_calls(Analyst(cfr), reached(game, cfr, cfr))
    gain = 2 * calls.close - 0.5 * calls.shadowing - 2 * (1 - calls.close - calls.shadowing)
    assert calls.accuse[gain > 0.05].min() > 0.99 and calls.accuse[gain < -0.05].max() < 0.01


@pytest.mark.parametrize("side", Side)
def test_a_habit_costs_nothing_until_it_is_noticed(side):
    game = load_game("skirmish")
    cfr = load_policy("cfr", game)
    before = evaluate(game, cfr)
    moves = ["target 2", "optical 2"][: 1 + side]
    view = state_after(game, *moves).view()
    chances = cfr.probabilities(view)
    first, second = np.argsort(-chances)[:2]
    usual = chances[first] / (chances[first] + chances[second])
    scores = leaning(cfr, view, view.orders[first], view.orders[second], [0, usual, 1])
    value = before.value if side else -before.value
    assert scores.unnoticed.tolist() == pytest.approx([value] * 3, abs=0.005)
    assert scores.exploited[usual] == pytest.approx(before.floor if side else -before.ceiling)
    assert scores.exploited[0] < value - 0.02
    assert evaluate(game, cfr) == before
    with pytest.raises(InputError, match="not one of"):
        leaning(cfr, view, view.orders[first], Order("dance"), [0])


def test_a_curve_ends_at_its_policys_exploitability():
    policy, curve = solve(GAME, "cfr+", 200)
    assert (curve.iteration.iloc[0], curve.iteration.iloc[-1]) == (1, 200)
    assert curve.seconds.is_monotonic_increasing
    assert curve.exploitability.iloc[-1] == exploitability(GAME, policy) < 0.005


def test_the_tables_of_prices():
    state = state_after(GAME, "target 2", "wait")
    table = surprises(CFR, state)
    assert {GAME.scenario.effects[name].side for name in table.index} == {"red"}
    dash = table.loc["dash"]
    assert dash.target == 2 and dash.gain == price(CFR, state.state, "dash", 2).gain(0.42)
    cards = card_prices(GAME.scenario, ["extra_pass", "blue_story"])
    assert cards.low["blue_story"] == 0 < cards.low["extra_pass"] < cards.price["extra_pass"]
