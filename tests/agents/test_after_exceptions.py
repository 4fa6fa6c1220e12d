"""Every agent keeps to the rules in games that exceptions have changed."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ssa_wargame.agents import POLICY_NAMES, load_policy
from ssa_wargame.agents.policies.search import SearchPolicy
from ssa_wargame.agents.policies.tactics import shipped_forces
from ssa_wargame.envs import Attempt, load_game, load_scenario

EFFECTS = load_scenario("drill").effects


@pytest.fixture(scope="module")
def drill_agents(drill, untrained):
    names = [name for name in POLICY_NAMES if name not in ("openspiel-ismcts", *shipped_forces())]
    return [untrained(drill), SearchPolicy(drill, 3), *(load_policy(n, drill) for n in names)]


def play(game, agents, rng, choose_exception):
    """One game, with every agent checked at every decision. Returns the exceptions made."""
    engine, state = game.engine, game.engine.opening()
    while not state.over:
        if state.at_chance:
            state = engine.apply(state, rng.choice(engine.chance_outcomes(state.position))[0])
            continue
        view, legal = engine.view(state, state.mover), engine.legal_actions(state.position)
        answers = [agent.action_probabilities(game.wrap(state)) for agent in agents]
        for agent, chances in zip(agents, answers, strict=True):
            assert tuple(chances) == legal
            assert min(chances.values()) >= 0
            assert sum(chances.values()) == pytest.approx(1)
            assert agent.probabilities(view).sum() == pytest.approx(1)
        chances = rng.choice(answers)
        (order,) = rng.choices(list(chances), list(chances.values()))
        state = engine.apply(state, choose_exception(view) or order)
    return [move for move in state.history if isinstance(move, Attempt)]


def allowed(view, names, chance, is_open):
    attempts = (
        Attempt(name, k, chance, is_open)
        for name in names
        for k in (None, *view.scenario.sentinels)
    )
    return [attempt for attempt in attempts if view.refusal(attempt) is None]


@pytest.mark.parametrize("effect", EFFECTS)
@settings(max_examples=12, deadline=None)
@given(seed=st.integers(), chance=st.sampled_from([0.0, 1.0]), is_open=st.booleans())
def test_after_each_effect(effect, drill, drill_agents, seed, chance, is_open):
    rng = random.Random(seed)

    def choose(view):
        attempts = allowed(view, [effect], chance, is_open)
        return rng.choice(attempts) if attempts and (view.turn == 1 or rng.random() < 0.5) else None

    assert play(drill, drill_agents, rng, choose)


@st.composite
def scenarios(draw):
    turns = draw(st.integers(1, 7))
    some_turns = st.lists(st.integers(1, turns), unique=True)
    return load_scenario("capstone").changed(
        turns=turns,
        blue={
            "isr": draw(st.integers(0, 20)),
            "burns": draw(st.integers(0, 2)),
            "orders_per_turn": draw(st.integers(1, 3)),
            "sentinels": [
                {"blind_turns": blind}
                for blind in draw(st.lists(some_turns, min_size=1, max_size=6))
            ],
            "radar": {"passes": draw(some_turns)},
            "accuse": {"from_turn": draw(st.integers(1, 8))},
        },
        red={"fuel": draw(st.integers(0, 15)), "vehicles": list("ABC"[: draw(st.integers(1, 3))])},
    )


@settings(max_examples=60, deadline=None)
@given(scenario=scenarios(), seed=st.integers())
def test_after_mixed_effects_in_any_scenario(untrained, scenario, seed):
    game, rng = load_game(scenario), random.Random(seed)
    doctrine = load_policy("doctrine", game)

    def choose(view):
        attempts = allowed(view, EFFECTS, 0.5, rng.random() < 0.3)
        return rng.choice(attempts) if attempts and rng.random() < 0.4 else None

    play(game, [doctrine], rng, choose)
    play(game, [doctrine, load_policy("random", game), untrained(game)], rng, choose)
