import pytest

from ssa_wargame.envs import Attempt, Side, load_engine


def test_the_target_is_drawn_at_even_odds_and_told_to_red_alone(scenario):
    engine, count = load_engine(scenario), len(scenario.sentinels)
    outcomes = engine.chance_outcomes(engine.opening().position)
    assert outcomes == tuple((k, 1 / count) for k in range(count))
    drawn = [engine.apply(engine.opening(), k) for k in range(count)]
    assert [engine.view(s, Side.RED).own.target for s in drawn] == list(scenario.sentinels)
    assert all(engine.view(s, Side.BLUE) == engine.view(drawn[0], Side.BLUE) for s in drawn)


def test_blue_gives_all_its_orders_then_each_vehicle_moves_then_reports_come(play, crowd):
    game, movers = play(**crowd), []
    for words in ("optical 1", "optical 2", "hold", "hold", "saw none", "saw 2", "wait"):
        movers.append(game.state.mover)
        game = game.then(words)
    assert movers == [Side.BLUE, Side.BLUE, Side.RED, Side.RED, None, None, Side.BLUE]


def test_the_final_call_is_one_order_however_many_a_turn_has(play, crowd):
    assert play("wait, wait, hold, hold, wait", turns=1, **crowd).state.over


def test_a_report_waiting_for_its_roll_does_not_show_in_reds_view(play):
    looked = play("optical 1, hold")
    assert looked.state.at_chance
    assert looked.red == play("wait, hold").red


@pytest.mark.parametrize(
    ("chance", "outcomes"), [(0.25, ((0, 0.75), (1, 0.25))), (0, ((0, 1),)), (1, ((1, 1),))]
)
def test_an_exception_is_rolled_at_its_ruled_chance(play, chance, outcomes):
    engine, state = play()
    state = engine.apply(state, Attempt("more_isr", None, chance))
    assert engine.chance_outcomes(state.position) == outcomes
