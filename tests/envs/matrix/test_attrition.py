import random
from collections import Counter
from math import sqrt

import pytest

from ssa_wargame.envs.matrix.attrition import Fighter, endings, odds_lines
from ssa_wargame.envs.matrix.parts import Combat


def simulated(first, second, law, stops, dice):
    """In continuous time: each force's next hit has its own exponential clock."""
    a, b = first.strength, second.strength
    while first.strength - a < stops[0] and second.strength - b < stops[1]:
        rates = (first.quality * a, second.quality * b)
        if law == "linear":
            rates = (rates[0] * b, rates[1] * a)
        if dice.expovariate(rates[0]) < dice.expovariate(rates[1]):
            b -= 1
        else:
            a -= 1
    return first.strength - a, second.strength - b


@pytest.mark.parametrize("law", ["square", "linear"])
@pytest.mark.parametrize(("breaks_at", "stops"), [(1.0, (7, 10)), (0.3, (3, 3))])
def test_the_distribution_agrees_with_a_simulation(law, breaks_at, stops):
    first, second, dice, games = Fighter(7, 2.0), Fighter(10, 1.0), random.Random(0), 20_000
    seen = Counter(simulated(first, second, law, stops, dice) for _ in range(games))
    exact = {
        e.losses: e.chance for e in endings(first, second, Combat(law=law, breaks_at=breaks_at))
    }
    assert sum(exact.values()) == pytest.approx(1) and seen.keys() <= exact.keys()
    for losses, chance in exact.items():
        assert abs(seen[losses] / games - chance) < 4 * sqrt(chance * (1 - chance) / games)


@pytest.mark.parametrize(
    ("law", "left"), [("square", sqrt(1000**2 - 1.5 * 600**2)), ("linear", 1000 - 1.5 * 600)]
)
def test_large_forces_follow_lanchesters_equations(law, left):
    ends = endings(Fighter(1000, 1.0), Fighter(600, 1.5), Combat(law=law, breaks_at=1.0))
    assert sum((1000 - e.losses[0]) * e.chance for e in ends) == pytest.approx(left, rel=0.005)


def test_the_odds_in_words_hold_the_whole_distribution():
    ends = endings(Fighter(2, 1.0), Fighter(1, 1.0), Combat(breaks_at=1.0))
    assert odds_lines(("A", "B"), ends) == [
        "83.3%: A holds the field, and B loses 1. A loses 0 (66.7%), 1 (16.7%).",
        "16.7%: B holds the field, and A loses 2. B loses 0 (16.7%).",
    ]
