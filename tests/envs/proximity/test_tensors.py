import numpy as np

from ssa_wargame.envs.tensors import layout_of


def cells(game, view):
    layout = layout_of(game.engine)
    return {
        name: {tuple(at.tolist()): round(float(part[tuple(at)]), 3) for at in np.argwhere(part)}
        for name, part in layout.parts(layout.encode(view)).items()
        if part.any()
    }


def test_blues_tensor(play):
    game = play("optical 2, drain_isr wins, saw 2, learn_target wins, hold")
    assert cells(game, game.blue) == {
        "side": {(0,): 1},
        "turn": {(2,): 1},
        "slot": {(0,): 1},
        "budget": {(0,): round(4 / 14, 3)},
        "burns": {(0,): 1},
        "tracks": {(1, 1): 1},
        "orders": {(0, 0, 2): 1},
        "reports": {(0, 0, 2): 1},
        "exceptions": {(1, 0, 0, 4): 1, (1, 0, 0, 13): 1},
        "drained": {(0, 0): round(3 / 14, 3)},
        "learned": {(1, 0): 0.2},
    }


def test_red_can_tell_an_ended_game_from_waiting_for_blue(play):
    waiting, ended = play("wait, hold"), play("wait, hold, accuse 1")
    assert cells(ended, ended.red) == cells(waiting, waiting.red) | {"over": {(0,): 1}}


def test_reds_tensor(play):
    game = play("wait, shadow 3, radar", effects={})
    assert cells(game, game.red) == {
        "side": {(1,): 1},
        "turn": {(1,): 1},
        "slot": {(0,): 1},
        "budget": {(0,): 0.875},
        "target": {(1,): 1},
        "places": {(0, 3): 1},
        "cue": {(0,): 1},
        "orders": {(0, 0, 3): 1},
        "cues": {(1, 0): 1},
    }
