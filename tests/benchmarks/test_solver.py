import pytest
from PIL import Image

from benchmarks.proximity.recovery import compare_recoveries
from benchmarks.proximity.scaling import Cell, fit, measure, plot_scaling, sized
from ssa_wargame.envs import InputError, load_game, load_scenario


def few_effects(name):
    scenario = load_scenario(name)
    dropped = dict.fromkeys(set(scenario.effects) - {"dash", "learn_target", "drain_isr"})
    return load_game(scenario.changed(effects=dropped))


@pytest.mark.slow
def test_re_solving_is_the_least_exploitable_recovery_on_skirmish():
    rows = compare_recoveries(few_effects("skirmish"))
    figures = {row.method: row.exploitability for row in rows}
    assert min(figures, key=figures.get) == "re-solve"


@pytest.mark.slow
def test_the_policy_is_timed_off_the_solved_tree_and_for_every_effect(rows):
    times = {row["task"]: row["times"] for row in rows("policy", "--scenario", "drill")}
    assert 300 <= times["a move"] <= 500 and times["a move after an exception"] >= 10
    assert times["an exception's gain, on turn 1"] == len(load_scenario("drill").effects)
    with pytest.raises(InputError, match="campaign is too large for exact figures"):
        rows("policy", "--scenario", "campaign")


def test_the_scaling_family_holds_capstone():
    assert sized(6, 3).digest == load_scenario("capstone").digest


def test_a_longer_game_carries_on_every_pattern():
    eight = sized(8, 3)
    assert [each.blind_turns for each in eight.blue.sentinels] == [(3, 6), (2, 5, 8), (1, 4, 7)]
    assert (eight.blue.radar.passes, eight.blue.isr, eight.red.fuel) == ((2, 4, 6, 8), 13, 10)


@pytest.mark.slow
def test_a_whole_solve_is_timed_or_refused(rows):
    (row,) = rows("scaling", "--solve", "--turns", 3, "--sentinels", 3)
    assert (row["sequences"], row["isr"], row["fuel"]) == (2845, 10, 8)
    assert row["exploitability"] <= 0.001
    assert row["value"] == pytest.approx(0.8355, abs=0.002)
    with pytest.raises(InputError, match="12 turns 6 sentinels: too large"):
        rows("scaling", "--solve", "--turns", 12)
    with pytest.raises(InputError, match="no --plot"):
        rows("scaling", "--solve", "--plot", "new.png")


def test_the_fit_and_the_plot(tmp_path):
    cells = [Cell(2, 2, n, n, 1.0, 3e-8 * n, 200 + 7e-5 * n) for n in (1, 10**5, 10**6, 10**7)]
    assert fit(cells, "sequences", "iteration_seconds") == pytest.approx((1, 3e-8, 1, 0))
    assert fit(cells, "sequences", "peak_megabytes") == pytest.approx((1, 7e-5, 1, 200), rel=1e-3)
    assert fit(cells[:3], "sequences", "peak_megabytes") is None
    plot_scaling(cells, tmp_path / "plot.png")
    with Image.open(tmp_path / "plot.png") as plot:
        assert len(plot.getcolors(2**16)) > 2


@pytest.mark.slow
def test_a_size_is_measured_or_skipped():
    assert measure(3, 3, gigabytes=1)[:4] == (3, 3, 249_592, 2845)
    assert measure(7, 6, gigabytes=1) is None


@pytest.mark.slow
def test_liteefg_solves_the_same_game_at_the_same_rate(rows):
    """It needs the extra `bench`, and fails without it."""
    found = {row["solver"]: row for row in rows("solver", "--scenario", "drill", "--seconds", 0)}
    ours, theirs = found["dcfr"], found["LiteEFG DCFR"]
    assert theirs["iterations"] == pytest.approx(ours["iterations"], rel=0.5)
    assert theirs["times_slower"] == theirs["target_seconds"] / ours["target_seconds"]
