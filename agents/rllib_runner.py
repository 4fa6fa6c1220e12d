"""The EnvRunner that plays RLlib's games, in this process or on a cluster's worker.

RLlib's own runner spends over nine tenths of its time on each episode's bookkeeping, since a game
is only a few steps long. This one plays a wave of games in the batch environment.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pettingzoo
import torch
from numpy.typing import NDArray
from open_spiel.python.policy import Policy
from ray.rllib.core.columns import Columns
from ray.rllib.env.multi_agent_env_runner import MultiAgentEnvRunner
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv

from ..envs.core import Side
from ..envs.interfaces import env_id
from ..envs.interfaces.batch import BatchEnv
from ..envs.interfaces.makers import batch_env
from ..envs.interfaces.openspiel import Game, load_game
from ..envs.tensors import Tensor
from .learning.opponents import Opponents
from .learning.rllib.config import WAVE
from .learning.rollout import Experience, Floats, play_out, sign
from .network import Layer, NetworkPolicy
from .policies.loading import load_policy
from .rllib_module import CENTRAL
from .senses import Senses

Layers = Mapping[Side, Sequence[Layer]]
Rows = dict[str, Any]  # RLlib's columns, with a row for each decision


class SelfPlayEnv(PettingZooEnv):
    """The AEC environment as RLlib builds it, from a config with a `scenario` and `control`."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        options = {key: config[key] for key in ("scenario", "control") if key in config}
        super().__init__(pettingzoo.make("aec", env_id(type(config["scenario"])), **options))
        # RLlib lists the agents from a set, whose order changes from one process to the next.
        self.possible_agents = list(self.env.possible_agents)
        self.agents = list(self.possible_agents)


class Wave(NamedTuple):
    """All that decides a wave's games but the weights, so that any worker plays the same ones."""

    seed: tuple[int, ...]
    learners: tuple[Side, ...] = tuple(Side)
    opponent: str | Layers | None = None  # a policy's spec, or a past copy


class Played(NamedTuple):
    rows: dict[Side, Rows]  # of the learners that moved
    scores: dict[Side, float]  # each learner's mean


class WaveRunner(MultiAgentEnvRunner):
    """RLlib's multi-agent runner, which can also play whole waves."""

    @cached_property
    def _game(self) -> Game:
        return load_game(self.config.env_config["scenario"])

    @cached_property
    def _named(self) -> dict[tuple[str, Side], Opponents]:
        return {}

    @cached_property
    def batches(self) -> dict[tuple[str, str], BatchEnv]:
        """By each side's control."""
        return {}

    def senses(self, side: Side) -> Senses:
        return Senses(self._game.engine, side)

    def past_copy(self, layers: Layers) -> Policy:
        return NetworkPolicy(self._game, layers)

    def opponent(self, opponent: str | Layers, side: Side) -> Opponents:
        if not isinstance(opponent, str):
            return Opponents(self._game, side, [self.past_copy(opponent)])
        if (key := (opponent, side)) not in self._named:
            self._named[key] = Opponents(self._game, side, [load_policy(opponent, self._game)])
        return self._named[key]

    def play(self, wave: Wave) -> Played:
        """Play each game to its end, so that short games are not favoured."""
        dice, central = (
            np.random.default_rng(wave.seed),
            self.config.env_config.get("central", False),
        )
        learners = {
            side: Experience(self.senses(side), partial(self._chances, side), central)
            for side in wave.learners
        }
        rivals = {s: self.opponent(wave.opponent or "", s) for s in Side if s not in learners}
        blue, red = (rivals[s].control if s in rivals else learners[s].senses.control for s in Side)
        if (control := (blue, red)) not in self.batches:
            scenario = self._game.scenario
            self.batches[control] = batch_env(scenario, WAVE, auto_reset=False, control=control)
        env = self.batches[control]
        seated = {side: rival.seated(env, dice) for side, rival in rivals.items()}
        scores = play_out(env, {**learners, **seated}, dice)
        return Played(
            {side: self._rows(met, scores) for side, met in learners.items() if met.steps},
            {side: sign(side) * float(scores.mean()) for side in learners},
        )

    @torch.no_grad()
    def _chances(self, side: Side, tensors: Tensor, masks: NDArray[Any]) -> NDArray[Any]:
        batch = _batch({"observation": tensors, "action_mask": masks})
        logits = self.module[side.key].forward_exploration(batch)[Columns.ACTION_DIST_INPUTS]
        chances: NDArray[Any] = logits.softmax(-1).numpy()
        return chances

    @torch.no_grad()
    def _rows(self, met: Experience, scores: Floats) -> Rows:
        """One side's decisions with their λ-returns."""
        module, made = self.module[met.side.key], met.decisions
        seen: dict[str, NDArray[Any]] = {
            "observation": np.concatenate(met.tensors)[made.row],
            "action_mask": np.concatenate(met.masks)[made.row].astype(np.int8),
        }
        if met.whole_state:
            seen[CENTRAL] = np.concatenate(met.states)[made.state_row, met.senses.inputs :]
        logits = module.forward_exploration(_batch(seen))[Columns.ACTION_DIST_INPUTS]
        values = np.zeros(made.state_row.max() + 1, np.float32)
        values[made.state_row] = module.compute_values(_batch(seen)).numpy()
        gains = met.advantages(values, scores, self.config.lambda_).astype(np.float32)
        return {
            Columns.OBS: seen,
            Columns.ACTIONS: made.action,
            Columns.ACTION_DIST_INPUTS: logits.numpy(),
            Columns.ACTION_LOGP: logits.log_softmax(-1).numpy()[np.arange(len(gains)), made.action],
            Columns.ADVANTAGES: gains,
            Columns.VALUE_TARGETS: values[made.state_row] + gains,
        }


def _batch(seen: Mapping[str, NDArray[Any]]) -> dict[str, Any]:
    return {Columns.OBS: {name: torch.from_numpy(part) for name, part in seen.items()}}


def joined(parts: Sequence[Rows]) -> Rows:
    return {
        name: (joined if isinstance(first, dict) else np.concatenate)([p[name] for p in parts])
        for name, first in parts[0].items()
    }
