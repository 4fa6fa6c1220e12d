"""RLlib's PPO, and the faults that users of RLlib and PettingZoo report."""

import gc
import tomllib
from collections import defaultdict
from copy import deepcopy
from importlib.metadata import requires
from itertools import accumulate

import numpy as np
import pytest
from packaging.requirements import Requirement

from ssa_wargame.agents import load_policy
from ssa_wargame.agents.policies.openspiel_tree import tree_of
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.envs import InputError, Side, load_game
from ssa_wargame.envs.tensors import layout_of
from ssa_wargame.experiments.exploitability import evaluate, exploitability
from ssa_wargame.experiments.training.runs import LATEST, train

pytestmark = pytest.mark.slow


def started(game, **changes):
    return load_training("ppo-smoke", **changes)[0].start(game)


@pytest.fixture(scope="module")
def run(drill):
    with started(drill) as run:
        for iteration in (1, 2):
            run.iterate(iteration)
        yield run


@pytest.fixture(scope="module")
def chunks(run):
    """Games from RLlib's own sampler and connectors, many of them cut between two batches."""
    runner = run.algorithm.env_runner
    batches = [runner.sample(num_timesteps=200, force_reset=not n) for n in range(10)]
    return [chunk for batch in batches for chunk in batch]


def test_rllibs_own_sampler_reads_the_dict_observation_and_sends_no_illegal_action(chunks):
    allowed = [
        episode.get_observations(t)["action_mask"][episode.get_actions(t)]
        for chunk in chunks
        for episode in chunk.agent_episodes.values()
        for t in range(len(episode))
    ]
    assert len(allowed) > 1500
    assert all(allowed)


def test_both_sides_get_their_final_reward_once(chunks):
    rewards = defaultdict(lambda: defaultdict(list))
    for chunk in chunks:
        for agent, episode in chunk.agent_episodes.items():
            rewards[chunk.id_][agent] += list(episode.get_rewards())
    finished = [rewards[chunk.id_] for chunk in chunks if chunk.is_done]
    assert sum(game["red"][-1] != 0 for game in finished) > 200
    for game in finished:
        assert game["red"][-1] == -game["blue"][-1]
        assert not any(game["red"][:-1] + game["blue"][:-1])


@pytest.mark.parametrize("side", Side)
def test_the_exported_file_gives_the_learners_probabilities(run, side, drill, tmp_path):
    import torch

    run.policy().save(tmp_path / "ppo.safetensors", {})
    exported = load_policy(tmp_path / "ppo.safetensors", drill)
    states = [d.state for d in tree_of(drill.engine).decisions.values() if d.state.mover is side]
    views = [drill.engine.view(state, side) for state in states]
    masks = np.array([drill.wrap(state).legal_actions_mask() for state in states])
    tensors = np.array([layout_of(drill.engine).encode(view) for view in views])
    batch = {"obs": {"observation": torch.tensor(tensors), "action_mask": torch.tensor(masks)}}

    (module,) = run.algorithm.learner_group.foreach_learner(lambda each: each.module[side.key])
    module = module.get()
    for forward in (module.forward_inference, module.forward_exploration, module.forward_train):
        trained = forward(batch)["action_dist_inputs"].softmax(-1).detach().numpy()
        assert not trained[masks == 0].any()
        np.testing.assert_allclose(exported.batch_probabilities(views), trained, atol=1e-6)
    assert np.abs(trained - masks / masks.sum(1, keepdims=True)).max() > 0.05


@pytest.mark.parametrize(
    "changes",
    [
        {"blue": {"accuse": {"from_turn": 1}}},
        {"turns": 4, "blue": {"orders_per_turn": 2}, "red": {"vehicles": ["A", "B"]}},
    ],
    ids=["red may never move", "several orders in a row"],
)
def test_other_turn_orders_train(changes):
    with started(load_game(load_game("drill").scenario.changed(**changes))) as run:
        figures = [list(run.iterate(iteration).values()) for iteration in (1, 2)]
        assert np.isfinite(figures).all()
        assert run.policy().finite


def test_each_decision_in_a_wave_is_credited_with_its_games_final_score(drill):
    from ssa_wargame.agents.rllib_runner import Wave

    with started(drill, gae_lambda=1.0) as run:
        runner = run.algorithm.env_runner
        played = runner.play(Wave((0,)))
        (env,) = runner.batches.values()
        ended = [env.game_state(game) for game in range(env.games)]

    def choices(final, side):
        states = accumulate(final.history, drill.engine.apply, initial=drill.engine.opening())
        return sum(
            s.mover is side and len(drill.engine.legal_actions(s.position)) > 1 for s in states
        )

    for side in Side:
        moves = [choices(state, side) for state in ended]
        expected = np.repeat([state.returns[side] for state in ended], moves)
        targets = played.rows[side]["value_targets"]
        np.testing.assert_allclose(np.sort(targets), np.sort(expected), atol=1e-6)
        assert played.scores[side] == pytest.approx(np.mean([s.returns[side] for s in ended]))


