from itertools import repeat

import pytest
from goldens import measured, stored

# Solving again after an exception magnifies the last digits, which differ between processors.
LOOSER = {"cfr plays capstone": 0.02}


def alike(now, then, within=1e-5):
    """Equal, but for a float's last digits, which differ between processors."""
    if isinstance(then, dict):
        return now.keys() == then.keys() and all(alike(now[key], then[key], within) for key in then)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(alike, now, then, repeat(within)))
    return now == (pytest.approx(then, abs=within) if isinstance(then, float) else then)


@pytest.mark.parametrize(
    "name",
    [
        "environments",
        pytest.param("games", marks=pytest.mark.slow),
        pytest.param("values", marks=pytest.mark.slow),
        pytest.param("rulings", marks=pytest.mark.model),
    ],
)
def test_the_proximity_game_gives_what_it_gave(name):
    now, then = measured(name), stored(name)
    changed = [key for key in then if not alike(now[key], then[key], LOOSER.get(key, 1e-5))]
    assert {key: now[key] for key in changed} == {key: then[key] for key in changed}
