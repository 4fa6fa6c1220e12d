import numpy as np
import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.learning.meta_game import alpharank_weights, nash_weights
from ssa_wargame.agents.learning.psro import Psro
from ssa_wargame.agents.solver.form import form_of
from ssa_wargame.agents.solver.policy_strategy import strategy_of
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.envs import Side
from ssa_wargame.experiments.exploitability import evaluate


def run(game, name, rounds, **changes):
    psro = Psro(load_training(name, scenario="drill", **changes)[0], game)
    return psro, [psro.iterate(iteration) for iteration in range(1, rounds + 1)]


def test_exact_responses_reach_the_equilibrium(drill):
    psro, figures = run(drill, "psro-exact", 25)
    found = evaluate(drill, psro.policy())
    assert found.exploitability < 1e-6
    assert found.value == pytest.approx(0.5884, abs=1e-4)
    # The first gains are those of best responses to uniform play.
    assert (figures[0]["blue_gain"] + figures[0]["red_gain"]) / 2 == pytest.approx(0.8107, abs=1e-4)


@pytest.mark.parametrize("weights", ["nash", "uniform"])
def test_the_exported_policy_scores_as_the_mixture_does(weights, drill, tmp_path):
    psro, _ = run(drill, "psro-exact", 6, weights=weights)
    form = form_of(drill.engine)
    psro.policy().save(tmp_path / "psro.safetensors", {})
    exported = load_policy(tmp_path / "psro.safetensors", drill)
    blue, red = (strategy_of(exported, drill, form, side) for side in Side)
    for ours, theirs in zip((blue, red), psro.policy().solution.profile, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=5e-5)
    members = [form.sequences[Side.RED].normalised(plan) for plan in psro.plans[Side.RED].toarray()]
    scores = [form.value((blue, member)) for member in members]
    np.testing.assert_allclose(scores, psro.weights[Side.BLUE] @ psro.table, atol=1e-4)


@pytest.mark.slow
def test_learned_responses_gain_nearly_what_exact_ones_do(drill):
    psro, figures = run(drill, "psro-learned", 6)
    assert (figures[0]["blue_gain"] + figures[0]["red_gain"]) / 2 > 0.9 * 0.8107
    assert evaluate(drill, psro.policy()).exploitability < 0.6


def test_nash_weights_in_a_game_with_a_known_answer():
    blue, red = nash_weights(np.array([[2.0, -1.0, -5.0], [-1.0, 1.0, -5.0]]))
    np.testing.assert_allclose(blue, [0.4, 0.6])
    np.testing.assert_allclose(red, [0.4, 0.6, 0.0])


def test_alpharank_shares_a_cycle_and_drops_what_is_dominated():
    blue, red = alpharank_weights(np.array([[1.0, -1.0, -5.0], [-1.0, 1.0, -5.0]]))
    np.testing.assert_allclose(blue, [0.5, 0.5], atol=1e-3)
    np.testing.assert_allclose(red, [0.5, 0.5, 0.0], atol=1e-3)
    blue, red = alpharank_weights(np.array([[1.0, 2.0], [0.0, 0.5], [3.0, 4.0]]))
    assert (blue.argmax(), red.argmax()) == (1, 1)