def test_no_illegal_action_in_100_000_steps_with_a_league_and_an_opponent():
    """The environment raises on one."""
    rivals = {"league": {"share": 0.25, "every": 1}, "opponent": {"policy": "cfr", "share": 0.25}}
    with started(load_game("capstone"), games=4096, minibatch_size=2048, **rivals) as run:
        decisions, iteration = 0, 0
        while decisions < 100_000:
            iteration += 1
            decisions += run.iterate(iteration)["decisions"]
    assert iteration < 10


def test_a_copy_of_rllibs_environment_keeps_its_game(drill):
    from ssa_wargame.agents.rllib_runner import SelfPlayEnv

    env = SelfPlayEnv({"scenario": drill.scenario})
    env.reset(seed=3)
    env.step({"blue": 1})
    copy = deepcopy(env)
    assert len(copy.env.unwrapped.game_state.history) == 2
    np.testing.assert_equal(copy.step({"red": 1}), env.step({"red": 1}))


def test_ray_is_bounded_and_its_gymnasium_is_one_that_we_accept(pytestconfig):
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text("utf-8"))[
        "project"
    ]
    lines = [*project["dependencies"], *project["optional-dependencies"]["rllib"]]
    ours = {each.name: each.specifier for each in map(Requirement, lines)}
    assert "2.61.0" in ours["ray"]
    assert "2.62.0" not in ours["ray"]
    pinned = {
        each.specifier for each in map(Requirement, requires("ray")) if each.name == "gymnasium"
    }
    assert {pin.version in ours["gymnasium"] for pins in pinned for pin in pins} == {True}


def test_ppo_learns_and_its_memory_stays_flat(drill):
    with started(drill, iterations=40, games=512, league={"share": 0.0}) as run:
        counts = []
        for iteration in range(1, 41):
            run.iterate(iteration)
            if iteration in (20, 40):
                gc.collect()
                counts.append(len(gc.get_objects()))
        assert exploitability(drill, run.policy()) < 0.6 * 0.8107
    assert counts[1] - counts[0] < 2000


def test_against_a_fixed_opponent_it_nears_a_best_response(drill):
    rival = load_policy("random", drill)
    best = evaluate(drill, rival)
    changes = {"opponent": {"policy": "random"}, "entropy": {"start": 0.02, "end": 0.0}}
    with started(drill, iterations=25, league={"share": 0.0}, **changes) as run:
        for iteration in range(1, 26):
            run.iterate(iteration)
        policy = run.policy()
    assert best.value - evaluate(drill, policy, rival).value > 0.7 * (best.value - best.floor)
    assert evaluate(drill, rival, policy).value - best.value > 0.5 * (best.ceiling - best.value)


def test_the_league_is_bounded_and_each_side_meets_it_for_its_share(drill):
    league = {"share": 0.25, "size": 3, "every": 1}
    with started(drill, iterations=8, league=league) as run:
        past = []
        for iteration in range(1, 9):
            run.iterate(iteration)
            past.append(run.policy().layers[Side.RED][0].bias.tobytes())
        waves = [wave for n in range(200) for wave in run.waves(9, np.random.default_rng(n))]
    met = [past.index(w.opponent[Side.RED][0].bias.tobytes()) for w in waves if w.opponent]
    assert len(set(met)) == len(run.league) == 3
    assert max(met) > 2
    for side in Side:
        share = sum(wave.learners == (side,) for wave in waves) / len(waves)
        assert share == pytest.approx(0.125, abs=0.03)


def test_with_averaging_the_policy_has_a_running_average_of_the_trained_weights(drill):
    with started(drill, averaging=0.4) as run:
        trained = []
        for iteration in (1, 2, 3):
            run.iterate(iteration)
            trained.append(run.algorithm.get_module("red").actor_layers()[0].weight)
        averaged = run.policy().layers[Side.RED][0].weight
    np.testing.assert_allclose(averaged, np.average(trained, 0, [0.3, 0.3, 0.4]), atol=1e-6)


def test_a_restored_run_with_its_league_ends_as_an_unbroken_one(tmp_path):
    def stop(step):
        if step.iteration == 3:
            raise KeyboardInterrupt

    settings = load_training("ppo-smoke", iterations=5, checkpoint_seconds=0, averaging=0.3)
    broken, whole = tmp_path / "broken", tmp_path / "whole"
    broken.mkdir(), whole.mkdir()
    with pytest.raises(KeyboardInterrupt):
        train(*settings, broken, stop)
    saved = {path.suffix for path in (broken / "checkpoint-3").rglob("*.*")}
    assert saved == {".json", ".safetensors"}
    assert train(*settings, broken).read_bytes() == train(*settings, whole).read_bytes()


@pytest.mark.parametrize("network", ["actor", "critic"])
def test_a_loss_that_is_not_finite_stops_the_run(network, tmp_path, monkeypatch, drill):
    from ssa_wargame.agents.learning.rllib.run import RllibRun

    iterate = RllibRun.iterate

    def diverging(run, iteration):
        if iteration == 2:
            getattr(run._learner().module["red"], network)[0].bias.data.fill_(float("nan"))
        return iterate(run, iteration)

    monkeypatch.setattr(RllibRun, "iterate", diverging)
    with pytest.raises(InputError, match="diverged in iteration 2: red_loss is nan"):
        train(*load_training("ppo-smoke"), tmp_path)
    assert load_policy(tmp_path / LATEST, drill).finite
