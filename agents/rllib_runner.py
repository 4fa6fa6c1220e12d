"""The EnvRunner that plays RLlib's games, in this process or on a cluster's worker.

RLlib's own runner spends over nine tenths of its time on each episode's bookkeeping, since a game
is only a few steps long. This one steps a wave of games together and writes the batch directly.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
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
from ..envs.interfaces.openspiel import Game, load_game
from .network import Layer, NetworkPolicy
from .policies.asking import chances_at
from .policies.loading import load_policy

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


class _Step(NamedTuple):
    games: NDArray[np.intp]
    rows: Rows
    values: NDArray[np.float32]


class WaveRunner(MultiAgentEnvRunner):
    """RLlib's multi-agent runner, which can also play whole waves."""

    @cached_property
    def _game(self) -> Game:
        return load_game(self.config.env_config["scenario"])

    @cached_property
    def _loaded(self) -> dict[str, Policy]:
        return {}

    def past_copy(self, layers: Layers) -> Policy:
        return NetworkPolicy(self._game, layers)

    def opponent(self, opponent: str | Layers) -> Policy:
        if not isinstance(opponent, str):
            return self.past_copy(opponent)
        if opponent not in self._loaded:
            self._loaded[opponent] = load_policy(opponent, self._game)
        return self._loaded[opponent]

    def play(self, wave: Wave) -> Played:
        """Play one game to its end in each environment, so that short games are not favoured."""
        dice = np.random.default_rng(wave.seed)
        envs = [env.unwrapped for env in self.env.envs]
        rival = None if wave.opponent is None else self.opponent(wave.opponent)
        # Each game in progress, with the observation of its mover under that side's name.
        live = {at: env.reset(seed=int(dice.integers(2**63)))[0] for at, env in enumerate(envs)}
        scores = np.zeros((len(Side), len(envs)), np.float32)
        steps: dict[Side, list[_Step]] = {side: [] for side in wave.learners}
        while live:
            for side in Side:
                agent = side.key
                if not (games := [at for at, seen in live.items() if agent in seen]):
                    continue
                if side in steps:
                    steps[side].append(self._decide(agent, games, live, dice))
                    actions = steps[side][-1].rows[Columns.ACTIONS]
                else:
                    states = [envs[at].env.unwrapped.game_state for at in games]
                    actions = _drawn(chances_at(rival, self._game, states), dice)
                for at, action in zip(games, actions.tolist(), strict=True):
                    live[at], rewards, over, _, _ = envs[at].step({agent: action})
                    if over["__all__"]:
                        scores[:, at] = [rewards[each.key] for each in Side]
                        del live[at]
        smoothing = self.config.lambda_
        return Played(
            {side: _rows(own, scores[side], smoothing) for side, own in steps.items() if own},
            {side: float(scores[side].mean()) for side in steps},
        )

    @torch.no_grad()
    def _decide(
        self, agent: str, games: list[int], live: Mapping[int, Any], dice: np.random.Generator
    ) -> _Step:
        module = self.module[agent]
        seen = joined([{k: v[None] for k, v in live[at][agent].items()} for at in games])
        batch = {Columns.OBS: {name: torch.from_numpy(part) for name, part in seen.items()}}
        logits = module.forward_exploration(batch)[Columns.ACTION_DIST_INPUTS]
        actions = _drawn(logits.softmax(-1).numpy(), dice)
        rows = {
            Columns.OBS: seen,
            Columns.ACTIONS: actions,
            Columns.ACTION_DIST_INPUTS: logits.numpy(),
            Columns.ACTION_LOGP: logits.log_softmax(-1).numpy()[np.arange(len(games)), actions],
        }
        return _Step(np.array(games), rows, module.compute_values(batch).numpy())


def _drawn(chances: NDArray[Any], dice: np.random.Generator) -> NDArray[np.int64]:
    """An action for each row. Rounding cannot pick one whose chance is zero."""
    totals = chances.cumsum(axis=1, dtype=np.float64)
    rolls = dice.random(len(totals)) * totals[:, -1]
    return (totals <= rolls[:, None]).sum(axis=1, dtype=np.int64)


def _rows(steps: Sequence[_Step], scores: NDArray[np.float32], smoothing: float) -> Rows:
    """One side's decisions with their λ-returns. The only reward is the final score."""
    onward = scores.copy()
    for games, rows, values in reversed(steps):
        rows[Columns.VALUE_TARGETS] = targets = onward[games]
        rows[Columns.ADVANTAGES] = targets - values
        onward[games] = (1 - smoothing) * values + smoothing * targets
    return joined([step.rows for step in steps])


def joined(parts: Sequence[Rows]) -> Rows:
    return {
        name: (joined if isinstance(first, dict) else np.concatenate)([p[name] for p in parts])
        for name, first in parts[0].items()
    }
