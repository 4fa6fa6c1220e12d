import pytest

from ssa_wargame.envs import InputError, load_scenario, ssa_proximity_v0
from ssa_wargame.experiments import env_speed
from ssa_wargame.experiments.env_speed import Comparison, Timing, compare_speeds, time_games

ONE_TURN = load_scenario().changed(turns=1)  # always Blue, Red and the final call


def test_only_moves_count_as_steps():
    assert time_games(ssa_proximity_v0.env(ONE_TURN), games=7).steps == 21


@pytest.mark.parametrize("same_sampler", [False, True])
def test_both_environments_play_every_game_and_a_seed_repeats_them(same_sampler):
    first, again = (compare_speeds(ONE_TURN, 105, 3, same_sampler) for _ in range(2))
    assert first.wargame.steps == 3 * 105
    assert 5 * 105 <= first.tictactoe.steps <= 9 * 105
    assert again.tictactoe.steps == first.tictactoe.steps


def test_the_ratio_is_of_steps_a_second():
    assert Comparison(wargame=Timing(600, 2.0), tictactoe=Timing(100, 1.0)).ratio == 3


def test_a_missing_pygame_says_what_to_install(monkeypatch):
    monkeypatch.setattr(env_speed, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install pygame-ce"):
        compare_speeds(games=1)
