from ssa_wargame.envs import Order


def test_tracks_hold_the_latest_look_and_approaches_every_contact(play):
    view = play("optical 2, shadow 1, saw 2, radar, hold, saw 1, optical 3, hold, saw none").blue
    assert view.tracks == {1: (2, "radar", True), 2: (2, "radar", False), 3: (3, "optical", False)}
    assert view.approaches == [(1, 2), (2, 1)]


def test_reds_approaches_are_the_times_that_a_vehicle_went_close(play, crowd):
    script = "wait, wait, shadow 1, dash 3 fails, wait, wait, hold, close, wait, wait, close, hold"
    assert play(script, effects={"dash": {"cost": 3}}, **crowd).red.approaches == [(2, 3), (3, 1)]
    assert play("wait, dazzle 1 wins, wait, dash 2 wins").red.approaches == [(2, 2)]


def test_a_side_has_no_orders_off_its_turn(play):
    assert play().red.legal_orders == []
    assert play().red.refusal(Order("hold")) == "It is not Red's move."
    assert play("wait, hold, accuse 1").blue.refusal(Order("wait")) == "The game is over."
