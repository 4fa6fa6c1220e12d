import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

from ssa_wargame.envs import Attempt, IllegalMoveError, Order, load_engine, load_scenario


@pytest.mark.parametrize(
    ("script", "move", "reason"),
    [
        ("", 4, "The radar has no pass"),
        ("", 11, "Blue's actions are 0 to 10, not 11."),
        ("", -1, "Blue's actions are 0 to 10, not -1."),
        ("", 1.0, "An action is a whole number, not 1.0."),
        ("", None, "An action is a whole number, not None."),
        ("", "wait", "An action is a whole number, not 'wait'."),
        ("", Order("hold"), "'hold' is not one of Blue's orders."),
        ("", Order("optical", 4), "'optical 4' is not one of Blue's orders."),
        ("optical 1, hold", 2, "Chance cannot give 2 here."),
        ("optical 1, hold", Order("wait"), "Chance cannot give wait here."),
        ("wait, hold, accuse 1", 0, "The game is over."),
    ],
)
def test_an_illegal_move_raises_with_its_reason(play, script, move, reason):
    engine, state = play(script)
    with pytest.raises(IllegalMoveError, match=reason):
        engine.apply(state, move)


def test_an_order_and_its_number_are_one_move(play):
    engine, state = play()
    assert engine.apply(state, np.int64(2)) == engine.apply(state, Order("optical", 2))


@pytest.mark.parametrize("one", [1.0, np.int64(1), True])
def test_a_number_of_another_type_does_not_reach_other_games(play, one):
    game = play("wait", description=f"An engine with empty caches, for {type(one).__name__}.")
    game.engine.apply(game.state, Order("shadow", one))
    game.engine.apply(game.engine.apply(game.state, Attempt("dash", one, np.float32(0.5))), 1)
    for script in ("shadow 1", "dash 1 wins"):
        assert type(game.then(script).red.own.places[0].sentinel) is int


def test_equal_scenarios_share_an_engine_through_copy_and_pickle(play):
    engine = load_engine("drill")
    assert load_engine(load_scenario("drill").changed()) is engine
    assert pickle.loads(pickle.dumps(engine)) is copy.deepcopy(engine) is engine
    state = play("extra_pass wins, decoy 1 wins").state
    assert pickle.loads(pickle.dumps(state)) == state


def test_importing_the_environments_loads_no_learner_and_no_model():
    heavy = {"torch", "ray", "numba", "transformers", "ollama", "ssa_wargame.agents"}
    code = (
        "import sys; from ssa_wargame.envs import ssa_proximity_v0; ssa_proximity_v0.env().reset();"
        f"print(sorted({heavy} & set(sys.modules)))"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert result.stdout.strip() == "[]"
