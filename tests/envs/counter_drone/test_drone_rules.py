from collections import defaultdict
from xml.etree import ElementTree

import pyspiel
import pytest
from drone_games import (
    EMITTING,
    FRIEND_IN_THE_NORTH,
    FRIENDLY,
    HOLD,
    HOSTILE,
    NO_TRAFFIC,
    WITHHOLD,
    after,
    launch,
    random_decisions,
    small,
)
from pettingzoo.test import api_test, parallel_api_test, seed_test

from ssa_wargame.agents.policies.loading import usual_player
from ssa_wargame.envs import InputError, Side, counter_drone_v0, load_game, load_scenario
from ssa_wargame.envs.core import Attempt, Order, load_engine
from ssa_wargame.envs.core.conformance import check_rules
from ssa_wargame.envs.counter_drone import doctrine, words
from ssa_wargame.envs.counter_drone.board import DOWNED, MISSED, STRAYED
from ssa_wargame.envs.counter_drone.game import count_positions
from ssa_wargame.envs.interfaces.openspiel import information_state
from ssa_wargame.envs.tables import engine_tables

ALDER, BIRCH, CEDAR = Order("jam", 1), Order("intercept", 2), Order("intercept", 3)


def blues(state):
    return state.scores[Side.BLUE]


@pytest.mark.parametrize("name", ["tripwire", "vanguard+light", "stillwater+heavy"])
def test_openspiels_suite(name):
    game = pyspiel.load_game("counter_drone", {"scenario": name})
    pyspiel.random_sim_test(
        game, num_sims=3 if name == "tripwire" else 1, serialize=True, verbose=False
    )


def test_pettingzoos_suites_and_the_protocol():
    api_test(counter_drone_v0.env(), num_cycles=60)
    parallel_api_test(counter_drone_v0.parallel_env(), num_cycles=60)
    seed_test(counter_drone_v0.env, num_cycles=30)
    check_rules(load_game("tripwire").engine)


@pytest.mark.parametrize("side", Side, ids=lambda side: side.key)
def test_states_with_one_log_look_the_same_to_a_side_whatever_is_hidden(side):
    scenario, groups = load_scenario("tripwire"), defaultdict(list)
    game = load_game(scenario)
    engine = game.engine
    for _, state in random_decisions(scenario, 150):
        if state.mover is side:
            groups[state.logs[side]].append(state)

    def seen(state):
        view, wrapped = engine.view(state, side), game.wrap(state)
        tensors = wrapped.information_state_tensor(side), wrapped.observation_tensor(side)
        shown = information_state(view), *scenario.status(view), scenario.picture([view])
        return *shown, *map(tuple, tensors), engine.legal_actions(state.position), view.own

    differing = 0
    for states in groups.values():
        by_secrets = {str(scenario.secrets(s.position, side)): s for s in states}
        assert len({seen(state) for state in by_secrets.values()}) == 1
        differing += len(by_secrets) > 1
    assert differing >= 3


def test_blue_cannot_tell_a_launch_from_traffic_while_red_is_still_moving():
    engine, launched = after("vanguard", launch("attacker", "west"))
    _, held = after("vanguard", HOLD)
    one, other = (engine.view(state, Side.BLUE) for state in (launched, held))
    assert (one.own, one.log) == (other.own, other.log)


@pytest.mark.parametrize(
    ("kind", "reading", "score"),
    [("attacker", HOSTILE, 1), ("decoy", HOSTILE, -0.5), ("jammer", EMITTING, 1)],
)
def test_an_outer_intercept_under_amber_pays_for_the_kill_the_breach_and_the_tank(
    kind, reading, score
):
    _, state = after("tripwire", launch(kind), reading, BIRCH, DOWNED)
    assert blues(state) == pytest.approx(score - 0.2 - 0.05)


def test_an_attacker_that_survives_both_rings_strikes():
    moves = launch("attacker"), HOSTILE, ALDER, MISSED, HOLD, NO_TRAFFIC, WITHHOLD
    assert blues(after("tripwire", *moves)[1]) == pytest.approx(-0.025 - 0.3 - 3)


def test_a_miss_may_down_a_friend_in_the_coverage():
    moves = launch("attacker"), HOSTILE, WITHHOLD, HOLD, FRIEND_IN_THE_NORTH, FRIENDLY, BIRCH
    engine, state = after("tripwire", *moves)
    chances = dict(engine.chance_outcomes(state.position))
    assert chances == pytest.approx({DOWNED: 0.9, STRAYED: 0.025, MISSED: 0.075})
    assert blues(engine.apply(state, STRAYED)) == pytest.approx(-0.05 - 0.3 - 5 - 3)


