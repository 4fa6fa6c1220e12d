import auction  # noqa: F401 (it registers its game)
import pytest
from typer.testing import CliRunner

from ssa_wargame.adjudicator import Decision
from ssa_wargame.app.cli import app
from ssa_wargame.envs import load_scenario
from ssa_wargame.exercise import Exercise, replay
from ssa_wargame.exercise.turn import Reach, Turn, notice

LOAN = {"side": "north", "summary": "borrow", "cost": 0, "base_rate": 58, "cap": 1}
LOAN |= {"success": {"kind": "gain", "amount": 2}}


def run(*arguments, typed=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), typed, {"COLUMNS": "120"})
    assert result.exit_code == 0, result.exception
    return result.stdout


def test_three_sides_play_resume_verify_and_review_at_the_terminal(tmp_path):
    record = tmp_path / "game.jsonl"
    seats = ["--seat", "east=random", "--seat", "west=human"]
    begun = run("play", "--scenario", "auction", *seats, "--record", record, typed="bid\nbid\n")
    assert "Northmark: human, East: random, West: human" in begun
    assert "Win the first lot." in begun
    ended = run("play", "--record", record, typed="bid\nfold\nbid\n")
    assert "Your purse is empty." in ended
    history = replay(record)
    assert sum(history.state.returns) == 2 and len(history.state.returns) == 3
    assert f"Final score: Northmark {history.state.returns[0]:+.2f}, East" in ended
    run("verify", record)
    assert "wins the lot" in run("review", record)


def test_a_correction_takes_back_every_other_sides_move_and_tells_each(tmp_path):
    scenario = load_scenario("auction").changed(effects={"loan": LOAN})
    north, east, west = scenario.sides
    seats = dict.fromkeys(scenario.sides, "human")
    with Exercise.start(tmp_path / "game.jsonl", scenario, seats, True, 1) as exercise:
        turn, by = Turn(exercise, Reach(model=False)), {"umpire": "Kim", "reason": "So."}
        for act, awaited in [
            (lambda: turn.say("Borrow from the bank"), ("umpire", north)),
            (lambda: turn.decide(Decision(kind="change", effect="loan", chance=0, **by)), None),
            (turn.go_on, ("move", east)),
            (lambda: turn.order("bid"), ("move", west)),
            (lambda: turn.order("fold"), ("move", north)),
            (lambda: turn.challenge("We have credit."), ("umpire", north)),
            (lambda: turn.decide(Decision(kind="override", outcome="success", **by)), None),
        ]:
            act()
            turn.advance()
            assert awaited in (None, turn.awaited)
    history = replay(exercise.path)
    assert history.state.mover is east and history.view(north).own == 3
    assert "Taken back: turn 1, bid." in notice(history, east)
    assert "Taken back: turn 1, fold." in notice(history, west)


@pytest.mark.parametrize("command", [["solve"], ["scenario", "check"]])
def test_the_solver_says_that_it_is_for_two_sides(command):
    result = CliRunner().invoke(app, [*command, "auction"])
    assert "has 3 sides" in str(result.exception)
