import random
from collections import defaultdict
from dataclasses import replace

import pytest
from enumeration import attempts, decisions, example_game, exceptions_made, histories, uniform

from ssa_wargame.agents.policies.tactics import tactics_of
from ssa_wargame.agents.solver.explain import Analyst
from ssa_wargame.agents.solver.stored_solutions import known_policy, solved_policy
from ssa_wargame.envs import Attempt, InputError, Order, Side, load_game, load_scenario
from ssa_wargame.exercise import Exercise
from ssa_wargame.exercise import price as gate
from ssa_wargame.exercise.price import price, price_lines
from ssa_wargame.exercise.pricing.fixed_opponent import BEAM, NEGLIGIBLE

ROUNDING = 1e-5  # the figures are in single precision


@pytest.fixture(scope="module")
def policy():
    return known_policy(load_game("skirmish"))


def after(policy, *moves):
    state = policy.game.engine.opening()
    for move in moves:
        state = policy.game.engine.apply(state, move)
    return state


class PlayedOut:
    """The gain by its definition: every history through the engine, with no beam and no merging."""

    def __init__(self, policy, side):
        self.policy, self.engine, self.side, self.mixes = policy, policy.game.engine, side, {}
        self.is_news = tactics_of(self.engine.scenario).is_news

    def opponent(self, view, tremble=0.0):
        """The equilibrium, without its rarest orders, and blind to the side's exceptions."""
        view = replace(view, log=tuple(e for e in view.log if self.is_news(e, self.side)))
        if (key := (view.own, view.log)) not in self.mixes:
            self.mixes[key] = self.policy.nearest(view, BEAM)
        legal = self.policy.legal_mask(view)
        chances = legal * (self.mixes[key] * (self.mixes[key] > NEGLIGIBLE) + tremble)
        if not chances.any():
            return {legal.argmax(): 1.0}
        return {action: p for action, p in enumerate(chances / chances.sum()) if p}

    def belief(self, state):
        made = exceptions_made(self.engine, state)

        def choose(view):
            attempt = made.get((view.turn, view.side, view.slot))
            if attempt and not view.refusal(attempt):
                return {attempt: 1.0}
            return uniform(view) if view.side is self.side else self.opponent(view, gate.TREMBLE)

        return list(histories(self.engine, choose, state).items())

    def worth(self, weighted, move):
        score, known = 0.0, defaultdict(list)
        stack = [(self.engine.apply(state, move), p) for state, p in weighted]
        while stack:
            state, p = stack.pop()
            if state.over:
                score += p * state.returns[self.side]
            elif state.mover is self.side:
                known[state.logs[self.side]].append((state, p))
            else:
                moves = self.engine.chance_outcomes(state.position)
                if state.mover is not None:
                    moves = self.opponent(self.engine.view(state, state.mover)).items()
                stack += [(self.engine.apply(state, m), p * q) for m, q in moves]
        return score + sum(map(self.best, known.values()))

    def best(self, weighted):
        legal = self.engine.legal_actions(weighted[0][0].position)
        return max(self.worth(weighted, action) for action in legal)


def errors(policy, states, each=1):
    """For some of the exceptions at each decision, the greater error of the two figures."""
    engine, dice, found = policy.game.engine, random.Random(0), []
    games = {side: PlayedOut(policy, side) for side in Side}
    for state in states:
        if tries := attempts(engine.view(state, state.mover)):
            game = games[state.mover]
            best = game.best(belief := game.belief(state))
            for name, target, *_ in dice.sample(tries, min(each, len(tries))):
                gains = (game.worth(belief, Attempt(name, target, p)) - best for p in (1, 0))
                figures = price(policy, state, name, target)[:2]
                found.append(max(abs(a - b) for a, b in zip(figures, gains, strict=True)))
    return found


@pytest.fixture
def no_beam(monkeypatch):
    monkeypatch.setattr(gate, "BELIEF", 10**6)


@pytest.mark.parametrize("exceptions", [0, 0.4])
def test_the_gain_is_exact_in_the_example_game(exceptions):
    game = example_game()
    found = errors(solved_policy(game), decisions(game.engine, 12, exceptions))
    assert len(found) >= 30
    assert max(found) < ROUNDING


