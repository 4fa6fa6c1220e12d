"""Independent PPO and MAPPO on RLlib. A side's assets share one actor and one critic.

They differ only in the critic. Independent PPO's sees what the actor sees, and MAPPO's also sees
the other assets and the other side. Neither is exported.
"""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module import MultiRLModuleSpec, RLModuleSpec

from ...envs.core import Scenario, Side
from ...envs.interfaces.openspiel import Game, load_game
from ...envs.local import local_layout
from ...envs.proximity.scenario import Settings
from ..learner import Learner
from ..learning.rllib.config import WAVE, RllibConfig
from ..learning.rllib.ppo import ppo_config
from ..learning.rllib.run import RllibRun, rllib_run
from ..learning.rollout import Decisions, Numbers, advantages, sign
from ..rllib_module import CENTRAL, MaskedModule
from ..rllib_runner import Layers, Played, Rows, Wave, WaveRunner, joined
from .team_config import TeamConfig
from .team_critic import secrets
from .team_games import TeamGames
from .team_policy import Sight, TeamPolicy, actor_inputs, outputs_meaning

# Assets start out mostly idle. Uniform ones spend the budget, or accuse, in the first turns.
IDLE_LOGIT = 2.5


@dataclass(frozen=True)
class Inputs:
    """What the networks read."""

    sees: Sight
    central: bool

    def of(
        self, table: TeamGames, side: Side, asset: int, games: list[int]
    ) -> tuple[dict[str, Any], Numbers]:
        """An asset's inputs in these games, and the actions that the actor's outputs stand for."""
        layout, teams = local_layout(table.engine, side), table.observations(side, games)
        seen = {"observation": actor_inputs(layout, teams, asset, self.sees)}
        if self.central:
            seen[CENTRAL] = secrets(table, side, asset, games)
        return seen, outputs_meaning(layout, teams)


@dataclass
class Trainee:
    """One side's team as it learns, through one wave."""

    table: TeamGames
    side: Side
    module: MaskedModule
    inputs: Inputs
    rows: list[Rows] = field(default_factory=list)
    steps: list[Decisions] = field(default_factory=list)
    count: int = 0

    @torch.no_grad()
    def __call__(self, asset: int, games: list[int], masks: NDArray[np.int8]) -> Numbers:
        seen, meaning = self.inputs.of(self.table, self.side, asset, games)
        seen["action_mask"] = np.take_along_axis(masks, meaning, axis=1)
        logits = self.module.forward_exploration(_batch(seen))[Columns.ACTION_DIST_INPUTS]
        logs = logits.log_softmax(-1).numpy()
        actions, numbers = self.table.drawn(np.exp(logs)), np.arange(len(games))
        self.rows.append(
            {
                Columns.OBS: seen,
                Columns.ACTIONS: actions,
                Columns.ACTION_DIST_INPUTS: logits.numpy(),
                Columns.ACTION_LOGP: logs[numbers, actions],
            }
        )
        # Each asset in each game has a trajectory of its own.
        trajectories, rows = asset * WAVE + np.array(games), self.count + numbers
        so_far = self._own(np.array([self.table.states[at].score for at in games]))
        self.steps.append(Decisions(trajectories, rows, actions, rows, so_far))
        self.count += len(games)
        return meaning[numbers, actions]

    @torch.no_grad()
    def finished(self, scores: NDArray[np.float64], decay: float) -> Rows:
        """The decisions with their λ-returns. The critic learns the score that is still to come."""
        rows = joined(self.rows)
        values = self.module.compute_values(_batch(rows[Columns.OBS])).numpy()
        returns = np.tile(self._own(scores), len(self.table.roster.assets[self.side]))
        gains = advantages(self.steps, values, returns, decay).astype(np.float32)
        return rows | {Columns.ADVANTAGES: gains, Columns.VALUE_TARGETS: values + gains}

    def _own(self, scores: NDArray[np.float64]) -> NDArray[np.float64]:
        """Red's scores as this side's, in a unit that keeps a long game's near 1."""
        scenario = self.table.engine.scenario
        unit = max(1.0, abs(cast(Settings, scenario).score.close_to_target) * scenario.turns / 4)
        return sign(self.side) * scores / unit


def _batch(seen: Mapping[str, NDArray[Any]]) -> dict[str, Any]:
    return {Columns.OBS: {name: torch.from_numpy(part) for name, part in seen.items()}}


class TeamRunner(WaveRunner):
    def past_copy(self, layers: Layers) -> TeamPolicy:
        return TeamPolicy(self._game, layers, self.config.env_config["inputs"].sees)

    def play(self, wave: Wave) -> Played:
        dice, inputs = np.random.default_rng(wave.seed), self.config.env_config["inputs"]
        table = TeamGames(self._game, dice.integers(2**63, size=WAVE).tolist(), dice)
        trainees = {s: Trainee(table, s, self.module[s.key], inputs) for s in wave.learners}
        rival = None if wave.opponent is None else self.opponent(wave.opponent)
        scores = table.play({side: rival for side in Side if side not in trainees}, trainees)
        return Played(
            {s: t.finished(scores, self.config.lambda_) for s, t in trainees.items() if t.rows},
            {side: sign(side) * float(scores.mean()) for side in trainees},
        )


class TeamRun(RllibRun):
    _config: TeamConfig

    @staticmethod
    def settings(config: RllibConfig, scenario: Scenario, workers: int) -> PPOConfig:
        assert isinstance(config, TeamConfig)
        inputs, game = Inputs(config.sees, config.learner == "mappo"), load_game(scenario)
        modules = {side.key: _module(config, game, inputs, side) for side in Side}
        return (
            ppo_config(config, scenario, workers)
            .environment(env_config={"scenario": scenario, "control": "asset", "inputs": inputs})
            .env_runners(env_runner_cls=TeamRunner, num_envs_per_env_runner=1)
            .rl_module(rl_module_spec=MultiRLModuleSpec(rl_module_specs=modules))
        )

    def _network(self, layers: Layers) -> TeamPolicy:
        return TeamPolicy(self._game, layers, self._config.sees)

    def _layers_in(self, path: Path) -> Layers:
        return TeamPolicy.load(path, self._game).layers


def _module(config: TeamConfig, game: Game, inputs: Inputs, side: Side) -> RLModuleSpec:
    table = TeamGames(game, [0], np.random.default_rng(0))
    actions = table.roster.num_actions(side)
    parts: dict[str, Any] = {
        name: spaces.Box(0, 1, rows.shape[1:], np.float32)
        for name, rows in inputs.of(table, side, 0, [0])[0].items()
    }
    return RLModuleSpec(
        MaskedModule,
        observation_space=spaces.Dict(**parts, action_mask=spaces.Box(0, 1, (actions,), np.int8)),
        action_space=spaces.Discrete(actions),
        model_config={
            "hidden_layers": config.hidden_layers,
            "seed": 2 * config.seed + side,
            "idle_logit": IDLE_LOGIT,
        },
    )


def team_run(config: TeamConfig, game: Game) -> AbstractContextManager[Learner]:
    return rllib_run(config, game, TeamRun)
