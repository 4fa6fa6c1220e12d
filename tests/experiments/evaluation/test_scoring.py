import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.envs import load_game
from ssa_wargame.experiments.evaluation.scoring import Exact, Sampled
from ssa_wargame.experiments.exploitability import evaluate


def test_the_intervals_hold_the_exact_scores():
    game = load_game("skirmish")
    doctrine, cfr = load_policy("doctrine", game), load_policy("cfr", game)
    blue, red = -evaluate(game, doctrine, cfr).value, evaluate(game, cfr, doctrine).value
    found, scores = Sampled(game, 800).match(doctrine, cfr), (blue, red, (blue + red) / 2)
    assert [part.mean for part in Exact(game).match(doctrine, cfr)] == pytest.approx(scores)
    for (_, low, high), exact in zip(found, scores, strict=True):
        assert low < exact < high < low + 0.25


def test_a_policy_is_asked_once_however_many_it_meets():
    game, asked = load_game("drill"), []
    exact, doctrine = Exact(game, asked.append), load_policy("doctrine", game)
    exact.evaluate(doctrine, doctrine)
    once = list(asked)
    exact.match(doctrine, load_policy("random", game))
    assert asked == once != []
