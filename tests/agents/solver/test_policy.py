"""Play after an exception."""

import random

import numpy as np
import pytest
from enumeration import attempts, decisions

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.solver import features, resolve
from ssa_wargame.agents.solver.explain import Analyst
from ssa_wargame.agents.solver.locating import nearest
from ssa_wargame.envs import Attempt, Order, load_game, load_scenario

WAIT, HOLD, CLOSE = Order("wait"), Order("hold"), Order("close")


@pytest.fixture(scope="module")
def cfr(skirmish):
    return load_policy("cfr", skirmish)


def test_a_secret_exception_changes_nothing_for_the_opponent(skirmish, cfr, after):
    secret = after(skirmish, 0, Attempt("more_isr", None, 0.5), 1)
    assert cfr.action_probabilities(secret) == cfr.action_probabilities(after(skirmish, 0, WAIT))


def test_an_announcement_that_changes_nothing_is_ignored(skirmish, cfr, after):
    for attempt, roll in (("blue_story", 1), ("protest", 1), ("harden_sensors", 0)):
        told = after(skirmish, 0, Attempt(attempt, None, 0.5, True), roll)
        assert cfr.action_probabilities(told) == cfr.action_probabilities(after(skirmish, 0, WAIT))


def test_a_declared_dash_is_answered(skirmish, cfr, after):
    view = after(skirmish, 1, WAIT, Attempt("dash", 2, 0.5, True), 1).view()
    accuse = view.orders.index(Order("accuse", 2))
    assert cfr.probabilities(view)[accuse] > 0.9 > cfr.nearest(view)[accuse]


def test_a_re_solve_reads_the_view_alone(skirmish, after):
    protest = (Attempt("protest", None, 0.5), 1)
    games = [(0, *protest, HOLD), (2, *protest, Order("shadow", 3))]
    first, second = (
        load_policy("cfr", skirmish).action_probabilities(after(skirmish, *moves))
        for moves in games
    )
    assert first == second


def test_a_re_solve_uses_what_the_exception_revealed(skirmish, cfr, after):
    for target in (1, 2, 3):
        moves = (target - 1, Attempt("learn_target", None, 0.5), 1, HOLD)
        view = after(skirmish, *moves).view()
        chances = cfr.probabilities(view)
        aimed = [
            p for o, p in zip(view.orders, chances, strict=False) if o.target not in (None, target)
        ]
        assert sum(aimed) < 0.05
    assert not np.allclose(chances, cfr.nearest(view), atol=0.05)


def test_a_report_that_no_standard_game_gives_is_survived(skirmish, cfr, after):
    decoy = (Attempt("decoy", 2, 0.5), 1)
    moves = (0, WAIT, Order("shadow", 1), Order("radar"), *decoy, 0b011)
    view = after(skirmish, *moves).view()
    assert view.reports[0].contacts == (1, 2)
    assert cfr.solved(view) is None
    one_contact = [
        cfr.solved(after(skirmish, 0, WAIT, Order("shadow", k), Order("radar"), HOLD, k).view())
        for k in (1, 2)
    ]
    assert any(np.allclose(cfr.probabilities(view), chances) for chances in one_contact)


def test_the_nearest_decision_has_red_in_the_same_place(after):
    game = load_game("capstone")
    policy = load_policy("cfr", game)
    dashed = after(game, 1, WAIT, HOLD, WAIT, Attempt("dash", 2, 0.5), 1, WAIT).view()
    crept = after(game, 1, WAIT, Order("shadow", 2), WAIT, CLOSE, WAIT).view()
    np.testing.assert_allclose(policy.probabilities(dashed), policy.solved(crept))
    assert nearest(policy.solution, dashed, width=1).places == dashed.own.places


@pytest.mark.slow
def test_a_game_in_blues_range_is_not_factored_against_all_of_reds_tree(after, monkeypatch):
    game, needs = load_game("capstone"), []
    monkeypatch.setattr(features, "check_memory", needs.append)
    moves = (0, Attempt("protest", None, 0.5), 1, HOLD, WAIT, HOLD, WAIT, HOLD)
    load_policy("cfr", game).probabilities(after(game, *moves).view())
    assert 0 < max(needs) < 200e6


def test_a_rest_too_large_to_solve_falls_back_to_the_nearest(skirmish, after, monkeypatch):
    monkeypatch.setattr(resolve, "MAX_SEQUENCES", 10)
    policy = load_policy("cfr", skirmish)
    view = after(skirmish, 0, Attempt("harden_sensors", None, 0.5, True), 1).view()
    expected = policy.solved(after(skirmish, 0, WAIT).view())
    np.testing.assert_allclose(policy.probabilities(view), expected)


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.slow) for n in range(4, 24))]
)
def test_any_run_of_exceptions_leaves_a_legal_mix_and_an_explanation(random_game, seed):
    game, draw = random_game(seed), random.Random(seed)
    engine, analyst = game.engine, Analyst(load_policy("cfr", game))
    for number in range(8):
        state, _ = engine.settle(engine.opening(), number)
        while state.mover is not None:
            view = engine.view(state, state.mover)
            chances = analyst.policy.probabilities(view)
            assert chances[analyst.policy.legal_mask(view)].sum() == pytest.approx(1)
            options = analyst.explain(view).options
            assert sum(option.chance for option in options) == pytest.approx(1)
            assert np.isfinite([option.value or 0 for option in options]).all()
            tries = [attempt._replace(open=draw.random() < 0.5) for attempt in attempts(view)]
            move = draw.choice(tries if tries and draw.random() < 0.4 else view.legal_orders)
            state, _ = engine.settle(engine.apply(state, move), number)


def test_after_a_dash_red_plays_as_after_the_card_that_does_the_same(after):
    cards = {"rush": {"effect": "dash", "chance": 0.72}}
    game = load_game(load_scenario("drill").changed(cards=cards))
    solution = load_policy("cfr", game).solution
    view = after(game, 0, WAIT, Attempt("dash", 1, 0.5), 1, WAIT).view()
    assert nearest(solution, view).places == view.own.places


def test_after_its_own_exception_blue_still_heeds_an_open_card(after):
    game = load_game(
        load_scenario("drill").changed(cards={"rush": {"effect": "dash", "open": True}})
    )
    view = after(game, 0, Attempt("protest", None, 0.5), 1, Order("rush", 2), 1).view()
    assert view.orders[load_policy("cfr", game).nearest(view).argmax()] == Order("accuse", 2)


def test_sharing_beams_between_logs_changes_no_match(skirmish, cfr):
    kept = {}
    for state in decisions(skirmish.engine, 40, 0.3):
        view = skirmish.engine.view(state, state.mover)
        for width in (2, 4):
            assert nearest(cfr.solution, view, width, kept) == nearest(cfr.solution, view, width)
