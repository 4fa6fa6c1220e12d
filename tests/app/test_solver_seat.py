"""`cfr` in a scenario that is not solved yet."""

from threading import Event

import pytest
from typer.testing import CliRunner

from ssa_wargame.agents import load_policy
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, Side, load_game
from ssa_wargame.exercise import replay
from ssa_wargame.exercise.seats import stand_in


@pytest.fixture
def play(tmp_path):
    def run(rules, record, *options, lines="wait\nwait\nwait\n"):
        (tmp_path / "new.yaml").write_text(
            f"version: 1\nextends: drill\n{rules}\n", encoding="utf-8"
        )
        paths = ["--scenario", tmp_path / "new.yaml", "--record", tmp_path / record]
        arguments = ["play", *map(str, paths), *options]
        result = CliRunner().invoke(app, arguments, lines, catch_exceptions=False)
        return " ".join(result.stdout.split()), replay(tmp_path / record)

    return run


@pytest.fixture
def gate(monkeypatch):
    """The solve ends when this is set, with random play in place of a solution."""
    opened = Event()

    def solve(game, threads):
        opened.wait()
        return load_policy("random", game)

    monkeypatch.setattr(stand_in, "solved_policy", solve)
    yield opened
    opened.set()


def test_doctrine_stands_in_and_the_record_says_so(play, gate):
    output, history = play("red: {fuel: 3}", "game.jsonl")
    assert "Doctrine stands in for cfr" in output
    assert "Doctrine stood in for cfr on turn 1, 2." in output
    assert len(history.stand_ins) == 2


def test_the_solver_takes_over_when_it_is_ready(gate):
    game = load_game("drill")
    seat, moves = stand_in.StandIn(game, patient=False), []
    seat.on_move = moves.append
    state = game.new_initial_state().child(0).child(0)
    doctrine, solver = (
        load_policy(n, game).action_probabilities(state) for n in ("doctrine", "random")
    )
    assert seat.action_probabilities(state) == doctrine
    gate.set()
    seat.wait()
    assert seat.action_probabilities(state) == solver != doctrine
    assert moves == [True, False]


def test_a_seeded_game_is_the_same_before_and_after_the_solve(play):
    output, first = play("red: {fuel: 3}", "first.jsonl", "--seed", "5")
    again, second = play("red: {fuel: 3}", "second.jsonl", "--seed", "5")
    assert "first move waits" in output and "being solved" not in again
    assert (first.state, first.stand_ins) == (second.state, [])


def test_a_scenario_too_large_gets_doctrine_unless_cfr_was_asked_for(play):
    output, history = play("turns: 20", "game.jsonl", lines="hint\n")
    assert "too large to solve, so doctrine plays Red" in output
    assert "Hints need a solved scenario" in output
    assert (history.seats[Side.RED], history.hints) == ("doctrine", set())
    with pytest.raises(InputError, match="too large for exact figures"):
        play("turns: 20", "other.jsonl", "--red", "cfr")


@pytest.mark.parametrize("options", [(), ("--red", "mmd-easy")])
def test_the_solver_takes_the_seat_of_a_force_that_never_learned_the_scenario(play, options):
    output, history = play("", "game.jsonl", *options)
    assert "is not trained for the rules of custom, so the solver, cfr, plays Red." in output
    assert history.seats[Side.RED] == "cfr" and history.state.over


def test_the_default_red_is_the_learned_one(tmp_path):
    arguments = ["play", "--record", str(record := tmp_path / "game.jsonl")]
    output = CliRunner().invoke(app, arguments, "wait\n" * 7, catch_exceptions=False).stdout
    assert "Red: mmd-wary." in output and "not trained" not in output
    assert replay(record).state.over
