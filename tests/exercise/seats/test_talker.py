from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest
from talkers import Scripted

from ssa_wargame.adjudicator import Adjudicator, Decision, Settings
from ssa_wargame.adjudicator.weighing.best_case import best_case
from ssa_wargame.agents import load_policy
from ssa_wargame.agents.solver.exception_tables import aims
from ssa_wargame.envs import Attempt, InputError, Side, load_engine, load_game, load_scenario
from ssa_wargame.envs.core.facts import Ledger
from ssa_wargame.exercise import Exercise, replay
from ssa_wargame.exercise.seats.talker import chosen_attempt, speech, talks
from ssa_wargame.exercise.turn.dry_run import best_chances, opening_view

MASK, DECOY = Attempt("mask", None, 0.5), Attempt("decoy", 2, 0.5)


def trying(chances):
    return SimpleNamespace(attempts=lambda view: chances)


def assert_every_argument_gets_its_chance(adjudicator, opens):
    scenario = adjudicator.scenario
    for name, chance in best_chances(scenario).items():
        view = opening_view(scenario, scenario.side(scenario.effects[name].side))
        for target in aims(load_engine(scenario), name):
            for open in opens:
                spoken = speech(adjudicator, view, Attempt(name, target, 0.0, open))
                meant = Attempt(name, target, chance, open or scenario.effects[name].open)
                assert adjudicator.weigh(view, spoken.proposal).attempt == meant, spoken.text


@pytest.mark.slow
def test_the_scales_give_each_best_argument_its_chance(adjudicator):
    assert_every_argument_gets_its_chance(adjudicator, [False, True])


@pytest.mark.model
def test_so_do_the_real_models():
    settings = Settings().with_model(backend="embedded")
    assert_every_argument_gets_its_chance(Adjudicator.open(load_scenario(), settings), [False])


def test_a_best_case_counts_three_known_facts_one_objection_and_nothing_spent(blue_view, red_view):
    protest = best_case(blue_view, "protest")
    assert protest.percent == 72 and [fact.public for fact in protest.reasons] == [True] * 3
    assert best_case(red_view, "dash").percent == 72  # only Blue knows what hinders it
    spent = (
        replace(red_view, ledger=Ledger(spent=frozenset([n]))) for n in ("debris", "dispenser")
    )
    assert [best_case(view, "decoy").percent for view in (red_view, *spent)] == [83, 72, 92]


def test_an_exception_is_drawn_at_its_chance(red_view):
    policy = trying({MASK: 0.1, DECOY: 0.3})
    drawn = Counter(chosen_attempt(policy, red_view, seed) for seed in range(2000))
    assert [drawn[MASK], drawn[DECOY], drawn[None]] == pytest.approx([200, 600, 1200], abs=60)


@pytest.mark.parametrize(
    ("chances", "why"),
    [
        ({MASK: 0.6, DECOY: 0.6}, "sum to over 1"),
        ({MASK: float("nan")}, "negative"),
        ({Attempt("protest", None, 1): 0.1}, "Red has no effect"),
    ],
)
def test_a_faulty_talker_is_refused(red_view, chances, why):
    with pytest.raises(InputError, match=why):
        chosen_attempt(trying(chances), red_view, 0)


def test_the_words_name_the_target_and_only_a_declared_private_fact_is_published(
    adjudicator, blue_view, red_view
):
    secret, declared = (speech(adjudicator, red_view, DECOY._replace(open=o)) for o in (0, 1))
    assert "SENTINEL-2" in secret.text and "SENTINEL-1" not in secret.text
    assert (secret.proposal.plan.publish, declared.proposal.plan.publish) == (False, True)
    protest = speech(adjudicator, blue_view, Attempt("protest", None, 0.5)).proposal.plan
    assert protest.open and not protest.publish


def test_after_an_umpires_refusal_a_talker_gives_an_order(tmp_path, stand_in_opens):
    game, seats = load_game("drill"), dict.fromkeys(Side, "talkers:Scripted")
    policy = Scripted(game)
    assert talks(policy) and not talks(load_policy("doctrine", game))
    with Exercise.start(tmp_path / "game.jsonl", game.scenario, seats, umpire=True) as exercise:
        assert exercise.speak(policy)
        exercise.weigh()
        exercise.decide(Decision(kind="override", outcome="refused", umpire="Kim", reason="No"))
        assert not exercise.speak(policy)
        played = exercise.play_policy(policy)
    assert not isinstance(played.move, Attempt)
    assert replay(exercise.path).moves[0].move == played.move
