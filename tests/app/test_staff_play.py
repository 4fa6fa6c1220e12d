"""`play --staff`, as it is typed."""

import re
import sys

import pexpect
import pytest
from piped import run

from ssa_wargame.envs import InputError, Order
from ssa_wargame.exercise import replay


@pytest.fixture
def record(tmp_path):
    return tmp_path / "game.jsonl"


@pytest.fixture
def play(record):
    def piped(*options, lines=()):
        start = ("--scenario", "drill", "--seed", 7) * (not record.exists())
        return run("play", "--record", record, *start, *options, lines=lines)

    return piped


def test_a_commander_needs_no_model_and_the_review_tells_of_the_staff(play, record):
    lines = ["ask logistics: how many turns are left?", "wait", "accuse 1", "override: A hunch"]
    shown = play("--staff", "--no-model", lines=lines)
    assert "Logistics: Turns left after this one" in shown and "Legal says STOP" in shown
    assert replay(record).moves[-1].move == Order("accuse", 1)
    assert "The commander passed the STOP: “A hunch”" in run("review", record)


def test_a_resumed_game_keeps_its_staff_and_its_brief(play, record):
    play("--staff", "--drill", 1, "--no-model")
    brief = replay(record).conference.brief
    play("--no-model", lines=["follow"])
    first = replay(record).moves[0]
    assert (first.conference.briefs, str(first.move)) == ([brief], brief.recommended)
    with pytest.raises(InputError, match="another staff"):
        play("--staff", "cabinet")


def test_a_student_reports_to_an_agent(play, record):
    shown = play("--role", "red=logistics", "--no-model", lines=["1", "computed: 99 fuel", "go"])
    assert "Logistics called “99 fuel” computed" in shown and "The commander's move" in shown
    assert replay(record).seats[1] == "staff"


def test_a_models_words_come_on_request_when_input_is_piped(play, stand_in_opens):
    assert "[model knowledge]" not in play("--staff")
    assert "Red team: It might not go as planned. [model knowledge]" in play(lines=["listen"])


@pytest.mark.slow
def test_at_a_terminal_the_solvers_figures_follow_the_first_brief(record):
    command = ["-m", "ssa_wargame.app", "play", "--staff", "--no-model", "--umpire", "none"]
    with pexpect.spawn(sys.executable, [*command, "--record", str(record)], timeout=120) as game:
        game.expect(re.compile(rb"Share.*Worth.*Worst"))
        game.send("quit\r")
        game.expect(pexpect.EOF)
    first, second = replay(record).conference.briefs
    assert (first.source, second.source) == ("mix", "solver")
    assert first.recommended == second.recommended
