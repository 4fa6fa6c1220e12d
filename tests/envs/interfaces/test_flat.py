import pickle

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test

from ssa_wargame.envs import IllegalMoveError, ssa_proximity_v0
from ssa_wargame.envs.interfaces.flat import FlatEnv


@pytest.mark.parametrize(("scenario", "control"), [("drill", "side"), ("campaign", "asset")])
def test_all_agents_have_the_same_spaces_and_any_action_plays(scenario, control):
    env = pickle.loads(
        pickle.dumps(FlatEnv(ssa_proximity_v0.parallel_env(scenario, control=control)))
    )
    first = env.possible_agents[0]
    for agent, seen in env.reset(seed=0)[0].items():
        assert env.action_space(agent) == env.action_space(first)
        assert seen in env.observation_space(first)
    parallel_api_test(env, 100)


def test_an_action_off_the_mask_is_played_as_the_first_on_it():
    plain = ssa_proximity_v0.parallel_env("drill")
    flat = FlatEnv(ssa_proximity_v0.parallel_env("drill"))
    plain.reset(seed=0)
    flat.reset(seed=0)
    with pytest.raises(IllegalMoveError):
        flat.step({"blue": 12, "red": 0})
    seen, *_, infos = flat.step({"blue": 1, "red": 5})
    expected, *_ = plain.step({"blue": 1, "red": 0})
    assert infos == {"blue": {}, "red": {"illegal": "The mask of red does not allow 5."}}
    for agent, parts in expected.items():
        assert np.array_equal(seen[agent], [*parts["observation"], *parts["action_mask"]])