@pytest.mark.parametrize(
    ("kind", "order", "chance"),
    [
        ("attacker", BIRCH, 0.9 * 0.7),
        ("jammer", BIRCH, 0.9 * 0.4),
        ("jammer", CEDAR, 0.75),
        ("jammer", ALDER, 0),
    ],
)
def test_loss_and_jamming_spare_an_autonomous_effector(kind, order, chance):
    engine, state = after("tripwire+heavy", launch(kind), HOSTILE, order)
    assert dict(engine.chance_outcomes(state.position)).get(DOWNED, 0) == pytest.approx(chance)


def test_refusals_name_the_cause():
    engine, state = after("tripwire", launch("decoy", "south"), HOSTILE)
    refusal = engine.view(state, Side.BLUE).refusal(BIRCH)
    assert refusal == "Birch does not cover the south. Alder and Cedar can engage."
    engine, state = after("tripwire", HOLD, NO_TRAFFIC)
    view = engine.view(state, Side.RED)
    assert "whole raid must fly" in view.refusal(HOLD)
    assert "whole raid must fly" in view.refusal(Attempt("scout", None, 0.5))


def test_beliefs_follow_bayes_rule():
    engine, state = after("tripwire", launch("attacker"), FRIENDLY)
    scope = engine.view(state, Side.BLUE).own
    weights = {"friend": 0.7 * 0.85, "attacker": 2 * 0.5 * 0.15, "neutral": 0.2 * 0.5}
    expected = {kind: weight / sum(weights.values()) for kind, weight in weights.items()}
    assert words.beliefs(engine.scenario, scope, scope.at) == pytest.approx(expected)


def test_an_identified_track_is_known_for_certain_and_red_is_not_told():
    engine, state = after(
        "tripwire", launch("decoy"), HOSTILE, Attempt("identify", None, 0.5), 1, HOLD, NO_TRAFFIC
    )
    assert "is known to be a decoy" in engine.scenario.status(engine.view(state, Side.BLUE))[1]
    _, plain = after("tripwire", launch("decoy"), HOSTILE, WITHHOLD, HOLD, NO_TRAFFIC)
    assert state.logs[Side.RED] == plain.logs[Side.RED]


def test_every_rule_applies_somewhere_and_gives_only_legal_orders():
    scenario, applied = load_scenario("vanguard+heavy"), set()
    for engine, state in random_decisions(scenario, 20):
        if state.mover is Side.BLUE:
            actions = [0] * doctrine.RULE_COUNT
            doctrine.apply_rules(scenario.site, engine.view(state, Side.BLUE).own, actions)
            assert set(actions) - {doctrine.NO_ORDER} <= set(engine.legal_actions(state.position))
            applied |= {rule for rule, action in enumerate(actions) if action != doctrine.NO_ORDER}
    assert applied == set(range(doctrine.RULE_COUNT))


def test_the_picture_is_svg_and_marks_each_track():
    engine, state = after(
        "tripwire", launch("attacker"), HOSTILE, WITHHOLD, HOLD, FRIEND_IN_THE_NORTH, FRIENDLY
    )
    drawn = ElementTree.fromstring(engine.scenario.picture([engine.view(state, Side.BLUE)]))
    assert {"1", "2", "North", "fuel 4"} <= set(drawn.itertext())


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"red": {"drones": 4}}, "only 3 can be launched"),
        ({"sectors": ["north"]}, "covers south"),
        ({"sensor": {"decoy": {"unknown": 0.5}}}, "add up to 1.5"),
        ({"traffic": {"friend": 0.9}}, "more than 1"),
        ({"comms": "awful"}, "none, light, heavy"),
    ],
)
def test_a_scenario_that_does_not_fit_together_is_refused(changes, problem):
    with pytest.raises(InputError, match=problem):
        load_scenario("tripwire").changed(**changes)


@pytest.mark.parametrize(
    "changes", [{}, {"turns": 4}, {"turns": 2, "lanes": 2}, {"sensor": {"looks": 2}}]
)
def test_the_quick_count_is_the_size_of_the_tables(changes):
    engine = load_engine(small().changed(**changes))
    assert count_positions(engine) == len(engine_tables(engine).mover)


@pytest.mark.parametrize(
    ("name", "changes", "player"),
    [
        ("tripwire", {}, "cfr"),
        ("tripwire+light", {}, "cfr"),
        ("tripwire+heavy", {}, "cfr"),
        ("tripwire", {"turns": 5}, "doctrine-cfr"),
        ("tripwire", {"turns": 3, "lanes": 2}, "doctrine-cfr"),
    ],
)
def test_cfr_takes_the_seat_only_where_the_tables_fit(name, changes, player):
    assert usual_player(load_scenario(name).changed(**changes)) == player
