import random

import numpy as np
import pytest

from ssa_wargame.agents.solver.memory import check_scenario
from ssa_wargame.envs import load_engine, load_scenario
from ssa_wargame.envs.proximity.sizes import fewest_positions
from ssa_wargame.envs.tables import CHANCE, END, Branch, TooLargeError, engine_tables, tabulate


@pytest.fixture(scope="module")
def tables():
    return engine_tables(load_engine("skirmish"))


def test_a_walk_through_the_tables_is_a_game_of_the_engine(tables):
    engine, rng = load_engine("skirmish"), random.Random(0)
    for _ in range(300):
        state, node, score, logs = engine.opening(), 0, 0.0, [(), ()]
        while not state.over:
            edges, position = tables.edges[node], state.position
            assert tables.positions[node] == position
            assert tables.mover[node] == (CHANCE if state.at_chance else state.mover)
            expected = engine.chance_outcomes(position) or tuple(
                (action, 1.0) for action in engine.legal_actions(position)
            )
            assert tuple(edge[:2] for edge in edges) == expected
            move, _, payoff, node, seen = rng.choice(edges)
            state, score = engine.apply(state, move), score + payoff
            logs = [
                log + tuple(tables.events[e] for e in s) for log, s in zip(logs, seen, strict=True)
            ]
        assert (tables.mover[node], score, tuple(logs)) == (END, state.score, state.logs)


def test_every_edge_leads_to_a_higher_node(tables):
    parents = np.repeat(np.arange(len(tables.mover)), np.diff(tables.first_edge))
    assert (tables.child > parents).all()


def test_moves_can_be_forbidden_but_not_all_of_them(tables):
    fewer = tables.without(0, {4})
    assert {e[0] for n in np.flatnonzero(fewer.mover == 0) for e in fewer.edges[n]} == {
        *range(11)
    } - {4}
    assert fewer.histories < tables.histories == 249_592
    with pytest.raises(ValueError, match="would have none"):
        tables.without(1, {0})


def test_a_game_without_end_is_refused():
    def step(to):
        return lambda position: (0, [Branch(0, 1.0, 0.0, ((), ()), to(position))])

    with pytest.raises(ValueError, match="need never end"):
        tabulate(0, step(lambda n: (n + 1) % 3))
    with pytest.raises(TooLargeError, match="over 50 positions"):
        tabulate(0, step(lambda n: n + 1), limit=50)


def test_the_campaign_is_refused_before_it_is_explored(monkeypatch):
    monkeypatch.delattr("ssa_wargame.envs.tables.tabulate")
    with pytest.raises(TooLargeError, match="over 500,000 positions"):
        engine_tables(load_engine("campaign"))


def carded(effects, copies=1, **changes):
    cards = {f"{effect}{n}": {"effect": effect} for effect in effects for n in range(copies)}
    return load_engine(load_scenario("drill").changed(cards=cards, **changes))


@pytest.mark.parametrize("check", [engine_tables, check_scenario])
def test_a_short_game_with_many_cards_is_refused_before_it_is_explored(check, monkeypatch):
    monkeypatch.delattr("ssa_wargame.envs.tables.tabulate")
    with pytest.raises(TooLargeError, match="over 1,000,000 positions"):
        check(carded(load_scenario().effects, copies=2))


@pytest.mark.parametrize(
    ("effects", "changes"),
    [
        (["extra_burn", "drain_isr", "drain_fuel"], {}),
        (["harden_sensors", "mask"], {"comms": "heavy"}),
        (["extra_pass", "dash"], {"turns": 1, "blue": {"orders_per_turn": 2}}),
    ],
)
def test_the_fewest_positions_are_never_more_than_there_are(effects, changes):
    engine = carded(effects, **changes)
    positions = len(engine_tables(engine).positions)
    assert positions / 10 < fewest_positions(engine) <= positions
