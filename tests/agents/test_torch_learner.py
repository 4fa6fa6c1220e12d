import csv
import gc

import numpy as np
import psutil
import pytest
import torch

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.learning.torch_config import MmdConfig, PpoConfig
from ssa_wargame.agents.learning.torch_networks import Mlp, chosen_device
from ssa_wargame.agents.torch_learner import TorchLearner, learned_response
from ssa_wargame.envs import InputError, Side, load_game, load_scenario
from ssa_wargame.envs.interfaces.makers import batch_env
from ssa_wargame.envs.tensors import layout_of
from ssa_wargame.experiments.exploitability import evaluate, exploitability
from ssa_wargame.experiments.training.runs import LATEST, check_training, train

DRILL = load_scenario("drill")
EXCEPTIONS = {"games": 32, "chance": 0.3}


def config(learner="mmd", **changes):
    small = {"games": 128, "hidden_layers": [32], "critic_layers": [16], "minibatches": 1}
    run = {"version": 1, "learner": learner, "scenario": "drill", "iterations": 6, "evaluations": 0}
    return {"mmd": MmdConfig, "ppo": PpoConfig}[learner](**run | small | changes)


def trained(settings, game):
    with settings.start(game) as learner:
        for iteration in range(1, settings.iterations + 1):
            learner.iterate(iteration)
    return learner


def folder(tmp_path, name):
    (tmp_path / name).mkdir()
    return tmp_path / name


@pytest.mark.parametrize(
    ("learner", "critic"),
    [
        ("mmd", "view"),
        ("mmd", "action"),
        pytest.param("mmd", "state", marks=pytest.mark.slow),
        pytest.param("ppo", "view", marks=pytest.mark.slow),
    ],
)
def test_self_play_becomes_hard_to_exploit(learner, critic):
    game = load_game(DRILL)
    rates = {"entropy": {"start": 0.3, "end": 0.08}, "learning_rate": {"start": 0.03, "end": 0.01}}
    settings = config(learner, critic=critic, iterations=150, games=512, momentum=0.3, **rates)
    assert exploitability(game, trained(settings, game).policy()) < 0.811 / 4  # uniform play's


@pytest.mark.parametrize("side", Side)
def test_a_learned_response_nears_the_exact_one(side):
    game = load_game(DRILL)
    doctrine = load_policy("doctrine", game)
    rates = {"entropy": {"start": 0.4, "end": 0}, "learning_rate": {"start": 0.02, "end": 0.02}}
    rates |= {"critic": "action", "exploration": 0.2}
    settings = config("ppo", iterations=120, games=256, averaging=0.3, **rates)
    response = learned_response(settings, game, side, [doctrine])
    exact = evaluate(game, doctrine)
    if side is Side.RED:
        assert evaluate(game, doctrine, response).value > exact.ceiling - 0.07
    else:
        assert evaluate(game, response, doctrine).value < exact.floor + 0.07


def test_the_exported_file_gives_the_trained_networks_chances(tmp_path):
    game = load_game(DRILL)
    learner = trained(config(iterations=20, hidden_layers=[32, 32], exceptions=EXCEPTIONS), game)
    learner.policy().save(tmp_path / "policy.safetensors", {})
    policy = load_policy(tmp_path / "policy.safetensors", game)
    env = batch_env(DRILL, 30, seed=0, exceptions=0.2)
    for _ in range(6):
        sides, tensors, masks, *_ = env.step(env.sample())
        for number, side in enumerate(sides):
            rows = (torch.from_numpy(a[[number]]).to(learner.device) for a in (tensors, masks))
            ours = learner.networks[side].average.log_chances(*rows).exp()[0].tolist()
            theirs = policy.action_probabilities(game.wrap(env.game_state(number)))
            assert [theirs.get(action, 0) for action in range(12)] == pytest.approx(ours, abs=1e-6)


@pytest.mark.parametrize(
    "changes",
    [
        {"exceptions": EXCEPTIONS, "minibatches": 2, "precision": "bfloat16"},
        {"learner": "ppo", "critic": "state", "epochs": 2, "precision": "float32"},
        {"control": "asset", "critic": "action", "opponent": {"policy": "cfr", "share": 0.5}},
    ],
)
def test_a_resumed_run_ends_with_the_same_bytes_as_an_unbroken_one(tmp_path, changes):
    def stop(step):
        if step.iteration == 3:
            raise KeyboardInterrupt

    settings = config(checkpoint_seconds=0, device="cpu", **changes)
    whole = train(settings, DRILL, folder(tmp_path, "whole"))
    with pytest.raises(KeyboardInterrupt):
        train(settings, DRILL, folder(tmp_path, "broken"), stop)
    steps = []
    assert (
        train(settings, DRILL, tmp_path / "broken", steps.append).read_bytes() == whole.read_bytes()
    )
    assert [step.iteration for step in steps] == [4, 5, 6]


def test_a_second_thread_changes_nothing():
    options = {"critic": "action", "exploration": 0.2, "rare": 0.05, "exceptions": EXCEPTIONS}
    one, two = (trained(config(threads=n, **options), load_game(DRILL)).policy() for n in (1, 2))
    assert all(np.array_equal(array, two.arrays[name]) for name, array in one.arrays.items())


