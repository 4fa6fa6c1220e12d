import numpy as np
import pytest
from gymnasium.spaces import Discrete

from ssa_wargame.envs.interfaces.action_space import Actions


def test_samples_are_gymnasiums_own():
    ours, theirs = Actions(5, seed=1), Discrete(5, seed=1)
    for mask in [None, *np.random.default_rng(0).integers(2, size=(300, 5), dtype=np.int8)]:
        drawn, expected = ours.sample(mask), theirs.sample(mask)
        assert (drawn, type(drawn)) == (expected, type(expected))


@pytest.mark.parametrize(
    "mask", [np.int8([1, 2]), np.int8([1, -1]), np.int8([1]), np.int64([1, 0]), [1, 0]], ids=repr
)
def test_a_bad_mask_is_still_refused(mask):
    with pytest.raises(AssertionError, match="mask"):
        Actions(2).sample(mask)
