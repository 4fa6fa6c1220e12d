"""The beliefs of hints and of solving again, against every history of the example game."""

import pytest
from enumeration import added, decisions, example_game, exceptions_made, histories, uniform

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.solver import explain, resolve
from ssa_wargame.agents.solver.resolve import Moment, likeliest_games
from ssa_wargame.envs import Attempt, Order


@pytest.fixture(scope="module")
def cfr():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ssa_wargame.agents.solver.stored_solutions.keep", lambda *_: None)
        return load_policy("cfr", example_game())


@pytest.mark.parametrize("exceptions", [0, 0.4])
def test_a_hint_believes_what_standard_games_with_its_log_give(cfr, exceptions):
    engine, analyst, checked = cfr.game.engine, explain.Analyst(cfr), 0

    def choose(view):
        if view.side is state.mover:
            return uniform(view)
        chances = (cfr.solved(view) + explain.TREMBLE) * cfr.legal_mask(view)
        return dict(enumerate(chances / chances.sum()))

    for state in decisions(engine, 30, exceptions):
        found = analyst.explain(engine.view(state, state.mover))
        games = histories(engine, choose, state)
        assert found.estimate == (not games)
        assert found.beliefs
        for fact, answers in found.beliefs.items():
            assert sum(answers.values()) == pytest.approx(1)
            secrets = {s: engine.scenario.secrets(s.position, state.mover)[fact] for s in games}
            if games:
                expected = added((secrets[s], p) for s, p in games.items())
                assert answers == pytest.approx(expected, rel=1e-9)
        checked += len(games) > 1
    assert checked > 30


def likeliest(cfr, state, focus=None):
    made = tuple(exceptions_made(cfr.game.engine, state).items())
    moment = Moment(state.mover, state.turn, state.slot, made)
    found = likeliest_games(cfr.game.engine, cfr.nearest, moment, focus)
    return {(position, logs): p for position, logs, p in found}


def ranges(cfr, state):
    """What solving again takes the games up to a decision to be, and what they are."""
    engine = cfr.game.engine
    made = exceptions_made(engine, state)

    def choose(view):
        if attempt := made.get((view.turn, view.side, view.slot)):
            return {} if view.refusal(attempt) else {attempt: 1.0}
        chances = dict(zip(view.orders, cfr.nearest(view), strict=False))
        share = resolve.TREMBLE
        return {o: share * p + (1 - share) * chances[o] for o, p in uniform(view).items()}

    games = histories(engine, choose, state, fitting=False)
    return likeliest(cfr, state), added(((s.position, s.logs), p) for s, p in games.items())


@pytest.mark.parametrize("exceptions", [0, 0.4])
def test_the_ranges_are_exact_while_the_beam_holds_every_game(cfr, exceptions, monkeypatch):
    monkeypatch.setattr(resolve, "GAMES", 10**6)
    for state in decisions(cfr.game.engine, 3, exceptions):
        found, expected = ranges(cfr, state)
        assert found == pytest.approx(expected, rel=1e-9)


def test_the_beam_drops_under_four_percent_of_the_ranges(cfr):
    engine = cfr.game.engine
    last = [state for state in decisions(engine, 6, 0) if state.turn == 3]
    pairs = [ranges(cfr, state) for state in last]
    assert any(len(found) < len(expected) for found, expected in pairs)
    for found, expected in pairs:
        assert sum(abs(found.get(game, 0) - p) for game, p in expected.items()) / 2 < 0.04


def test_games_that_fit_the_focus_outlast_the_beam(cfr, monkeypatch):
    monkeypatch.setattr(resolve, "GAMES", 40)
    rescued = 0
    for state in decisions(cfr.game.engine, 6, 0.3):
        log = state.logs[state.mover]
        plain, focused = (likeliest(cfr, state, focus) for focus in (None, log))
        assert any(logs[state.mover] == log for _, logs in focused)
        rescued += all(logs[state.mover] != log for _, logs in plain)
    assert rescued


def test_an_exception_rules_out_the_games_that_could_not_afford_it(skirmish, after):
    moves = (0, Order("wait"), Order("shadow", 1), Order("wait"), Attempt("mask", None, 0.5), 1)
    found, expected = ranges(load_policy("cfr", skirmish), after(skirmish, *moves).state)
    assert found == pytest.approx(expected, rel=1e-9)


def test_solving_again_spends_the_fuel_that_an_exception_won(cfr):
    engine, state = cfr.game.engine, cfr.game.engine.opening()
    for move in (0, Attempt("more_fuel", None, 0.5), 1, Order("wait"), 0):
        state = engine.apply(state, move)
    assert cfr.probabilities(engine.view(state, state.mover))[0] < 0.01  # of staying in harbour
