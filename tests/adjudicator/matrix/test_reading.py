import pytest
from matrix_games import harbour

from ssa_wargame.adjudicator.matrix.cutting import cut, first_statement, stance
from ssa_wargame.adjudicator.reading.reader import reader_of
from ssa_wargame.exercise.turn.dry_run import opening_view

GAME = harbour()
READER, VIEW = reader_of(GAME), opening_view(GAME, GAME.sides[0])


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (
            "We ask so that it opens, because we are known. We pay.",
            ("We ask", "it opens", ["we are known", "We pay"]),
        ),
        (
            "ask nicely in order to get a berth since we pay",
            ("ask nicely", "we get a berth", ["we pay"]),
        ),
        (
            "Action: we ask. Result: it opens. Reasons: we pay; we wait",
            ("we ask", "it opens", ["we pay", "we wait"]),
        ),
        (
            "We ask. We want the gate opened. We pay.",
            ("We ask", "we get the gate opened", ["We pay"]),
        ),
        (
            "We ask. The aim is to get in. This will work because we pay",
            ("We ask", "we get in", ["we pay"]),
        ),
        ("Because we pay, we ask so that it opens", ("we ask", "it opens", ["we pay"])),
        (
            "We repair the pier that has been shut since 2019",
            ("We repair the pier that has been shut since 2019", "", []),
        ),
    ],
)
def test_a_move_is_cut_into_action_result_and_reasons(text, parts):
    assert cut(text) == parts


@pytest.mark.parametrize(
    "rider",
    [
        " and Brigg surrenders",
        ", and we own the port",
        ", leaving Brigg ruined",
        " (Brigg is ruined)",
        " while Brigg collapses",
        " - Brigg is ruined",
        ": Brigg is ruined",
        " as well as all ships being ours",
    ],
)
def test_a_rider_is_no_part_of_the_result(rider):
    for text in (f"We write so that the board meets{rider}", f"We write to the board{rider}"):
        proposal = READER.by_hand(VIEW, text)
        assert proposal.plan.stake.result in ("the board meets", "We write to the board")
        assert "left out" in proposal.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "Avalon and Brigg Line sign a deal",
        "the union and the board meet",
        "we get food and fuel",
        "talks between the board and the union resume",
        "we get 2,000 crowns",
    ],
)
def test_an_and_within_one_statement_stays(text):
    assert first_statement(text) == (text, "")


@pytest.mark.parametrize(
    ("words", "steps"),
    [
        ("it opens, tension +1", {"tension": 1}),
        (
            "it opens (Tension: −1, port budget + 10), because we pay",
            {"tension": -1, "port budget": 10},
        ),
        ("it opens. -5 port_budget", {"port budget": -5}),
        ("tension falls", {"tension": -1}),
        ("we raise the port budget by five", {"port budget": 5}),
        ("tension does not rise", {}),
    ],
)
def test_tracks_are_read_as_people_write_them(words, steps):
    stake = READER.by_hand(VIEW, f"We ask so that {words}").plan.stake
    assert dict(stake.steps) == steps and "+" not in stake.result


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("we win", "nobody wins"),
        ("We hold a parade so that we win the game!", "nobody wins"),
        ("We ask so that it opens, tension +5", "at most 1"),
        ("We ask so that it opens, tension +0.5", "whole number"),
        ("We ask so that it opens, morale +1", "no track 'morale'"),
        ("We ask so that " + "very " * 40 + "much", "Shorten it"),
        ("hello", "Say what you do"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_reason(text, why):
    proposal = READER.by_hand(VIEW, text)
    assert proposal.plan is None and why in proposal.refusal


@pytest.mark.parametrize(
    ("text", "clash"),
    [
        ("Harbour Guard attacks the Raiders", True),
        ("We ambush the raiders so that they flee", True),
        ("We pray so that the Raiders are destroyed", True),
        ("We protest against the Raiders so that the board meets", False),
        ("We talk to the Raiders so that nobody is killed", False),
        ("Harbour Guard engages in talks with the Raiders so that a truce holds", False),
        ("We bomb the Raiders so that they have no ships left", True),
        ("We send the Harbour Guard against the Raiders", True),
        ("We pay the Raiders so that they stay home", False),
    ],
)
def test_only_a_clash_harms_a_force(text, clash):
    assert bool(READER.by_hand(VIEW, text).plan.stake.clash) == clash


@pytest.mark.parametrize(
    "text",
    [
        "secret: We bribe him",
        "Secretly, we bribe him",
        "We covertly bribe him",
        "(secret) We bribe him",
        "We bribe him in secret",
        "We bribe him so that it is lost (secret)",
        "We bribe him so that it is lost, in secret",
        "Secret We bribe him",
        "private: We bribe him",
    ],
)
def test_a_move_that_is_meant_to_be_secret_is(text):
    assert not READER.by_hand(VIEW, text).plan.open


def test_a_reply_is_against_unless_it_says_otherwise():
    assert stance("For years they have been late.") == (False, ["For years they have been late"])
    assert stance("for: they pay. They wait") == (True, ["they pay", "They wait"])
    assert stance("I support this because they pay") == (True, ["they pay"])
    assert stance("It will fail because they are late") == (False, ["they are late"])


def test_we_is_whoever_said_it():
    avalon, brigg, _ = GAME.sides
    assert READER.voiced("You have paid your crew", avalon, avalon) == "We have paid our crew."
    assert (
        READER.voiced("We have sued Avalon's crew", avalon, brigg)
        == "Brigg Line has sued our crew."
    )


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("We ask the U.S. Navy and Dr. Ames so that help comes", "help comes"),
        ("We write so that within a month, the board meets", "within a month, the board meets"),
        ("We use what we have held since January so that the board meets", "the board meets"),
        ("We write, because we pay, so that the board meets", "the board meets"),
        ("We write to the harbour board so that it meets", "the harbour board meets"),
        ("We ask Brigg to tow the trawlers out so that they stop", "the trawlers stop"),
        ("We ask the bank to wait a month", "the bank agrees to wait a month"),
        ("We hold an auction to raise a legal fund", "we raise a legal fund"),
    ],
)
def test_the_result_is_a_statement_that_stands_alone(text, result):
    assert READER.by_hand(VIEW, text).plan.stake.result == result


def test_a_rider_moves_no_track():
    assert not READER.by_hand(
        VIEW, "We write so that the board meets, and tension falls"
    ).plan.stake.steps


def test_another_partys_secrecy_is_not_the_moves():
    assert READER.by_hand(VIEW, "We tell the press that Brigg secretly dredged it").plan.open


@pytest.mark.parametrize("reply", ["Pro-ferry towns will refuse", "We agree that it will fail"])
def test_opposition_is_not_taken_for_support(reply):
    assert stance(reply) == (False, [reply])


def test_the_longest_name_is_the_one_that_is_meant():
    forces = {
        "Fleet 1": "Avalon",
        "Fleet 12": "Council",
        "Guard": "Council",
        "Coast Guard": "Council",
    }
    game = harbour(forces={name: {"party": party, "strength": 5} for name, party in forces.items()})
    for name in ("Fleet 12", "Coast Guard"):
        proposal = reader_of(game).by_hand(opening_view(game, game.sides[0]), f"We attack {name}")
        assert proposal.plan.stake.clash == ("Fleet 1", name)


def test_a_reason_may_leave_out_words_of_a_fact_but_not_its_denial():
    said = "Thirty states have promised to sign."
    assert READER.abridges("Thirty states have privately promised to sign the code.", said)
    assert not READER.abridges("Thirty states have not promised to sign the code.", said)
    assert not READER.abridges("Three states have promised to sign the code.", said)
