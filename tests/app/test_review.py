"""Hints, the closing costs and `review`."""

import json

import pytest
from typer.testing import CliRunner

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.solver.explain import Analyst
from ssa_wargame.app.cli import app
from ssa_wargame.app.commands.review import closing_costs
from ssa_wargame.envs import Attempt, InputError, Order, Side, load_game, load_scenario
from ssa_wargame.exercise import Exercise, Played, read_record, replay
from ssa_wargame.exercise.review.costs import decisions


def run(*arguments, lines=()):
    typed = "".join(f"{line}\n" for line in lines)
    return CliRunner().invoke(app, [*map(str, arguments)], typed, catch_exceptions=False).stdout


def play(path, seed, *lines, red="cfr"):
    run_options = ("--scenario", "drill", "--seed", seed, "--record", path, "--red", red)
    return run("play", *run_options, lines=lines)


def test_a_hint_is_noted_and_the_game_closes_with_costs(tmp_path):
    path = tmp_path / "game.jsonl"
    output = play(path, 1, "hint", "wait", "accuse 1")
    assert "SENTINEL-1 (33%)" in output and "search" in output
    assert "Blue's decisions cost" in output and "wait*" in output
    assert [e["side"] for e in read_record(path).entries if e["type"] == "hint"] == ["blue"]
    assert run("verify", path).startswith("OK")


def test_a_hint_does_not_depend_on_what_is_hidden(tmp_path):
    hints, targets = set(), set()
    for seed in range(6):
        output = play(tmp_path / f"{seed}.jsonl", seed, "wait", "hint", red="random")
        hints.add(output[output.index("Hint") : output.index("The game is saved")])
        targets.add(replay(tmp_path / f"{seed}.jsonl").state.position.red.target)
    assert len(hints) == 1 < len(targets)


def test_costs_are_apart_from_luck_and_a_habit_shows(tmp_path):
    paths = [tmp_path / f"{seed}.jsonl" for seed in range(8)]
    for seed, path in enumerate(paths):
        play(path, seed, "wait", "wait", "accuse 2")
    assert len({replay(path).state.score for path in paths}) > 1
    (player,) = json.loads(run("review", *paths, paths[0], "--json"))["players"]
    (costs,) = {tuple(d["cost"] for d in game["decisions"]) for game in player["games"]}
    assert costs[-1] > 0.3
    found = player["predictability"]
    assert (found["pairs"], found["repeated"]) == (3 * 28, 1)
    assert found["expected"] < 1 and found["p_value"] < 0.05
    assert "Habit: accuse 2 at the final call, 8 times of 8." in run("review", *paths)


def test_an_unfinished_game_keeps_its_secrets(tmp_path):
    solo, shared = tmp_path / "solo.jsonl", tmp_path / "shared.jsonl"
    play(solo, 1, "wait")
    play(shared, 1, "wait", "shadow 2", red="human")
    assert "Red" not in run("review", solo)
    for arguments in ((solo, "--side", "red"), (shared,)):
        with pytest.raises(InputError, match="not over, so those moves are secret"):
            run("review", *arguments)
    assert "shadow 2" in run("review", shared, "--reveal")


def test_a_secret_exception_makes_an_estimate_only_once_the_game_is_over(tmp_path, capsys):
    analyst = Analyst(load_policy("cfr", load_game("drill")))
    seats = {Side.BLUE: "cfr", Side.RED: "human"}
    with Exercise.start(tmp_path / "game.jsonl", load_scenario("drill"), seats, seed=0) as exercise:
        history = exercise.history

    def make(*moves):
        for move in moves:
            before = history.state
            rolls, history.state = history.outcome(before, move)
            history.moves.append(Played(before.mover, before, move, rolls, history.state))
        return [
            [(d.estimate, d.cost is None) for d in decisions(history, s, analyst)] for s in Side
        ]

    blue, red = make(Order("wait"), Attempt("refuel", None, 0.5), Order("wait"), Order("hold"))
    assert blue == [(False, False)] * 2
    assert red == [(False, True), (True, False)]
    assert make(Order("wait"))[0] == [(False, False), (True, False), (True, False)]
    closing_costs(history)
    output = " ".join(capsys.readouterr().out.split())
    assert "its play is a heuristic" in output and "~ marks an estimate" in output
