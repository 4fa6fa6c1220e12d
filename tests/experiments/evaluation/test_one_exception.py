from collections import defaultdict
from functools import cache
from zlib import crc32

import numpy as np
import pytest
from enumeration import attempts, example_game
from open_spiel.python.policy import Policy

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.network import Layer, NetworkPolicy
from ssa_wargame.agents.policies.own_policy import OwnPolicy
from ssa_wargame.agents.policies.policy import ViewPolicy
from ssa_wargame.agents.talker import Talker
from ssa_wargame.envs import Attempt, InputError, Side, load_game, load_scenario
from ssa_wargame.envs.tensors import layout_of
from ssa_wargame.exercise.card_price import price_card
from ssa_wargame.exercise.turn.dry_run import best_chances
from ssa_wargame.experiments.evaluation.one_exception import against_each, limit, one_exception
from ssa_wargame.experiments.exploitability import exploitability

FEW = {"extra_pass": 0.72, "drain_fuel": 0.58, "protest": 0.72, "decoy": 0.83, "drain_isr": 0.42}


def enumerated(game, policy, side, chances, declaring=(False, True)):
    """The best response's score, from every history through the engine."""
    engine = game.engine
    answer = cache(lambda state: policy.action_probabilities(game.wrap(state)))
    like = {}

    def value(weighted):
        total, decisions = 0.0, defaultdict(list)
        while weighted:
            state, p = weighted.pop()
            if state.over:
                total += p * state.returns[side]
            elif state.mover is side:
                decisions[state.logs[side]].append((state, p))
            else:
                moves = engine.chance_outcomes(state.position)
                if state.mover is not None:
                    moves = answer(like.setdefault(state.logs[state.mover], state)).items()
                weighted += [(engine.apply(state, move), p * q) for move, q in moves if q]
        for states in decisions.values():
            view = engine.view(first := states[0][0], side)
            moves = view.legal_orders
            if not any(isinstance(move, Attempt) for move in first.history):
                moves += [
                    each._replace(chance=chances[each.effect], open=open)
                    for each in attempts(view)
                    for open in declaring
                    if each.effect in chances
                ]
            total += max(value([(engine.apply(s, move), p) for s, p in states]) for move in moves)
        return total

    return value([(engine.opening(), 1.0)])


class Whimsical(ViewPolicy):
    """Any change to its log changes its play, and it never gives some of its orders."""

    def probabilities(self, view):
        dice = np.random.default_rng(crc32(str([*map(str, view.log)]).encode()))
        weights = dice.random(self.game.engine.num_actions) ** 3 * self.legal_mask(view)
        weights *= weights > weights.max() / 10
        return weights / weights.sum()


class Wrapped(Policy):
    def __init__(self, game):
        self.action_probabilities = Whimsical(game).action_probabilities


def network(game):
    dice = np.random.default_rng(0)
    shapes = [(16, game.information_state_tensor_size()), (game.num_distinct_actions(), 16)]
    layers = [Layer(dice.normal(size=s).astype("f"), np.ones(s[0], "f")) for s in shapes]
    return NetworkPolicy(game, dict.fromkeys(Side, layers))


def function(game):
    net = network(game)
    return OwnPolicy(game, lambda x, mask: net.tensor_probabilities(0, x[None], mask[None])[0], "f")


def recurrent(game):
    class Summing:
        def initial_state(self):
            return 0

        def __call__(self, x, mask, state):
            return net.tensor_probabilities(0, (x + state)[None], mask[None])[0], x + state

    net = network(game)
    return OwnPolicy(game, Summing(), "recurrent")


def talker(game):
    """Its last layer has further outputs, which no order stands for."""
    first, last = network(game).layers[Side.RED]
    longer = Layer(*(np.concatenate([part, 3 * part[:1]]) for part in last))
    return Talker(game, dict.fromkeys(Side, (first, longer)), {"mask": 0.7, "protest": 0.7})


MAKERS = [Whimsical, Wrapped, network, talker, function, recurrent]


def agrees(game, policy, chances):
    found = one_exception(game, policy, chances)
    for side in Side:
        exact = enumerated(game, policy, side, chances)
        assert found[side].with_one == pytest.approx(exact, abs=1e-5)
    return found


