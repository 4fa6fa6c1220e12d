import pytest

from ssa_wargame.adjudicator.reading.reader import reader_of
from ssa_wargame.adjudicator.rulings import Clause, Screening
from ssa_wargame.adjudicator.weighing.reasons import reasons
from ssa_wargame.adjudicator.weighing.stories import established
from ssa_wargame.adjudicator.weighing.voice import as_a_statement
from ssa_wargame.envs import Side
from ssa_wargame.envs.core import load_scenario

READER = reader_of(load_scenario())


@pytest.mark.parametrize(
    ("text", "author", "voiced"),
    [
        ("Blue has a spy in Red's agency", None, "We have a spy in the enemy's agency."),
        ("A former Red planner defected to Blue.", None, "A former enemy planner defected to us."),
        ("Blue\u2019s dish is\u00a0big", None, "Our dish is big."),
        ("Our link is safe", Side.RED, "The enemy's link is safe."),
        ("NOMAD-7 is near sat 2", None, "The enemy's spacecraft is near SENTINEL-2."),
    ],
)
def test_a_sentence_in_blues_voice(text, author, voiced):
    assert READER.voiced(text, Side.BLUE, author) == voiced


@pytest.mark.parametrize(
    ("reason", "statement"),
    [
        ("Honestly, I think that my dish beats your jammer", "our dish beats their jammer"),
        ("Our counterargument is that it is passive", "it is passive"),
        ("We hope that it is passive", "We hope that it is passive"),
        ("We maintain a listening post", "We maintain a listening post"),
    ],
)
def test_a_reason_loses_its_frame_and_keeps_its_doubt(reason, statement):
    assert as_a_statement(reason) == statement


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("We have a spy and their link is old", ["We have a spy", "their link is old"]),
        ("We have a spy and a radio", ["We have a spy and a radio"]),
        ("We own a dish, which is huge", ["We own a dish, which is huge"]),
        ("Also, we own a dish, so it will work", ["we own a dish", "it will work"]),
    ],
)
def test_a_sentence_is_cut_only_between_statements(text, parts):
    screening = Screening(clauses=(Clause(text=text, role="argument"),))
    assert [reason.text for reason in reasons(screening, READER)] == parts


def test_the_act_is_never_its_own_reason():
    said = ["Shield the cameras", "mountains block their radar"]
    clauses = tuple(Clause(text=text, role="action", sentence=n) for n, text in enumerate(said))
    assert [reason.text for reason in reasons(Screening(clauses=clauses), READER)] == said[1:]


def test_numbers_are_read_in_any_spelling():
    text = "Twice, SENTINEL-3 flew twenty-five km, 1,200 m and 0.5 m, a few times in four decades"
    assert READER.quantities(text) == {2, 25, 1200, 0.5, 40}


@pytest.mark.parametrize(
    ("action", "makes_a_fact"),
    [
        ("Our cyber unit rehearses the attack", True),
        ("Rehearse the attack on Red's link", True),
        ("Our crews rehearse their procedures", True),
        ("Rehearse the attack with our insider at Red's control centre", False),
        ("Our cyber unit rehearses with Red's encryption keys", False),
        ("Rehearse exploiting the flaw in their command link", False),
        ("Rehearse the attack on Red's unpatched link", False),
        ("Hold a briefing on how we hacked the ground station", False),
        ("Announce that Red's link is unencrypted", False),
        ("Rehearse the attack, now that they have no firewall", False),
        ("Rehearse with Red's stolen keys", False),
        ("Celebrate having obtained more ISR", False),
        ("Brief the minister on how we learned the target", False),
    ],
)
def test_a_story_establishes_only_what_the_side_did(action, makes_a_fact):
    assert established(READER, action, Side.BLUE) == (
        f"Blue has done this: {action}." if makes_a_fact else None
    )
