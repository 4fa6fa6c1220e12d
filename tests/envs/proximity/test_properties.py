"""Properties of random games, exceptions included, in random scenarios.

`Referee` follows the rule book with none of the engine's code. What it has told a side defines
which states that side cannot tell apart.
"""

import random
from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_scenarios import CAPSTONE, scenarios

from ssa_wargame.envs import Attempt, Order, Side, load_game, load_scenario, ssa_proximity_v0
from ssa_wargame.envs.proximity.picture import draw_board

seeded = settings(max_examples=30, derandomize=True, database=None, deadline=None)


class Referee:
    """Replays a history that ends at a decision or at the end of the game."""

    def __init__(self, scenario, history):
        self.scenario, self.moves = scenario, list(history)
        self.target = self.moves.pop(0) + 1
        self.told = ([], [self.target])
        self.budgets = [scenario.blue.isr, scenario.red.fuel]
        self.places = [(0, None)] * len(scenario.red.vehicles)  # 0 lurking, 1 shadowing, 2 close
        self.score = 0
        self.clock = self.play()

    def knowledge(self, side):
        turn, mover, slot = self.clock
        return turn, mover is None, slot if mover is side else None, tuple(self.told[side])

    def nearest(self, k):
        return max([step for step, at in self.places if at == k], default=0)

    def play(self):
        """The turn, mover and slot at which the history stops."""
        rules = self.scenario
        for turn in range(1, rules.turns + 2):
            self.looks, self.evading, self.radar = 0, [], False
            for slot in range(rules.blue.orders_per_turn):
                if not self.moves:
                    return turn, Side.BLUE, slot
                if self.move(Side.BLUE, turn, slot) == "accuse" or turn > rules.turns:
                    return turn, None, None
            thrown = tuple(at in self.evading for _, at in self.places)
            self.places = [(0, None) if t else p for t, p in zip(thrown, self.places, strict=True)]
            self.told[Side.RED].append((self.radar, thrown))
            for slot in range(len(self.places)):
                if not self.moves:
                    return turn, Side.RED, slot
                self.move(Side.RED, turn, slot)
            for k in rules.sentinels:
                on_target = (0, rules.score.shadowing_target, rules.score.close_to_target)
                worth = on_target if k == self.target else (0, 0, rules.score.close_to_other)
                self.score += worth[self.nearest(k)]
            lost = 2 ** len(rules.sentinels)  # which Blue is told as it is told of nothing
            self.told[Side.BLUE].extend(self.moves.pop(0) % lost for _ in range(self.looks))
        raise AssertionError("The final call did not end the game.")

    def move(self, side, turn, slot):
        move = self.moves.pop(0)
        if isinstance(move, Attempt):
            return self.exception(side, turn, slot, move, self.moves.pop(0))
        self.told[side].append(move)
        if card := self.scenario.cards.get(move.kind):
            attempt = Attempt(card.effect, move.sentinel, card.chance, card.open)
            return self.exception(side, turn, slot, attempt, self.moves.pop(0), move.kind)
        (kind, k, ecm), rules = move, getattr(self.scenario, side.key)
        rule = getattr(rules, kind, None)
        self.budgets[side] -= getattr(rule, "cost", 0)
        self.score += getattr(rule, "payoff", 0) + (rules.ecm.payoff if ecm else 0)
        self.looks += kind in ("optical", "radar")
        self.radar |= kind == "radar"
        if kind == "evade":
            self.evading.append(k)
        elif kind == "accuse":
            self.score += (rule.elsewhere, rule.shadowing, rule.close)[self.nearest(k)]
        elif kind in ("shadow", "close", "withdraw"):
            step = self.places[slot][0] + (-1 if kind == "withdraw" else 1)
            self.places[slot] = (step, k or self.places[slot][1]) if step else (0, None)
        return kind

    def exception(self, side, turn, slot, attempt, succeeded, card=None):
        effect, other = self.scenario.effects[attempt.effect], 1 - side
        public = attempt.open or effect.open
        for hearer in (side, other) if public else (side,):
            self.told[hearer].append((turn, slot, *attempt[:2], card, public, succeeded))
        self.budgets[side] -= (self.scenario.cards[card] if card else effect).cost
        change = effect.success if succeeded else effect.shortfall
        match change and change.kind:
            case "look":
                self.looks += 1
            case "gain":
                self.budgets[side] += change.amount
            case "drain" if lost := min(change.amount, self.budgets[other]):
                self.budgets[other] -= lost
                self.told[other].append((turn, slot, lost))
            case "learn":
                fact = self.target if change.fact == "target" else self.budgets[other]
                self.told[side].append(fact)
            case "move":
                self.places[slot] = (2 if change.to == "close" else 1, attempt.sentinel)
            case "throw_back":
                self.evading.append(attempt.sentinel)
            case "score":
                self.score += change.payoff