@pytest.mark.parametrize("make", MAKERS)
def test_each_kind_of_policy_concedes_what_enumeration_finds(make):
    game = load_game("drill")
    found = agrees(game, policy := make(game), FEW)
    assert found.with_one > found.without == pytest.approx(exploitability(game, policy))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["doctrine", "cfr-nearest", "cfr", "network"])
def test_the_whole_catalogue_gives_what_enumeration_finds(name):
    game = load_game("drill")
    policy = network(game) if name == "network" else load_policy(name, game)
    agrees(game, policy, best_chances(game.scenario))


@pytest.mark.slow
def test_so_do_the_figures_for_one_effect_and_for_secrets():
    game = load_game("drill")
    found = one_exception(game, policy := Whimsical(game), chances := best_chances(game.scenario))
    assert any(seat.if_secret < seat.with_one - 0.001 for seat in found)
    for side in Side:
        secret = enumerated(game, policy, side, chances, [False])
        assert found[side].if_secret == pytest.approx(secret)
        assert found[side].with_one == pytest.approx(enumerated(game, policy, side, chances))
        for name, figure in found[side].by_effect.items():
            assert figure == pytest.approx(enumerated(game, policy, side, {name: chances[name]}))


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {"turns": 3, "blue": {"sentinels": [{"blind_turns": [2]}]}},
        {"blue": {"orders_per_turn": 2, "sentinels": [{"blind_turns": []}]}},
        {"red": {"vehicles": ["A", "B"]}, "blue": {"sentinels": [{"blind_turns": []}]}},
        {"cards": {"rush": {"effect": "dash", "open": True}}, "comms": {"loss": 0.3}},
    ],
)
def test_so_do_other_shapes_of_scenario(changes):
    game = load_game(load_scenario("drill").changed(**changes))
    agrees(game, Whimsical(game), FEW)


@pytest.mark.slow
def test_so_does_a_users_own_game():
    scenario = example_game().scenario
    free = {name: {"cost": 0} for name in scenario.effects}
    game = load_game(scenario.changed(turns=3, effects=free))
    found = agrees(game, Whimsical(game), dict.fromkeys(scenario.effects, 0.97))
    assert found.with_one > found.without


def test_with_no_effect_on_offer_it_is_the_exploitability():
    game = load_game("drill")
    policies = [load_policy(name, game) for name in ("doctrine", "random")]
    for policy, found in zip(policies, against_each(game, policies, {}), strict=True):
        assert found.with_one == pytest.approx(exploitability(game, policy))


def test_a_function_is_taken_as_it_is_and_must_answer_soundly_after_an_exception():
    game = load_game("drill")
    even = one_exception(game, lambda x, mask: mask / mask.sum(), FEW)
    assert even.with_one == pytest.approx(one_exception(game, "random", FEW).with_one)
    told = layout_of(game.engine).parts(np.arange(game.information_state_tensor_size()))
    with pytest.raises(InputError, match="In a game with an exception"):
        one_exception(game, lambda x, mask: mask / mask.sum() + x[told["exceptions"]].sum(), FEW)


@pytest.mark.parametrize(("chances", "why"), [({"warp": 1}, "no effect"), ({"dash": 2}, "between")])
def test_chances_are_checked(chances, why):
    game = load_game("drill")
    with pytest.raises(InputError, match=why):
        one_exception(game, load_policy("random", game), chances)


def test_the_limit_with_one_effect_is_its_price_as_a_card():
    game = load_game("drill")
    card = price_card("drill", "dash", chance=0.72, break_even=False)
    with_it, without = (np.mean(limit(game, Side.RED, names)) for names in (["dash"], []))
    assert with_it - without == pytest.approx(card.price, abs=0.004)
    assert card.price > 0.05


@pytest.mark.slow
def test_no_policy_concedes_less_than_the_limit():
    game = load_game("drill")
    found = one_exception(game, load_policy("cfr", game))
    for side in Side:
        low, high = limit(game, side)
        assert found[side].without - 0.003 < low <= found[side].with_one
        assert high - low <= 0.002


def test_declaring_gains_nothing_on_the_solver_and_solving_again_concedes_no_more():
    game = load_game("drill")
    chances = {"blue_story": 0.92, "extra_burn": 0.42, "harden_sensors": 0.83, "mask": 0.72}
    policies = [load_policy(name, game) for name in ("cfr", "cfr-nearest")]
    for again, nearest in zip(*against_each(game, policies, chances), strict=True):
        assert again.by_effect == pytest.approx(nearest.by_effect, abs=0.005)
