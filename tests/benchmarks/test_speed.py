"""The benchmarks of speed count the right steps, and divide the right way round."""

import shutil
from itertools import count

import pyspiel
import pytest

from benchmarks import CHECKOUT, environments, timing
from benchmarks.beside import compared
from benchmarks.random_play import (
    aec_games,
    batch_steps,
    from_masks,
    from_spaces,
    openspiel_games,
    parallel_games,
)
from ssa_wargame.envs import InputError, load_game, load_scenario, ssa_proximity_v0

ONE_TURN = load_scenario().changed(turns=1)  # always Blue, Red and the final call


@pytest.fixture
def ticking(monkeypatch):
    """Each look at the clock finds it a second later."""
    monkeypatch.setattr(timing, "perf_counter", count().__next__)


def test_work_is_repeated_for_the_time_and_rivals_take_turns(ticking):
    assert timing.repeated(lambda: 5, seconds=3) == (15, 3)
    assert timing.repeated(lambda: 5, seconds=0).rate == 5
    calls = count()
    assert timing.in_turns(dict.fromkeys("ab", calls.__next__), 3) == {
        "a": [0, 3, 4],
        "b": [1, 2, 5],
    }


def test_only_decisions_count_as_steps():
    env, parallel = ssa_proximity_v0.env(ONE_TURN), ssa_proximity_v0.parallel_env(ONE_TURN)
    for work in (
        aec_games(env, from_masks(0), 0),
        aec_games(env, from_spaces(env, 0), 0),
        parallel_games(parallel, from_masks(0), 0),
        openspiel_games(load_game(ONE_TURN), 0),
    ):
        assert {work() for _ in range(7)} == {3}
    assert batch_steps(ssa_proximity_v0.batch_env(ONE_TURN, 8))() == 8
    kuhn = openspiel_games(pyspiel.load_game("kuhn_poker"), 0)
    assert {kuhn() for _ in range(50)} == {2, 3}


def test_each_environment_is_set_beside_its_own_peer(rows, ticking):
    options = ("--scenario", "drill", "--games", 64, "--seconds", 0, "--by-asset")
    aec, by_asset, batch, assets = rows("environments", *options)
    assert 3 <= aec["steps_a_second"] <= 5 <= aec["peer_steps_a_second"] <= 9
    assert (by_asset["peer"], batch["peer"]) == ("tictactoe_v3", "leduc_poker")
    assert batch["steps_a_second"] == assets["steps_a_second"] == 64
    assert batch["ratio"] == 64 / batch["peer_steps_a_second"]


def test_a_missing_pygame_says_what_to_install(rows, monkeypatch):
    monkeypatch.setattr(environments, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install pygame-ce"):
        rows("environments")


def test_a_speed_up_is_their_time_over_ours_round_by_round():
    ours, theirs = ([{"task": s} for s in each] for each in ([1, 2, 8], [3, 4, 8]))
    assert list(compared(ours, theirs)) == [("task", 2, 4, 2, 1, 3)]


@pytest.mark.slow
def test_a_slower_checkout_is_found_slower(rows, tmp_path):
    for folder in ("envs", "configs"):
        ignore = shutil.ignore_patterns("*.safetensors")
        shutil.copytree(CHECKOUT / folder, tmp_path / folder, ignore=ignore)
    with (tmp_path / "envs" / "ssa_proximity_v0.py").open("a", encoding="utf-8") as file:
        file.write(
            "import time\nquick = SidesEnv.step\n"
            "SidesEnv.step = lambda *a: time.sleep(0.02) or quick(*a)\n"
        )
    (row,) = rows("beside", tmp_path, "--measure", "aec", "--rounds", 1, "--seconds", 0.3)
    assert row["their_seconds"] > 20_000 and row["speed_up"] > 3


def test_what_is_no_checkout_and_no_commit_is_refused(rows, tmp_path):
    with pytest.raises(InputError, match="neither a checkout's folder nor a commit"):
        rows("beside", tmp_path)


@pytest.mark.slow
def test_the_cost_of_a_step_is_given_up_to_the_largest_scenario(rows, ticking):
    found = rows("assets", "--seconds", 0)
    assert [row["assets"] for row in found] == [4, 7, 10, 13, 17, 21]
    # By this clock a game takes a second, and it has two parallel steps in each of 12 turns.
    assert all(row["parallel_asset"] == pytest.approx(1e6 / 24, rel=0.05) for row in found)


@pytest.mark.slow
def test_the_benchmark_reads_every_format(rows):
    found = rows("orbits", "--objects", 20)
    assert [(row["format"], row["objects"]) for row in found] == [
        (form, 20) for form in ("2le", "3le", "json", "csv", "xml", "kvn")
    ]
