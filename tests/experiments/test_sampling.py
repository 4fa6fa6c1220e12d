from ssa_wargame.agents import load_policy
from ssa_wargame.envs import load_game
from ssa_wargame.experiments.exploitability import evaluate
from ssa_wargame.experiments.sampling import sample_match


def test_the_intervals_hold_the_exact_scores():
    game = load_game("skirmish")
    doctrine, cfr = load_policy("doctrine", game), load_policy("cfr", game)
    blue, red = -evaluate(game, doctrine, cfr).value, evaluate(game, cfr, doctrine).value
    found = sample_match(game, doctrine, cfr, games=800)
    for (_, low, high), exact in zip(found, (blue, red, -(blue + red) / 2), strict=True):
        assert low < exact < high < low + 0.25
