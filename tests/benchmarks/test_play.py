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
def test_the_team_benchmark_gives_each_seats_gain_and_trains_each_run_once(rows, tmp_path):
    (config := tmp_path / "team.yaml").write_text(
        "{version: 1, learner: ppo, scenario: drill, control: asset, iterations: 60, games: 512,"
        " evaluations: 1, opponent: {policy: doctrine}, averaging: 1.0}",
        encoding="utf-8",
    )
    command = ("teams", config, "--seeds", 2, "--games", 20_000, "--out", tmp_path / "out")
    found, game = rows(*command), load_game("drill")
    scripted = evaluate(game, "doctrine").value
    teams = sorted(tmp_path.rglob("policy.safetensors"))
    as_blue = [scripted - evaluate(game, team, "doctrine").value for team in teams]
    as_red = [evaluate(game, "doctrine", team).value - scripted for team in teams]
    assert [row["by_seed"] for row in found if row["against"] == "doctrine"] == [
        pytest.approx(e, abs=0.04) for e in (as_blue, as_red)
    ]
    assert min(as_blue + as_red) > 0.05
    written = {path: path.stat().st_mtime_ns for path in teams}
    assert rows(*command) == found
    assert all(path.stat().st_mtime_ns == at for path, at in written.items())