def attempts(view):
    return [
        Attempt(name, k, 0.5)
        for name, effect in view.scenario.effects.items()
        if effect.mover is view.side
        for k in (view.scenario.sentinels if effect.aimed else [None])
    ]


def random_game(engine, seed, side=None, twin=0):
    """The states of one game, apart from its chance nodes.

    Twins with one seed make the same choices for `side`, and most of the same ones otherwise.
    """
    state, states, stray = engine.opening(), [], random.Random(f"{seed} {twin}")
    while not state.over:
        position = state.position
        rng = random.Random(f"{seed} {position.turn} {position.phase} {position.slot}")
        if twin and state.mover is not side and stray.random() < 0.25:
            rng = stray
        if state.at_chance:
            outcomes, weights = zip(*engine.chance_outcomes(position), strict=True)
            move = rng.choices(outcomes, weights)[0]
        else:
            view = engine.view(state, state.mover)
            legal = [attempt for attempt in attempts(view) if not view.refusal(attempt)]
            if legal and rng.random() < 0.4:
                move = rng.choice(legal)._replace(open=rng.random() < 0.15)
            else:
                weights = [0.1 if o.kind == "accuse" else 1 for o in view.legal_orders]
                move = rng.choices(view.legal_orders, weights)[0]
        state = engine.apply(state, move)
        states += [] if state.at_chance else [state]
    return states


def look_alikes(engine, seed, side, twins):
    """Distinct states, grouped by what the referee has told `side`."""
    groups = defaultdict(dict)
    for twin in range(twins):
        for state in random_game(engine, seed, side, twin):
            groups[Referee(engine.scenario, state.history).knowledge(side)][state.history] = state
    return [list(group.values()) for group in groups.values()]


def shown(game, env, state, side):
    """Everything that any interface gives a side in this state, short of the final payoff."""
    env.reset(seed=0)
    env._enter(state)
    view, wrapped = env.view(side.key), game.wrap(state)
    assert env.observe(side.key)["observation"].tolist() == wrapped.information_state_tensor(side)
    return {
        "view": view,
        "string": wrapped.information_state_string(side),
        "tensor": tuple(wrapped.information_state_tensor(side)),
        "present": (wrapped.observation_string(side), wrapped.observation_tensor(side)),
        "legal": wrapped.legal_actions(side),
        "observation": {key: value.tobytes() for key, value in env.observe(side.key).items()},
        "reward": None if state.over else (env.rewards[side.key], wrapped.returns()[side]),
        "done": (env.terminations[side.key], env.truncations[side.key]),
        "info": env.infos[side.key],
        "rendering": env.render(),
        "refusals": [view.refusal(m) for m in (*view.orders, Order("radar", 9), *attempts(view))],
    }


def shown_to_agents(env, state, side):
    """What a Parallel environment, and the AEC one within it, give a side's agents."""
    env.reset(seed=0)
    env._env._enter(state)
    own = [agent for agent in env.possible_agents if agent.startswith(side.key)]
    together = env._observations()
    return [
        {key: value.tobytes() for key, value in seen.items()}
        for agent in own
        for seen in (together[agent], env._env.observe(agent))
    ]


def check_information(scenario, seed, side, twins):
    """Look-alikes are shown the same, and others differ. Returns the groups checked."""
    game = load_game(scenario)
    env = ssa_proximity_v0.hybrid_env(None, scenario, "ansi", side.key)
    groups, firsts = look_alikes(game.engine, seed, side, twins), []
    for first, *others in groups:
        firsts.append(shown(game, env, first, side))
        for other in others:
            assert shown(game, env, other, side) == firsts[-1]
    assert len({seen["string"] for seen in firsts}) == len(groups)
    assert len({seen["tensor"] for seen in firsts}) == len(groups)
    assert all(0 <= min(seen["tensor"]) <= max(seen["tensor"]) <= 1 for seen in firsts)
    return groups