@pytest.mark.parametrize("exceptions", [0, 0.4])
def test_the_gain_is_exact_on_the_last_turn(policy, exceptions, no_beam):
    states = (s for s in decisions(policy.game.engine, 16, exceptions) if s.turn == 3)
    found = errors(policy, states, each=3)
    assert len(found) >= 20
    assert max(found) < ROUNDING


@pytest.mark.slow
def test_the_gain_is_exact_on_earlier_turns(policy, no_beam):
    states = (s for s in decisions(policy.game.engine, 4, 0.3) if s.turn < 3)
    found = errors(policy, states, each=3)
    assert len(found) >= 35
    assert max(found) < ROUNDING


@pytest.mark.slow
def test_the_gain_is_exact_among_cards_and_lost_reports(no_beam):
    cards = {"rush": {"effect": "dash", "chance": 0.72}, "hack": {"effect": "drain_isr"}}
    game = load_game(load_scenario("drill+heavy").changed(cards=cards, blue={"isr": 4}))
    found = errors(solved_policy(game), decisions(game.engine, 8, 0.3), each=2)
    assert len(found) >= 20
    assert max(found) < ROUNDING


@pytest.mark.slow
def test_the_beam_moves_a_gain_by_little(monkeypatch):
    """On capstone, where it leaves out most of what may be hidden."""
    policy = known_policy(game := load_game("capstone"))
    late = [s for s in decisions(game.engine, 12, 0.15) if s.turn == 5]
    stories = [(s, f"{s.mover.key}_story") for s in late]
    stories = [
        (state, name)
        for state, name in stories
        if not game.engine.view(state, state.mover).refusal(Attempt(name, None, 1))
    ]
    narrow = [price(policy, state, name).success for state, name in stories]
    monkeypatch.setattr(gate, "BELIEF", 10**6)
    exact = [price(policy, state, name).success for state, name in stories]
    assert narrow != exact
    assert narrow == pytest.approx(exact, abs=1e-4)


def test_a_story_costs_what_waiting_does(policy):
    state = after(policy, 0, Order("optical", 1), Order("shadow", 1), 1)
    waiting = Analyst(policy).explain(policy.game.engine.view(state, Side.BLUE)).cost(Order("wait"))
    found = price(policy, state, "blue_story", None)
    assert waiting > 0.05
    assert found.success == found.shortfall == pytest.approx(-waiting, abs=0.005)


def test_the_price_does_not_depend_on_what_the_mover_cannot_see(policy):
    states = [after(policy, k, Order("wait"), order) for k, order in [(0, 0), (2, 3)]]
    first, second = (price(policy, state, "learn_target", None) for state in states)
    assert first == second
    assert first.success > first.shortfall


def test_the_opponents_earlier_exception_is_taken_into_account(policy):
    dashed = after(policy, 0, Order("wait"), Attempt("dash", 1, 0.42), 1)
    calm = after(policy, 0, Order("wait"), Order("hold"))
    assert price(policy, dashed, "blue_story", None).success < -1  # Blue had better accuse
    assert price(policy, calm, "blue_story", None).success > -0.5


def test_a_ruling_that_would_break_the_game_is_warned_of(policy):
    found = price(policy, after(policy, 0, Order("wait")), "dash", 1)
    assert "would break the game" in found.lines(Side.RED, 0.97)[-1]
    assert len(found.lines(Side.RED, 0.08)) == 1


def test_there_is_no_price_for_an_illegal_exception_or_an_unsolved_scenario(policy, tmp_path):
    with pytest.raises(InputError, match="needs a SENTINEL"):
        price(policy, after(policy, 0, Order("wait")), "dash", None)
    unsolved = load_scenario("drill").changed(red={"fuel": 2})
    with Exercise.start(tmp_path / "g.jsonl", unsolved, dict.fromkeys(Side, "human")) as game:
        assert "not solved" in price_lines(game.history, Attempt("protest", None, 0.42))[0]
