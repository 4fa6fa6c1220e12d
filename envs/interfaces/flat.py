"""A Parallel environment for libraries that give every agent one network and know no masks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.spaces import flatdim
from pettingzoo.utils import BaseParallelWrapper

from ..tensors import Tensor
from .aec import Observation
from .parallel import Infos, TurnEnv


class FlatEnv(BaseParallelWrapper):
    """All agents have one Box and one Discrete space, as SuperSuit's vector environments need.

    An observation is the agent's tensor and then its mask, each padded with zeros to the longest.
    An action off the mask is played as the first on it, and the agent's `info["illegal"]` is set.
    """

    def __init__(self, env: TurnEnv) -> None:
        super().__init__(env)
        self._size, actions = (
            max(flatdim(space[part]) for space in env.observation_spaces.values())
            for part in ("observation", "action_mask")
        )
        self._box = spaces.Box(0, 1, (self._size + actions,), np.float32)
        self.observation_spaces = dict.fromkeys(env.possible_agents, self._box)
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(actions) for agent in env.possible_agents
        }
        self._masks: dict[str, Tensor] = {}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self._box

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Tensor], Infos]:
        observations, infos = self.env.reset(seed, options)
        return self._flattened(observations), infos

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Tensor], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        replaced = {
            agent: int(mask.argmax())
            for agent, mask in self._masks.items()
            if (action := actions.get(agent)) in self.action_spaces[agent] and not mask[action]
        }
        observations, rewards, ended, cut, infos = self.env.step({**actions, **replaced})
        for agent in replaced:
            infos[agent]["illegal"] = f"The mask of {agent} does not allow {actions[agent]}."
        return self._flattened(observations), rewards, ended, cut, infos

    def _flattened(self, observations: Mapping[str, Observation]) -> dict[str, Tensor]:
        flat = {}
        for agent, seen in observations.items():
            flat[agent] = row = np.zeros(self._box.shape, np.float32)
            tensor, mask = seen["observation"], seen["action_mask"]
            row[: len(tensor)], row[self._size : self._size + len(mask)] = tensor, mask
            self._masks[agent] = row[self._size :].copy()
        return flat
