import random
from collections import defaultdict
from statistics import median

import pytest

from ssa_wargame.agents.solver.explain import Analyst
from ssa_wargame.agents.solver.library import known_policy, solved_policy
from ssa_wargame.envs import Attempt, InputError, Order, Side, load_game, load_scenario
from ssa_wargame.exercise import Exercise
from ssa_wargame.exercise.price import price, price_lines


@pytest.fixture(scope="module")
def policy():
    return known_policy(load_game("skirmish"))


def after(policy, *moves):
    state = policy.game.engine.opening()
    for move in moves:
        state = policy.game.engine.apply(state, move)
    return state


class PlayedOut:
    """Every history through the engine, with no shortcut that the price takes.

    The opponent is the solved policy as it sees the game, exceptions and all.
    """

    def __init__(self, policy, side):
        self.policy, self.engine, self.side, self.mixes = policy, policy.game.engine, side, {}

    def branches(self, state):
        if state.at_chance:
            return self.engine.chance_outcomes(state.position)
        if (key := state.logs[state.mover]) not in self.mixes:
            chances = self.policy.nearest(self.engine.view(state, state.mover))
            self.mixes[key] = [(action, p) for action, p in enumerate(chances) if p > 1e-6]
        return self.mixes[key]

    def onward(self, weighted):
        """The score of the games that end, and the others by what the side then knows."""
        score, known, stack = 0.0, defaultdict(list), list(weighted)
        while stack:
            state, p = stack.pop()
            if state.over:
                score += p * state.returns[self.side]
            elif state.mover is self.side:
                known[state.logs[self.side]].append((state, p))
            else:
                stack += [(self.engine.apply(state, m), p * q) for m, q in self.branches(state)]
        return score, known

    def worth(self, weighted, move):
        score, known = self.onward((self.engine.apply(s, move), p) for s, p in weighted)
        return score + sum(map(self.best, known.values()))

    def best(self, weighted):
        return max(
            self.worth(weighted, a) for a in self.engine.legal_actions(weighted[0][0].position)
        )

    def decision(self, dice, turn):
        """The histories behind one of the side's decisions, drawn as the equilibrium meets them."""
        weighted = [(self.engine.opening(), 1.0)]
        for now in range(1, turn + 1):
            groups = list(self.onward(weighted)[1].values())
            if not groups:
                return None
            (weighted,) = dice.choices(groups, [sum(p for _, p in group) for group in groups])
            if now < turn:
                (move,) = dice.choices(*zip(*self.branches(weighted[0][0]), strict=True))
                weighted = [(self.engine.apply(state, move), p) for state, p in weighted]
        total = sum(p for _, p in weighted)
        return [(state, p / total) for state, p in weighted]


def errors(policy, turns):
    dice, found = random.Random(0), []
    games = {side: PlayedOut(policy, side) for side in Side}
    for name, effect in policy.game.scenario.effects.items():
        for turn in turns:
            game, sentinel = (
                games[effect.mover],
                dice.randint(1, 3) if effect.aimed else None,
            )
            attempt = Attempt(name, sentinel, effect.base_rate / 100)
            weighted = game.decision(dice, turn)
            if weighted and not game.engine.view(weighted[0][0], game.side).refusal(attempt):
                gain = game.worth(weighted, attempt) - game.best(weighted)
                figure = price(policy, weighted[0][0], name, sentinel).gain(attempt.chance)
                found.append(abs(figure - gain))
    return found


def test_the_price_agrees_with_playing_the_ruling_out_on_the_last_turn(policy):
    found = errors(policy, [3])
    assert len(found) >= 8
    assert max(found) < 0.01


@pytest.mark.slow
def test_the_price_agrees_with_playing_the_ruling_out_on_any_turn(policy):
    found = errors(policy, [1, 2, 3])
    print(f"{len(found)} rulings: median error {median(found):.5f}, largest {max(found):.3f}")
    assert len(found) >= 35
    assert median(found) < 0.005
    assert sum(error > 0.05 for error in found) <= len(found) // 10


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


@pytest.mark.slow
def test_the_price_agrees_with_playing_out_among_cards_and_lost_reports():
    cards = {"rush": {"effect": "dash", "chance": 0.72}, "hack": {"effect": "drain_isr"}}
    scenario = load_scenario("drill+heavy").changed(cards=cards, blue={"isr": 4})
    found = errors(solved_policy(load_game(scenario)), [1, 2])
    assert len(found) >= 20
    assert median(found) < 0.005
