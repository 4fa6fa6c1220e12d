"""What rulings make of facts over a game, and that the record holds it."""

import shutil
from pathlib import Path

import pytest

from ssa_wargame.adjudicator import Decision, Precedents, Settings
from ssa_wargame.envs import IllegalMoveError, Order, Side, load_scenario
from ssa_wargame.envs.core.facts import Known, Ledger, joined
from ssa_wargame.envs.core.knowledge import known_facts
from ssa_wargame.exercise import Exercise, replay
from ssa_wargame.exercise.review.narrative import worded_moves

RELEASED = Path(__file__).parents[1] / "released" / "records"
BUY = "Buy a tracking pass from a commercial provider"
PROTEST = "Summon Red's ambassador and deliver a warning"
CONTRACT = "We hold a standing contract with a tracking company"
INVENTED = "We are their biggest customer"
BACKERS = load_scenario().facts["backers"].text
HOLD = Order("hold")


def umpires(kind="accept", **fields):
    return Decision(kind=kind, umpire="Kim", reason="So be it", **fields)


def play(game, text, decision=None, counter="", publish=False, counter_publishes=False):
    game.propose(text)
    game.confirm(publish=publish)
    if game.history.case.proposal.plan.open:
        game.counter(counter, counter_publishes)
    game.weigh()
    game.decide(decision)
    return game.roll()


def knows(game, side):
    texts = {fact.text for fact in known_facts(game.history.view(side))}
    assert texts == {fact.text for fact in known_facts(replay(game.path).view(side))}
    return texts


def test_a_fact_counts_once_also_after_resuming(exercise_with):
    game = exercise_with()
    assert [a.points for a in play(game, f"{BUY}. {CONTRACT}").case.ruling.arguments] == [1, -1]
    game.order(HOLD)
    game.close()
    with Exercise.resume(game.path) as resumed:
        assert [a.grade for a in play(resumed, f"{BUY}. {CONTRACT}").case.ruling.arguments] == [
            "spent"
        ]


@pytest.mark.parametrize("publish", [False, True])
def test_the_opponent_learns_a_fact_only_once_it_is_published(exercise_with, publish):
    game = exercise_with()
    played = play(game, f"{PROTEST}. {BACKERS}", publish=publish)
    assert (played.move.chance, BACKERS in knows(game, Side.RED)) == (
        0.58 if publish else 0.42,
        publish,
    )


@pytest.mark.parametrize("publish", [False, True])
def test_so_it_is_with_a_counter(exercise_with, publish):
    secret = {
        "text": "Our embassy is closed for repairs.",
        "known_to": "red",
        "hinders": ["protest"],
    }
    game = exercise_with(scenario=load_scenario().changed(facts={"embassy": secret}))
    played = play(game, PROTEST, counter=secret["text"], counter_publishes=publish)
    assert (played.move.chance, secret["text"] in knows(game, Side.BLUE)) == (
        0.28 if publish else 0.42,
        publish,
    )


def test_the_umpire_grants_an_unproven_reason_with_one_decision(exercise_with):
    game = exercise_with(umpire=True)
    played = play(game, f"{BUY}. {INVENTED}", umpires("change", grant=[1]))
    assert played.move.chance == 0.58  # one step for it, and one against for the objection
    assert (INVENTED in knows(game, Side.BLUE), INVENTED in knows(game, Side.RED)) == (True, False)
    assert [p.base_rate for p in Precedents(Settings().precedents_file).all()] == [58]


def test_only_an_unproven_reason_can_be_granted(exercise_with):
    game = exercise_with(umpire=True)
    with pytest.raises(IllegalMoveError, match="Only an unproven reason"):
        play(game, f"{BUY}. {CONTRACT}", umpires("change", grant=[1]))
    assert game.waits_for_umpire


@pytest.mark.parametrize(
    ("first", "chances"),
    [(umpires(), (0.42, 0.58)), (umpires("change", chance=0.72), (0.72, 0.83))],
)
def test_a_reason_can_be_granted_on_a_challenge(exercise_with, first, chances):
    game = exercise_with(umpire=True)
    before = play(game, f"{BUY}. {INVENTED}", first).move.chance
    game.challenge(Side.BLUE, "We really are")
    game.review(umpires("change", grant=[1]))
    assert (before, replay(game.path).moves[0].move.chance) == chances


def test_grants_cannot_make_more_than_three_reasons_count(exercise_with):
    ruling = play(exercise_with(), f"{BUY}. {INVENTED}").case.ruling
    four = ruling.model_copy(update={"arguments": ruling.arguments[:1] * 4})
    assert four.granting([1, 2, 3]).points == 3
    with pytest.raises(IllegalMoveError, match="Only 3"):
        four.granting([1, 2, 3, 4])


def test_a_published_fact_goes_with_the_move_that_made_it(exercise_with):
    game = exercise_with(umpire=True)
    play(game, f"{PROTEST}. {BACKERS}", umpires(), publish=True)
    made = Known(name="won", text="Red won.", source="story", public=True)
    game.history._published = joined(game.history._published, (Ledger((made,)),) * 2)
    game.challenge(Side.BLUE, "Too low")
    game.review(umpires("change", chance=0.72))
    assert {BACKERS, made.text} & knows(game, Side.RED) == {BACKERS}


@pytest.mark.parametrize(("outcome", "points"), [("success", 1), ("shortfall", 0)])
def test_a_story_that_succeeds_is_a_fact_to_build_on(exercise_with, outcome, points):
    game = exercise_with(umpire=True)
    play(
        game,
        "Rehearse the crew's emergency manoeuvre procedures",
        umpires("override", outcome=outcome),
    )
    game.order(HOLD)
    burn = "Spend the end-of-life fuel reserve on one more manoeuvre"
    ruling = play(game, f"{burn}. We have done the emergency procedures", umpires()).case.ruling
    assert sum(a.points for a in ruling.arguments if a.by == "mover") == points


def test_a_resumed_game_keeps_its_weights(exercise_with, adjudicator_with):
    game = exercise_with()
    began = game.open_model().weights
    game.close()
    with Exercise.resume(game.path) as resumed:
        assert resumed.use(adjudicator_with(say={"order": 0.5})).weights == began


def test_a_record_of_version_1_replays_as_it_was_ruled_and_plays_on(tmp_path, stand_in_opens):
    with Exercise.resume(Path(shutil.copy(RELEASED / "version-1.jsonl", tmp_path))) as game:
        history = game.history
        lines = [line for move in worded_moves(history) for line in move.lines]
        assert lines == (RELEASED / "version-1.txt").read_text(encoding="utf-8").splitlines()
        assert [a.grade for a in play(game, f"{BUY}. {CONTRACT}").case.ruling.arguments] == [
            "unproven"
        ]
    assert len(replay(game.path).moves) == 3
