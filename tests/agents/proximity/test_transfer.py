import random
from dataclasses import replace

import numpy as np
import pytest

from ssa_wargame.agents import carry_policy, load_policy
from ssa_wargame.agents.policies.loading import spec_beside
from ssa_wargame.agents.policies.lookup import LookupPolicy
from ssa_wargame.agents.proximity.shipped import force_file
from ssa_wargame.agents.solver.stored_solutions import SHIPPED
from ssa_wargame.envs import Attempt, InputError, Order, load_game, load_scenario
from ssa_wargame.envs.interfaces.openspiel import information_state
from ssa_wargame.experiments.exploitability import exploitability

CARDS = {
    "funds": {"effect": "more_isr", "chance": 0.5},
    "spy": {"effect": "learn_target", "cost": 1},
    "rush": {"effect": "dash", "cost": 3, "chance": 0.5, "open": True},
    "hack": {"effect": "drain_isr", "cost": 1, "chance": 0.5},
}
DRILL = load_game("drill")
CARDED = load_game(DRILL.scenario.changed(cards=CARDS, comms="heavy"))
DRILL_FILE = next(SHIPPED.glob("drill-*"))


def decisions(game, games):
    """The states at each decision of random games in which cards are favoured."""
    dice, engine = random.Random(0), game.engine
    for _ in range(games):
        state = engine.opening()
        while not state.over:
            if state.at_chance:
                move = dice.choice(engine.chance_outcomes(state.position))[0]
            else:
                yield state
                legal = engine.view(state, state.mover).legal_orders
                move = dice.choice([order for order in legal if order.kind != "accuse"])
            state = engine.apply(state, move)


def after(game, *moves):
    state = game.engine.opening()
    for move in moves:
        state = game.engine.apply(state, move)
    return game.engine.view(state, state.mover)


@pytest.mark.parametrize("spec", ["cfr", "cfr-nearest", DRILL_FILE], ids=["cfr", "nearest", "file"])
def test_a_carried_solution_plays_as_before_and_never_a_card(spec):
    plain, carried = load_policy(spec, DRILL), load_policy(spec, CARDED, carry=True)
    for state in decisions(DRILL, 10):
        view = DRILL.engine.view(state, state.mover)
        chances = carried.probabilities(replace(view, scenario=CARDED.scenario))
        assert chances[:12] == pytest.approx(plain.probabilities(view))
    for state in decisions(CARDED, 8):
        view = CARDED.engine.view(state, state.mover)
        chances = carried.probabilities(view)
        given = [order for order, p in zip(view.orders, chances, strict=False) if p]
        assert chances.sum() == pytest.approx(1)
        assert not any(order.is_card or view.refusal(order) for order in given)


def test_a_carried_network_reads_a_card_as_the_exception_that_it_learned():
    plain = load_game("capstone")
    game = load_game(plain.scenario.changed(cards=CARDS, comms="light"))
    trained, carried = load_policy("mmd", plain), load_policy("mmd+carry", game)
    costs = {card["effect"]: {"cost": game.scenario.card(n).cost} for n, card in CARDS.items()}
    twin = load_game(plain.scenario.changed(effects=costs)).engine
    with_cards = 0
    for state in decisions(game, 15):
        as_exceptions = twin.opening()
        for move in state.history:
            if isinstance(move, Order) and move.is_card:
                card = CARDS[move.kind]
                move = Attempt(card["effect"], move.sentinel, 0.5, card.get("open", False))
            elif as_exceptions.at_chance:
                move %= 8  # a lost report is an empty one
            as_exceptions = twin.apply(as_exceptions, move)
        chances = carried.probabilities(game.engine.view(state, state.mover))
        expected = trained.probabilities(twin.view(as_exceptions, state.mover))
        assert chances[:12] == pytest.approx(expected, abs=1e-4)
        assert not chances[len(twin.orders[state.mover]) :].any()
        with_cards += bool(state.position.own(state.mover).played)
    assert with_cards > 50


def test_a_table_ignores_an_open_card_unless_it_shows_red_close():
    row = np.eye(12)[4]  # radar
    table = LookupPolicy(DRILL, {information_state(after(DRILL, 0, 0, 0)): row})
    carried = carry_policy(table, CARDED)
    fell_short, close = (after(CARDED, 0, 0, Order("rush", 2), roll) for roll in (0, 1))
    assert fell_short.orders[carried.probabilities(fell_short).argmax()] == Order("radar")
    assert carried.probabilities(close)[close.orders.index(Order("accuse", 2))] == 1


def test_a_drained_side_gives_no_order_that_it_cannot_pay_for():
    poor = DRILL.scenario.changed(blue={"isr": 3})
    game = load_game(poor.changed(cards=CARDS))
    table = LookupPolicy(load_game(poor), {information_state(after(DRILL, 0, 0, 0)): np.eye(12)[4]})
    view = after(game, 0, 0, Order("hack"), 1)
    assert (view.budget, carry_policy(table, game).probabilities(view)[0]) == (0, 1)


def test_a_solution_with_cards_is_carried_to_more_cards_and_keeps_its_own():
    fewer = load_game(DRILL.scenario.changed(cards={"rush": {"effect": "dash", "chance": 0.9}}))
    more = load_game(fewer.scenario.changed(cards={"spy": CARDS["spy"], "hack": CARDS["hack"]}))
    solved = load_policy("cfr", fewer)
    chances = carry_policy(solved, more).probabilities(after(more, 0, 0))
    assert chances[:15] == pytest.approx(solved.probabilities(after(fewer, 0, 0)))
    assert chances[12:15].sum() > 0 == chances[15]


def test_the_old_equilibrium_is_exploitable_in_the_new_game():
    heavy = load_game("drill+heavy")
    assert exploitability(heavy, load_policy("cfr", heavy)) < 0.001
    assert exploitability(heavy, load_policy("cfr+carry", heavy)) > 0.01


def test_without_the_request_the_refusal_names_the_option():
    with pytest.raises(InputError, match="--carry"):
        load_policy(DRILL_FILE, CARDED)
    with pytest.raises(InputError, match="--carry"):
        load_policy("mmd", load_game("capstone+light"))


def test_nothing_is_carried_to_other_rules():
    other = load_game(load_scenario("drill+heavy").changed(red={"fuel": 2}))
    for spec in (DRILL_FILE, force_file("mmd"), "mmd"):
        with pytest.raises(InputError, match=r"(rules|those of drill\+heavy) differ") as refusal:
            load_policy(spec, other, carry=True)
        assert "--carry" not in str(refusal.value)
    with pytest.raises(InputError, match="cannot be carried"):
        carry_policy(load_policy("cfr", DRILL), other)
    assert load_policy("doctrine", other, carry=True).game is other


def test_a_path_in_a_config_keeps_its_request(tmp_path):
    assert spec_beside("a.safetensors+carry", tmp_path) == f"{tmp_path / 'a.safetensors'}+carry"
