import pytest

from benchmarks.counter_drone import sampling
from ssa_wargame.envs import InputError, load_game, load_scenario


def test_a_timed_process_starts_with_no_compiled_code_and_then_keeps_it():
    second = "import os; os.mkdir(os.environ['NUMBA_CACHE_DIR'] + '/compiled')"
    with pytest.raises(InputError, match=r"(?s)timed process failed.*FileExistsError"):
        sampling._process_seconds("-S", "-c", second)
    assert tuple(sampling._process_seconds("-S", "-c", "")) == sampling.STARTS


@pytest.mark.slow
def test_the_ratio_is_of_the_whole_game_to_openspiels_faster_solver(rows):
    found = rows("drone-sampling", "--seeds", 3, "--seconds", 0)
    middle, worst, python, compiled, whole, _, ratio, _ = (row["figure"] for row in found)
    assert 0 < middle <= worst < 0.05
    assert ratio == pytest.approx(whole / max(python, compiled))


@pytest.mark.slow
def test_a_start_that_takes_all_the_time_leaves_none_for_solving():
    game = load_game(load_scenario("tripwire").changed(turns=3))
    _, iterations, above, _ = sampling._from_floor(game, 1, {"compiling": 2})
    assert iterations.figure == 0 and above.figure > 0
