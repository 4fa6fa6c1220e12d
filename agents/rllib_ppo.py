"""PPO self-play on RLlib's current API stack, with one masked network for each side."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from ray.rllib.algorithms.ppo import PPO, PPOConfig
from ray.rllib.core.rl_module import MultiRLModuleSpec, RLModuleSpec
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from safetensors.numpy import load_file, save_file

from ..envs import Scenario, Side, load_game, ssa_proximity_v0
from .learner import Figures, Schedule
from .network import NetworkPolicy
from .ray_in_process import ray_in_process
from .rllib_config import RllibConfig
from .rllib_module import MaskedModule


class SelfPlayEnv(PettingZooEnv):
    """The AEC environment as RLlib builds it, from a config with a `scenario`."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__(ssa_proximity_v0.env(config["scenario"]))
        # RLlib lists the agents from a set, whose order changes from one process to the next.
        self.possible_agents = list(self.env.possible_agents)
        self.agents = list(self.possible_agents)


def ppo_config(config: RllibConfig, scenario: Scenario) -> PPOConfig:
    """RLlib's settings for a run."""

    def over_the_run(schedule: Schedule) -> list[list[float]]:
        return [[0, schedule.start], [config.iterations * config.batch_size, schedule.end]]

    def module(side: Side) -> RLModuleSpec:
        settings = {"hidden_layers": config.hidden_layers, "seed": 2 * config.seed + side}
        return RLModuleSpec(MaskedModule, model_config=settings)

    modules = {side.key: module(side) for side in Side}
    return (
        PPOConfig()
        # RLlib's check of an environment steps it with unmasked actions.
        .environment(SelfPlayEnv, env_config={"scenario": scenario}, disable_env_checking=True)
        .env_runners(
            num_env_runners=0,
            num_envs_per_env_runner=config.parallel_games,
            # "complete_episodes" keeps the first games to finish, and so favours short ones.
            batch_mode="truncate_episodes",
        )
        .multi_agent(policies=list(modules), policy_mapping_fn=_own_module)
        .rl_module(rl_module_spec=MultiRLModuleSpec(rl_module_specs=modules))
        .training(
            train_batch_size_per_learner=config.batch_size,
            minibatch_size=config.minibatch_size,
            num_epochs=config.epochs,
            # RLlib shuffles the sides in the order of a set, which no seed controls.
            shuffle_batch_per_epoch=False,
            lr=over_the_run(config.learning_rate),
            entropy_coeff=over_the_run(config.entropy),
            clip_param=config.clip,
            gamma=1.0,
            lambda_=config.gae_lambda,
            use_kl_loss=False,
            vf_loss_coeff=0.5,
            vf_clip_param=float("inf"),  # RLlib's clip drops the gradient of a large error
            grad_clip=1.0,
        )
        .debugging(seed=config.seed, log_level="ERROR", log_sys_usage=False)
    )


def _own_module(agent: str, episode: Any, **kwargs: Any) -> str:
    return agent


class SelfPlay:
    """A run in progress."""

    def __init__(self, algorithm: PPO, scenario: Scenario) -> None:
        self.algorithm = algorithm
        self._game = load_game(scenario)

    def iterate(self, iteration: int) -> Figures:
        """Play one batch of games, and learn from it."""
        result = self.algorithm.train()
        games, learners = result["env_runners"], result["learners"]
        blue, red = (float(learners.get(side.key, {}).get("entropy", "nan")) for side in Side)
        return {
            "decisions": int(games["num_env_steps_sampled_lifetime"]),
            "red_score": -float(games["agent_episode_returns_mean"]["blue"]),
            "blue_entropy": blue,
            "red_entropy": red,
        }

    def policy(self) -> NetworkPolicy:
        """A copy of both actors that needs neither torch nor Ray."""
        layers = {side: self.algorithm.get_module(side.key).actor_layers() for side in Side}
        return NetworkPolicy(self._game, layers)

    def save(self, folder: Path) -> None:
        for side in Side:
            save_file(
                self.algorithm.get_module(side.key).get_state(), folder / f"{side.key}.safetensors"
            )

    def restore(self, folder: Path) -> None:
        weights = {side.key: load_file(folder / f"{side.key}.safetensors") for side in Side}
        self.algorithm.set_state({"learner_group": {"learner": {"rl_module": weights}}})


@contextmanager
def self_play(config: RllibConfig, scenario: Scenario) -> Iterator[SelfPlay]:
    threads = torch.get_num_threads()
    # One thread suits networks this small, and makes a seed give one result on any core count.
    torch.set_num_threads(1)
    try:
        with ray_in_process():
            algorithm = ppo_config(config, scenario).build_algo()
            try:
                yield SelfPlay(algorithm, scenario)
            finally:
                algorithm.stop()
    finally:
        torch.set_num_threads(threads)
