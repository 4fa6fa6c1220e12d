import pytest
from goldens import measured, stored


def alike(now, then):
    """Equal, but for a float's last digits, which differ between processors."""
    if isinstance(then, dict):
        return now.keys() == then.keys() and all(alike(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(alike, now, then))
    return now == (pytest.approx(then, abs=1e-5) if isinstance(then, float) else then)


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
    changed = [key for key in then if not alike(now[key], then[key])]
    assert {key: now[key] for key in changed} == {key: then[key] for key in changed}
