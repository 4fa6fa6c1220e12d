"""The benchmarks of how well policies play."""

import pytest

from benchmarks.exceptions import random_exceptions
from ssa_wargame.agents import load_policy
from ssa_wargame.envs import load_game
from ssa_wargame.envs.core import Attempt, Order
from ssa_wargame.experiments.exploitability import evaluate


def test_exceptions_come_at_their_chance_and_over_all_effects(blue_view):
    instead = random_exceptions(0.25)
    moves = [instead(blue_view, Order("wait"), seed) for seed in range(2000)]
    effects = [move.effect for move in moves if isinstance(move, Attempt)]
    assert len(effects) == pytest.approx(500, abs=60)
    assert set(effects) == set(blue_view.scenario.effects_of(blue_view.side))


def test_a_match_without_exceptions_agrees_with_the_exact_scores(rows):
    (row,) = rows("exceptions", "random", "--scenario", "drill", "--chance", 0, "--games", 1200)
    game = load_game("drill")
    random, doctrine = (load_policy(name, game) for name in ("random", "doctrine"))
    as_blue, as_red = (
        -evaluate(game, random, doctrine).value,
        evaluate(game, doctrine, random).value,
    )
    assert (row["as_blue"], row["as_red"]) == pytest.approx((as_blue, as_red), abs=0.1)
    assert row["low"] < (as_blue + as_red) / 2 < row["high"]


@pytest.mark.slow
def test_the_team_benchmark_pairs_its_games_and_trains_each_run_once(rows, tmp_path):
    (tmp_path / "pair.yaml").write_text("extends: drill\nred: {vehicles: [A, B]}", encoding="utf-8")
    (config := tmp_path / "red.yaml").write_text(
        "{version: 1, learner: mappo, scenario: pair.yaml, side: red, iterations: 1,"
        " opponent: {policy: doctrine}}",
        encoding="utf-8",
    )
    command = ("teams", "--config", config, "--seeds", 2, "--games", 20, "--out", tmp_path / "out")
    found = rows(*command)
    means = {row["name"]: row["mean"] for row in found}
    assert means["mappo − doctrine"] == pytest.approx(means["mappo"] - means["doctrine"])
    assert {"mappo − ippo", "mappo − mappo-no-cover"} < set(means)
    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("policy.safetensors")}
    assert rows(*command) == found
    assert len(written) == 6 and all(p.stat().st_mtime_ns == at for p, at in written.items())
    assert (tmp_path / "out" / "teams.png").is_file()
