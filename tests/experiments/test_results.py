import csv
import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from typer.testing import CliRunner

from ssa_wargame.adjudicator import Decision
from ssa_wargame.agents import load_policy
from ssa_wargame.app.cli import app
from ssa_wargame.envs import InputError, Order, Side, load_game
from ssa_wargame.exercise import Exercise
from ssa_wargame.exercise.record.notes import Arrangement
from ssa_wargame.exercise.welch import welch
from ssa_wargame.experiments.comparison import compare
from ssa_wargame.experiments.results import load_results

FORMULA = '=HYPERLINK("x");+1\n@wait'


def command(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def record(tmp_path):
    """A person's game against doctrine, whose first move is a text that the umpire rules on."""

    def play(seed, over=True):
        game, path = load_game("drill"), tmp_path / "class" / f"{seed}.jsonl"
        seats = {Side.BLUE: "human", Side.RED: "doctrine"}
        with Exercise.start(path, game.scenario, seats, True, seed) as exercise:
            exercise.annotate(Arrangement(students=(("-Student",), ())))
            exercise.refer(FORMULA)
            exercise.decide(Decision(kind="change", order=Order("wait"), umpire="U", reason="r"))
            exercise.roll()
            while over and not exercise.history.state.over:
                exercise.play_policy(load_policy("doctrine", game))
        return exercise

    return play


def test_welch_agrees_with_scipy_and_gives_nothing_for_too_little():
    dice = np.random.default_rng(0)
    ours, theirs = dice.normal(1, 3, 9), dice.normal(0, 1, 40)
    test = stats.ttest_ind(ours, theirs, equal_var=False)
    assert welch(ours, theirs) == pytest.approx((*test.confidence_interval(), test.pvalue))
    assert np.isnan([welch(ours[:1], theirs), welch(np.ones(3), np.zeros(3))]).all()


def test_a_comparison_has_paired_intervals_and_exact_values(run):
    results = load_results(run(games=150, exact=True).folder)
    table = compare(results)
    assert table.attrs["by"] == "agent" and set(table.baseline) == {"random"}
    blue = results.episodes.query("side == 'blue'").groupby("agent").score
    paired = stats.ttest_rel(blue.get_group("doctrine").array, blue.get_group("random").array)
    row, exact = table.iloc[0], results.report.query("side == 'blue'").exact.tolist()
    assert (row.paired_low, row.paired_high) == pytest.approx(paired.confidence_interval())
    assert row.low < row.exact == pytest.approx(exact[1] - exact[0]) and row.exact < row.high
    assert compare(results, baseline="doctrine").difference[0] == pytest.approx(-row.difference)


def test_runs_are_compared_as_wholes_or_pooled_with_each_game_once(run):
    one, more = run("one").folder, run("more", seeds=[0, 1]).folder
    table = compare(load_results(one, more))
    assert table.attrs["by"] == "source" and table.paired_low.isna().all()
    assert set(compare(load_results(one, more, one), by="agent").games) == {40}


def test_a_baseline_may_be_a_source_however_its_path_is_spelled(run):
    one, more = run("one").folder, run("more", seeds=1).folder
    table = compare(load_results(one, more), baseline=f"{more}/")
    assert table.attrs["by"] == "source" and set(table.baseline) == {str(more)}


def test_two_policies_saved_under_one_name_are_not_pooled(run, tmp_path):
    folders = []
    for seed, iterations in enumerate([1, 20]):
        file = tmp_path / "mine.safetensors"
        file.unlink(missing_ok=True)
        command("solve", "drill", "--iterations", iterations, "--out", file)
        folders.append(run(f"run{seed}", agents=[file.name, "random"], seeds=seed).folder)
    results = load_results(*folders)
    assert len(compare(results, by="source")) == 4
    with pytest.raises(InputError, match="differ in the policy file for mine"):
        compare(results, by="agent")


def test_other_rules_of_the_same_name_are_not_pooled(run, tmp_path):
    text = "{version: 1, extends: drill, name: drill, blue: {isr: 0}}"
    (tmp_path / "poor.yaml").write_text(text, encoding="utf-8")
    results = load_results(run("one").folder, run("poor", scenarios="poor.yaml").folder)
    assert compare(results, by="agent").scenario.nunique() == 2
    assert len(compare(results, by="source")) == 4


def test_peoples_games_join_the_same_tables_once_they_are_over(run, record, tmp_path):
    games, unfinished = [record(seed) for seed in range(4)], record(9, over=False)
    results = load_results(run().folder, tmp_path / "class", games[0].path)
    people = results.episodes.query("agent == 'human'")
    assert people.score.tolist() == [game.history.state.returns[Side.BLUE] for game in games]
    assert results.left_out == [unfinished.path] and people.misread.isna().all()
    assert results.moves.query("episode == @people.index[0]").text.iloc[0] == FORMULA
    row = compare(results).query("agent == 'human'").squeeze()
    assert (row.games, row.baseline, row.baseline_games) == (4, "random", 20)
    assert pd.isna(row.paired_low) and row.low < row.difference < row.high


def test_players_text_stays_text_in_csv_files(record, tmp_path):
    score = record(1).history.state.returns[Side.BLUE]
    assert command("compare", tmp_path / "class", "--csv", tmp_path / "csv").exit_code == 0

    def first(name):
        with (tmp_path / "csv" / name).open(encoding="utf-8-sig", newline="") as file:
            return next(csv.DictReader(file))

    assert first("moves.csv")["text"] == "'=HYPERLINK(\"x\");'+1\n'@wait"
    assert first("episodes.csv")["names"] == "'-Student"
    assert float(first("episodes.csv")["score"]) == score < 0
    with pytest.raises(InputError, match="Give --csv a new"):
        command("compare", tmp_path / "class", "--csv", tmp_path / "csv")


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("episodes.jsonl", lambda text: text[:-9], "line 80: damaged"),
        ("episodes.jsonl", lambda text: text.partition("\n")[2], "has 79 games"),
        ("episodes.jsonl", lambda text: text.replace('"seed":0', '"seed":NaN'), "line 1: damaged"),
        ("report.json", lambda text: text.replace('"version": 1', '"version": 2'), "Upgrade"),
        ("report.json", lambda text: text.replace('"cells"', '"rows"'), "damaged"),
        ("manifest.json", lambda text: text.replace('"finished"', '"unfinished"'), "not finished"),
    ],
)
def test_a_damaged_run_is_refused(run, name, damage, message):
    path = run().folder / name
    path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_results(path.parent)


def test_smoke_runs_and_compares_from_the_command_line(tmp_path):
    assert command("run", "smoke", "--out", tmp_path / "a", "--games", 10).exit_code == 0
    assert len(pd.read_json(tmp_path / "a" / "episodes.jsonl", lines=True)) == 240
    assert re.search(r"heavy +red +cfr +20 ", command("compare", tmp_path / "a").stdout)
    found = json.loads(command("compare", tmp_path / "a", "--by", "preset", "--json").stdout)
    red = found["rows"][-1]
    assert (red["agent"], red["side"], red["preset"]) == ("cfr", "red", "heavy")
    assert red["exact"] > 0.02