@seeded
@given(scenarios, st.integers(0, 10**6))
def test_budgets_and_returns_are_the_referees_and_within_bounds(scenario, seed):
    game = load_game(scenario)
    for twin in range(6):
        for state in random_game(game.engine, seed + twin):
            referee, position = Referee(scenario, state.history), state.position
            assert [position.blue.isr, position.red.fuel] == referee.budgets
            assert min(*referee.budgets, position.blue.burns) >= 0
            assert list(position.red.places) == referee.places
            assert state.mover is referee.clock[1]
            assert sum(state.returns) == 0
            assert state.returns[1] == pytest.approx(referee.score if state.over else 0, abs=1e-9)
        assert game.min_utility() <= state.returns[1] <= game.max_utility()
        assert sum(not isinstance(move, int) for move in state.history) <= game.max_game_length()


@seeded
@given(scenarios, st.integers(0, 10**6), st.sampled_from(Side))
def test_a_side_is_shown_what_it_was_told_and_nothing_else(scenario, seed, side):
    check_information(scenario, seed, side, twins=5)


@pytest.mark.parametrize("side", Side, ids=lambda side: side.key)
def test_look_alikes_really_differ_in_every_hidden_fact(side, crowd):
    hidden = {
        "score": lambda s: s.score,
        "budget": lambda s: (s.position.red, s.position.blue)[side].budget,
        "tries": lambda s: (s.position.red, s.position.blue)[side].tried,
        "cards": lambda s: (s.position.red, s.position.blue)[side].played,
        "conditions": lambda s: s.position.conditions,
    }
    if side is Side.BLUE:
        hidden |= {"target": lambda s: s.position.red.target, "places": lambda s: s.position.red[1]}
    else:
        hidden |= {"looks": lambda s: s.position.blue.looks, "burns": lambda s: s.position.blue[1]}
    cards = {name: {"effect": name, "cost": 1} for name in ("extra_pass", "decoy")}
    carded = CAPSTONE.changed(turns=3, cards=cards, comms="heavy")
    groups = [
        group
        for scenario in (CAPSTONE, CAPSTONE.changed(turns=3, **crowd), carded)
        for seed in range(5)
        for group in check_information(scenario, seed, side, twins=10)
    ]
    for name, fact in hidden.items():
        assert sum(len(set(map(fact, group))) > 1 for group in groups) >= 3, name


@pytest.mark.parametrize("side", Side, ids=lambda side: side.key)
def test_a_sides_picture_is_the_same_for_look_alikes_and_the_umpires_is_not(side):
    engine, umpire_saw_more = load_game().engine, False
    for first, *others in look_alikes(engine, seed=2, side=side, twins=6):
        for other in others[:1]:
            own = [draw_board(engine.view(s, side)) for s in (first, other)]
            whole = [draw_board(*(engine.view(s, each) for each in Side)) for s in (first, other)]
            assert np.array_equal(*own)
            umpire_saw_more |= not np.array_equal(*whole)
    assert umpire_saw_more


@pytest.mark.parametrize("side", Side, ids=lambda side: side.key)
def test_the_campaign_shows_a_side_what_it_was_told_in_either_control(side):
    scenario = load_scenario("campaign")
    envs = [ssa_proximity_v0.parallel_env(scenario, control=c) for c in ("side", "asset")]
    groups = [g for seed in range(2) for g in check_information(scenario, seed, side, twins=4)]
    assert sum(len(group) > 1 for group in groups) >= 10
    for first, *others in groups:
        for env, other in product(envs, others):
            assert shown_to_agents(env, other, side) == shown_to_agents(env, first, side)


@settings(seeded, max_examples=15)
@given(scenarios, st.integers(0, 10**6), st.sampled_from(Side))
def test_an_asset_is_shown_nothing_that_its_side_was_not_told(scenario, seed, side):
    env = ssa_proximity_v0.parallel_env(scenario, control="asset")
    for first, *others in look_alikes(env.engine, seed, side, twins=3):
        seen = shown_to_agents(env, first, side)
        assert all(each in env.observation_space(a) for a, each in env._observations().items())
        assert all(shown_to_agents(env, other, side) == seen for other in others)


def test_rounding_cannot_carry_a_return_past_the_declared_bound(play):
    free = {"payoff": 0}
    accuse = {"close": 0, "shadowing": 0, "elsewhere": 2 / 3}
    blue = {"optical": free, "radar": free, "evade": free, "accuse": accuse}
    score = dict.fromkeys(CAPSTONE.score.model_dump(), 0)
    game = play("wait, hold, accuse 1", blue=blue, red={"ecm": free}, score=score, effects={})
    assert game.state.returns[1] == load_game(game.engine.scenario).max_utility()
