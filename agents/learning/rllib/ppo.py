"""PPO on RLlib's current API stack, with one masked network for each side."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
from ray.rllib.algorithms.ppo import PPO, PPOConfig
from ray.rllib.core import COMPONENT_RL_MODULE
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module import MultiRLModuleSpec, RLModuleSpec
from ray.rllib.policy.sample_batch import MultiAgentBatch, SampleBatch
from ray.rllib.utils.metrics import LEARNER_RESULTS, NUM_ENV_STEPS_SAMPLED_LIFETIME
from tree import map_structure

from ....envs.core import Scenario, Side
from ...learner import Schedule
from ...rllib_module import MaskedModule
from ...rllib_runner import Played, Rows, SelfPlayEnv, Wave, WaveRunner, joined
from .config import WAVE, RllibConfig

GAMES = "games"  # where an iteration's result has the figures of its games


class WavePPO(PPO):
    """PPO whose iteration plays the waves that `plan` has set, and learns from them."""

    def plan(self, iteration: int, waves: Sequence[Wave]) -> None:
        self._waves, self._clock = waves, {NUM_ENV_STEPS_SAMPLED_LIFETIME: iteration - 1}

    def training_step(self) -> None:
        played = self._played()
        # RLlib moves its schedules after an update, which would leave a resumed run one behind.
        self.learner_group.foreach_learner(
            lambda learner: learner.after_gradient_based_update(timesteps=self._clock)
        )
        dice, batches = np.random.default_rng(self._waves[0].seed).spawn(1)[0], {}
        for side in Side:
            if parts := [each.rows[side] for each in played if side in each.rows]:
                batches[side.key] = _prepared(joined(parts), dice)
            if scores := [each.scores[side] for each in played if side in each.scores]:
                self.metrics.log_value((GAMES, f"{side.key}_score"), fmean(scores), window=1)
        decisions = sum(map(len, batches.values()))
        self.metrics.log_value((GAMES, "decisions"), decisions, window=1)
        learned = self.learner_group.update(
            batch=MultiAgentBatch(batches, decisions),
            timesteps=self._clock,
            num_epochs=self.config.num_epochs,
            minibatch_size=self.config.minibatch_size,
        )
        self.metrics.aggregate(learned, key=LEARNER_RESULTS)
        self.env_runner.set_state({COMPONENT_RL_MODULE: self.learner_group.get_weights()})

    def _played(self) -> list[Played]:
        """The waves' games, in order. This process plays those of any worker that is lost."""
        runners, numbered = self.env_runner_group, list(enumerate(self._waves))
        found: dict[int, Played] = {}
        if workers := runners.healthy_worker_ids():
            weights, count = self.learner_group.get_weights(), len(workers)
            tasks = [partial(_play, weights, numbered[at::count]) for at in range(count)]
            for done in runners.foreach_env_runner(
                tasks, local_env_runner=False, remote_worker_ids=workers
            ):
                found |= done
        self.metrics.log_value((GAMES, "remote_games"), WAVE * len(found), window=1)
        return [found.get(at) or self.env_runner.play(wave) for at, wave in numbered]


def _play(weights: Any, waves: Sequence[tuple[int, Wave]], runner: WaveRunner) -> dict[int, Played]:
    runner.set_state({COMPONENT_RL_MODULE: weights})
    return {at: runner.play(wave) for at, wave in waves}


def _prepared(rows: Rows, dice: np.random.Generator) -> SampleBatch:
    """Shuffled, and with the advantages standardised as in RLlib's own pipeline."""
    advantages = rows[Columns.ADVANTAGES]
    rows[Columns.ADVANTAGES] = (advantages - advantages.mean()) / max(1e-4, advantages.std())
    order = dice.permutation(len(advantages))
    return SampleBatch(map_structure(lambda column: column[order], rows))


def ppo_config(config: RllibConfig, scenario: Scenario, workers: int = 0) -> PPOConfig:
    """RLlib's settings for a run. The schedules count iterations."""

    def over_the_run(schedule: Schedule) -> list[list[float]]:
        return [[0, schedule.start], [max(1, config.iterations - 1), schedule.end]]

    def module(side: Side) -> RLModuleSpec:
        settings = {"hidden_layers": config.hidden_layers, "seed": 2 * config.seed + side}
        return RLModuleSpec(MaskedModule, model_config=settings)

    modules = {side.key: module(side) for side in Side}
    return (
        PPOConfig(WavePPO)
        # RLlib's check of an environment steps it with unmasked actions.
        .environment(SelfPlayEnv, env_config={"scenario": scenario}, disable_env_checking=True)
        .env_runners(
            env_runner_cls=WaveRunner,
            num_env_runners=workers,
            num_envs_per_env_runner=1,
            create_env_on_local_worker=True,
        )
        .multi_agent(policies=list(modules), policy_mapping_fn=_own_module)
        .rl_module(rl_module_spec=MultiRLModuleSpec(rl_module_specs=modules))
        .training(
            train_batch_size_per_learner=max(config.games, config.minibatch_size),
            minibatch_size=config.minibatch_size,
            num_epochs=config.epochs,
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
    """The agent's side, which is also how an asset's name begins."""
    return agent.partition("_")[0]
