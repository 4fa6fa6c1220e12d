import numpy as np
import pytest

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.learning.torch_config import MmdConfig
from ssa_wargame.agents.talker import Talker
from ssa_wargame.envs import InputError, Side, load_game, load_scenario
from ssa_wargame.envs.tensors import layout_of
from ssa_wargame.experiments.training.runs import check_training, train

# A protest that is worth far more than any order, and a cover story that backfires.
EFFECTS = {
    name: {"success": {"kind": "score", "payoff": -3}} for name in ("protest", "cover_story")
}
RULES = load_scenario("drill").changed(effects=EFFECTS)
TALK = {"protest": 0.9, "cover_story": 0.9, "decoy": 0.5}


def config(**changes):
    small = {"games": 128, "hidden_layers": [32], "iterations": 60, "evaluations": 1}
    options = {"talk": TALK, "critic": "action", "exploration": 0.1} | small | changes
    return MmdConfig(version=1, learner="mmd", scenario="drill", **options)


@pytest.fixture(scope="module")
def talker(tmp_path_factory):
    settings = config(exceptions={"games": 8, "chance": 0.2})
    return load_policy(train(settings, RULES, tmp_path_factory.mktemp("run")), load_game(RULES))


def test_it_learns_which_exception_pays_and_makes_only_one(talker):
    engine, dice, made = talker.game.engine, np.random.default_rng(0), []
    for seed in range(100):
        state = engine.opening()
        while not (state := engine.settle(state, seed)[0]).over:
            view = engine.view(state, state.mover)
            attempts, orders = talker.attempts(view), talker.probabilities(view)
            chances = [*attempts.values(), *(orders * (1 - sum(attempts.values())))]
            moves = [*attempts, *range(len(orders))]
            state = engine.apply(state, moves[dice.choice(len(moves), p=chances)])
        assert all(len(state.position.own(side).tried) <= 1 for side in Side)
        made += state.position.blue.tried + state.position.red.tried
    assert made.count("protest") > 90 and made.count("cover_story") < 10
    assert talker.talk == TALK


def test_a_file_whose_outputs_are_not_its_effects_is_refused(talker, tmp_path):
    path = tmp_path / "talker.safetensors"
    Talker(talker.game, talker.layers, {"protest": 0.9}).save(path, {})
    with pytest.raises(InputError, match="damaged: Red's layers do not lead"):
        load_policy(path, talker.game)


def test_a_config_that_cannot_talk_says_why():
    with pytest.raises(InputError, match="drill has no effect 'magic'"):
        check_training(config(talk={"magic": 0.5}), RULES)
    with pytest.raises(ValueError, match="need control by side"):
        config(control="asset")


def test_it_takes_no_notice_of_what_its_opponent_declares(talker):
    layout = layout_of(talker.game.engine)
    cells = layout.parts(np.arange(layout.size))["exceptions"]
    for side in Side:
        weights = talker.layers[side][0].weight
        assert weights[:, cells[:, side].ravel()].any()
        assert not weights[:, cells[:, side.opponent].ravel()].any()


def test_it_can_learn_against_a_team(tmp_path):
    team = train(config(talk={}, control="asset", iterations=1), RULES, tmp_path)
    extra = {"opponent": {"policy": str(team)}, "exceptions": {"games": 4, "chance": 0.2}}
    with config(games=8, **extra).start(load_game(RULES)) as learner:
        assert learner.iterate(1)["decisions"] > 8
