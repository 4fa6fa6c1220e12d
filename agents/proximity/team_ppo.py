"""Independent PPO and MAPPO on RLlib. A side's assets share one actor and one critic.

They differ only in the critic. Independent PPO's sees what the actor sees, and MAPPO's also sees
the other assets and the other side. Neither is exported.
"""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module import MultiRLModuleSpec, RLModuleSpec

from ...envs.core import Scenario, Side, load_engine
from ...envs.interfaces.openspiel import Game
from ..learner import Learner
from ..learning.rllib.config import RllibConfig
from ..learning.rllib.ppo import ppo_config
from ..learning.rllib.run import RllibRun, rllib_run
from ..rllib_module import CENTRAL, MaskedModule
from ..rllib_runner import Layers, WaveRunner
from .team_config import TeamConfig
from .team_policy import TeamPolicy
from .team_senses import TeamSenses


class TeamRunner(WaveRunner):
    def senses(self, side: Side) -> TeamSenses:
        return TeamSenses(self._game.engine, side, self.config.env_config["sees"])

    def past_copy(self, layers: Layers) -> TeamPolicy:
        return TeamPolicy(self._game, layers, self.config.env_config["sees"])


class TeamRun(RllibRun):
    _config: TeamConfig

    @staticmethod
    def settings(config: RllibConfig, scenario: Scenario, workers: int) -> PPOConfig:
        assert isinstance(config, TeamConfig)
        engine, central = load_engine(scenario), config.learner == "mappo"
        modules = {
            s.key: _module(config, TeamSenses(engine, s, config.sees), central) for s in Side
        }
        options = {"control": "asset", "sees": config.sees, "central": central}
        return (
            ppo_config(config, scenario, workers)
            .environment(env_config={"scenario": scenario, **options})
            .env_runners(env_runner_cls=TeamRunner)
            .rl_module(rl_module_spec=MultiRLModuleSpec(rl_module_specs=modules))
        )

    def _network(self, layers: Layers) -> TeamPolicy:
        return TeamPolicy(self._game, layers, self._config.sees)

    def _layers_in(self, path: Path) -> Layers:
        return TeamPolicy.load(path, self._game).layers


def _module(config: TeamConfig, senses: TeamSenses, central: bool) -> RLModuleSpec:
    sizes = {"observation": senses.inputs}
    if central:
        sizes[CENTRAL] = senses.state_size - senses.inputs
    parts: dict[str, Any] = {name: spaces.Box(0, 1, (size,)) for name, size in sizes.items()}
    actions = senses.outputs
    return RLModuleSpec(
        MaskedModule,
        observation_space=spaces.Dict(**parts, action_mask=spaces.Box(0, 1, (actions,), np.int8)),
        action_space=spaces.Discrete(actions),
        model_config={
            "hidden_layers": config.hidden_layers,
            "seed": 2 * config.seed + senses.side,
            "idle_logit": senses.idle_logit,
        },
    )


def team_run(config: TeamConfig, game: Game) -> AbstractContextManager[Learner]:
    return rllib_run(config, game, TeamRun)
