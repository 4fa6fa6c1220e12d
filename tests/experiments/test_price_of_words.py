import pandas as pd
import pytest
from scipy import stats
from typer.testing import CliRunner

from benchmarks.__main__ import app
from ssa_wargame.envs import InputError
from ssa_wargame.experiments.results import load_results

TALK = {"none": {}, "plain": {"agent": 0}, "chatty": {"agent": 0.5}, "hears": {"opponent": 0}}


def words(folder, out):
    arguments = ["words", str(folder), "--out", str(out)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_a_change_is_paired_by_dice_and_averaged_over_the_seats(run, stand_in_opens, tmp_path):
    folder = run(agents="random", talk=TALK, games=10, rulings="once").folder
    assert "chatty" in words(folder, tmp_path / "words").stdout
    table = pd.read_csv(tmp_path / "words" / "benchmark.csv").set_index(["talk", "side"])
    episodes = load_results(folder).episodes
    scores = episodes.groupby(["talk", "game"]).score.mean()
    test = stats.ttest_rel(scores["chatty"], scores["none"])
    row = table.loc["chatty", "both"]
    assert (row.low, row.high) == pytest.approx(test.confidence_interval(), abs=1e-4)
    assert table.change["none"].eq(0).all()
    assert 0 < pd.read_csv(tmp_path / "words" / "effects.csv").games.sum() <= 20
    assert pd.read_csv(tmp_path / "words" / "misread.csv").times.sum() >= episodes.misread.sum()
    assert (tmp_path / "words" / "benchmark.png").stat().st_size > 10_000


def test_a_run_with_no_words_is_refused(run, tmp_path):
    with pytest.raises(InputError, match="no one speaks"):
        words(run().folder, tmp_path / "words")


def test_a_talkers_games_are_paired_within_each_opponent(run, stand_in_opens, tmp_path):
    talk, opponents = {"none": {}, "chosen": {"agent": "chosen"}}, ["doctrine", "random"]
    folder = run(agents="talkers:Scripted", opponents=opponents, talk=talk, rulings="once").folder
    words(folder, out := tmp_path / "words")
    table = pd.read_csv(out / "benchmark.csv").query("side == 'both' and talk == 'chosen'")
    scores = load_results(folder).episodes.groupby(["talk", "opponent"]).score.mean()
    changes = (scores["chosen"] - scores["none"]).to_dict()
    assert table.set_index("opponent").change.to_dict() == pytest.approx(changes, abs=1e-4)
    assert set(pd.read_csv(out / "effects.csv").effect) == {"extra_pass", "decoy"}
    assert pd.read_csv(out / "rulings.csv").times.sum() == table.exceptions.sum()
