import pytest
from matrix_games import action, harbour

from ssa_wargame.envs import load_engine
from ssa_wargame.envs.core.stakes import Floor, Reply
from ssa_wargame.envs.matrix.game import PASS

GAME = harbour()
FERRY = "We advertise so that the ferry fills"


@pytest.fixture
def rule(adjudicator_with):
    return lambda *given, **more: ruled(adjudicator_with(scenario=GAME), *given, **more)


def ruled(adjudicator, text, *earlier, **floor):
    engine = load_engine(adjudicator.scenario)
    state, _ = engine.settle(engine.opening(), 0)
    for move in earlier:
        state, _ = engine.settle(engine.apply(state, move), 0)
    views = [engine.view(state, side) for side in engine.sides]
    proposal = adjudicator.propose(views[state.mover], text)
    return proposal.plan and adjudicator.hear(views[state.mover], proposal, Floor(views, **floor))


def grades(ruling):
    return [(argument.by, argument.grade) for argument in ruling.arguments]


def test_only_a_known_fact_that_bears_on_the_action_counts(rule):
    reasons = "We run the ferry route safely. The bridge stands open. Our ferry is made of gold."
    assert [grade for _, grade in grades(rule(f"{FERRY}. {reasons}"))] == [
        "strong",
        "irrelevant",
        "unproven",
    ]


@pytest.mark.parametrize(("luck", "grade"), [(1.0, "strong"), (0.0, "unproven")])
def test_a_reason_may_rest_on_a_success_and_not_on_a_failure(rule, luck, grade):
    earlier = action("the ferry gains cabins", luck), PASS, PASS
    assert grades(rule(f"{FERRY}, because the ferry gains cabins", *earlier)) == [("mover", grade)]


def test_to_move_a_track_is_never_routine_and_each_further_one_costs_a_step(rule):
    rates = [
        rule(FERRY + steps).percent
        for steps in ("", ", tension +1", ", tension +1, port budget +1")
    ]
    assert rates == [83, 58, 42]


def test_another_partys_private_fact_counts_only_if_it_publishes_it(rule):
    text, brigg = "We search so that the hidden vault opens", GAME.sides[1]
    said = "for: Our hidden vault holds eleven golden anchors"
    assert grades(rule(text, replies=[Reply(brigg, said)])) == [("ally", "unproven")]
    ruling = rule(text, replies=[Reply(brigg, said, True)])
    assert grades(ruling) == [("ally", "strong")] and len(ruling.published) == 1


def test_conflicts_with_a_secret_are_found_with_no_prompt_and_change_no_chance(rule, model):
    secret = action("the quay never opens", open=False)
    alone, beside = (rule("We dig so that the quay opens", first) for first in (PASS, secret))
    assert (alone.plan.stake.conflicts, beside.plan.stake.conflicts) == ((), ("avalon",))
    assert alone.percent == beside.percent and "quay never" not in str(model.prompts)


def test_a_result_supersedes_what_it_contradicts(rule):
    (gone,) = rule("We dig so that the bridge never stands open").plan.stake.overturns
    assert (gone.text, len(gone.known_to)) == ("The bridge stands open.", 3)


def test_a_model_in_a_seat_argues_from_public_facts_for_its_own_aims(rule):
    ruling = rule("We ask so that the ferry licence lasts", automated=GAME.sides[1:])
    assert [(a.by, a.party, a.grade) for a in ruling.arguments] == [
        ("ally", "brigg_line", "strong")
    ]


def test_the_work_of_a_ruling_does_not_grow_with_the_game(adjudicator_with, monkeypatch):
    parties = {f"Party {name}": {"aims": "Fill the ferry."} for name in "ABCDEFGH"}
    game = harbour(parties=parties, turns=12, forces={}, injects={})
    adjudicator, asked = adjudicator_with(scenario=game), []
    vote = adjudicator.judge.vote
    monkeypatch.setattr(adjudicator.judge, "vote", lambda *q: asked.append(q) or vote(*q))
    work = []
    for turns in (1, 11):
        asked.clear()
        earlier = [action(f"the ferry fills berth {n}") for n in range(8 * turns)]
        ruled(
            adjudicator,
            f"{FERRY}, because the ferry has cabins",
            *earlier,
            automated=game.sides[1:],
        )
        work.append((len(set(asked)), max(len(str(q)) for q in asked)))
    assert work[1][0] <= work[0][0] and work[1][1] <= work[0][1] + 2