def test_the_natural_gradient_keeps_the_chances_and_lifts_a_rare_action():
    def gradient(natural):
        actor = Mlp([1, 4], torch.Generator())
        actor.biases[0].data[:] = torch.tensor([0.0, 0.0, -4.0, 9.0])
        masks = torch.tensor([[True, True, True, False]])
        chances = actor.log_chances(torch.zeros(1, 1), masks, natural).exp()[0]
        (chances @ torch.tensor([0.0, 1.0, 1.0, 0.0])).backward()
        return chances.detach(), actor.biases[0].grad

    (chances, plain), (same, natural) = gradient(0), gradient(1)
    scaled = (plain / (chances + 0.01))[:3]
    assert torch.equal(chances, same)
    assert natural.tolist() == pytest.approx([*(scaled - scaled.mean()).tolist(), 0], abs=1e-6)


def test_a_geometric_schedule_falls_by_a_constant_factor_and_cannot_reach_zero():
    settings = config(entropy={"start": 0.4, "end": 0.1})
    assert settings.value(settings.entropy, 0.5) == pytest.approx(0.2)
    with pytest.raises(ValueError, match="entropy: a geometric decay cannot meet 0"):
        config(entropy={"start": 0.4, "end": 0})


def test_exceptions_teach_nothing_before_their_time():
    game = load_game(DRILL)
    columns = layout_of(game.engine).parts(np.arange(layout_of(game.engine).size))["exceptions"]
    with config(iterations=50, exceptions=EXCEPTIONS | {"after": 0.2}).start(game) as learner:
        heeded = []
        for iteration in range(1, 15):
            learner.iterate(iteration)
            heeded.append(learner.policy().arrays["red.0.weight"][:, columns.ravel()].any())
    assert not any(heeded[:10]) and heeded[-1]


def test_another_seed_gives_another_policy():
    one, other = (trained(config(seed=seed), load_game(DRILL)).policy() for seed in (0, 1))
    assert not np.array_equal(one.arrays["red.1.bias"], other.arrays["red.1.bias"])


@pytest.mark.parametrize("network", ["actor", "critic"])
def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_last_good_policy(
    tmp_path, monkeypatch, network
):
    def poisoned(self, iteration, iterate=TorchLearner.iterate):
        if iteration == 3:
            getattr(self.networks[Side.RED], network).biases[-1].data[0] = torch.nan
        return iterate(self, iteration)

    monkeypatch.setattr(TorchLearner, "iterate", poisoned)
    with pytest.raises(InputError, match=r"diverged in iteration 3: red_\w+_loss is nan"):
        train(config(checkpoint_seconds=0), DRILL, tmp_path)
    assert load_policy(tmp_path / LATEST, load_game(DRILL)).finite
    with (tmp_path / "progress.csv").open(encoding="utf-8") as log:
        assert [row["iteration"] for row in csv.DictReader(log)] == ["1", "2"]


def test_a_scenario_too_large_for_tables_is_learned_on_the_engine():
    game = load_game(DRILL.changed(turns=20))
    assert trained(config(games=4, iterations=2), game).policy().finite


def test_a_side_that_never_moves_does_not_stop_the_run():
    game = load_game(DRILL.changed(blue={"accuse": {"from_turn": 1}}))
    with config(games=1).start(game) as learner:
        assert min(learner.iterate(n)["decisions"] for n in range(1, 20)) == 1


def test_a_gpu_is_used_if_there_is_one_and_refused_if_there_is_none(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert [chosen_device(name).type for name in ("auto", "cuda", "cpu")] == ["cuda", "cuda", "cpu"]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert chosen_device("auto").type == "cpu"
    with pytest.raises(InputError, match="no CUDA GPU"):
        check_training(config(device="cuda"), DRILL)


def test_a_scenario_with_no_effects_is_trained_with_no_exceptions():
    game = load_game(DRILL.changed(effects={}))
    plain, asked = (trained(config(**more), game) for more in ({}, {"exceptions": EXCEPTIONS}))
    np.testing.assert_equal(plain.policy().arrays, asked.policy().arrays)


@pytest.mark.slow
def test_memory_stays_flat():
    with config(iterations=800, games=1024).start(load_game("skirmish")) as learner:
        sizes = []
        for iteration in range(1, 801):
            learner.iterate(iteration)
            if iteration in (300, 800):
                gc.collect()
                sizes.append(psutil.Process().memory_info().rss)
    assert sizes[1] - sizes[0] < 10e6  # keeping each iteration's tensors would add over 100 MB


@pytest.mark.slow
def test_red_learns_to_play_a_card_that_is_worth_it():
    gift = {"effect": "cover_story", "cost": 0, "chance": 1.0}
    rich = {"cover_story": {"success": {"payoff": 3.0}}}
    game = load_game(DRILL.changed(cards={"gift": gift}, effects=rich, comms="heavy"))
    policy = trained(config(iterations=30), game).policy()
    assert evaluate(game, policy).value > 2.5


def test_an_opponent_is_met_only_after_its_share_of_the_run():
    def decisions(**changes):
        settings = config(opponent={"policy": "doctrine", "share": 0.5}, **changes)
        with settings.start(load_game(DRILL)) as learner:
            return [learner.iterate(number)["decisions"] for number in (1, settings.iterations)]

    (early, late), (always, _) = decisions(opponent_after=0.5), decisions()
    assert early < 0.8 * min(late, always)
    with pytest.raises(ValueError, match="opponent_after"):
        config(opponent_after=0.5)
