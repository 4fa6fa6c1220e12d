"""A Stable-Baselines3 model as a function to chances. SB3 is used only if the user loaded it."""

import sys
from inspect import signature
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ...envs.core import InputError
from ...envs.interfaces.aec import masked_space
from ...envs.interfaces.openspiel import Game
from ...envs.tensors import Tensor, layout_of
from .policy import Probabilities


def sb3_chances(model: Any, game: Game) -> "Sb3Chances | None":
    """None, unless this is one of SB3's models or its policy."""
    if "stable_baselines3" not in sys.modules:
        return None
    from stable_baselines3.common.base_class import BaseAlgorithm
    from stable_baselines3.common.policies import BasePolicy

    if isinstance(model, BaseAlgorithm):
        return Sb3Chances(model.policy, game, model.get_vec_normalize_env())
    return Sb3Chances(model, game, None) if isinstance(model, BasePolicy) else None


class Sb3Chances:
    """The model as it is at each call, so it may go on learning.

    Where it has no masks, an illegal action's chance goes to the first legal one, which is what
    the environments that it can learn in would play. A Q-network is greedy.
    """

    batched = True

    def __init__(self, policy: Any, game: Game, scaling: Any) -> None:
        self._policy, self._scaling = policy, scaling
        size, actions = layout_of(game.engine).size, game.engine.num_actions
        seen = policy.observation_space
        fits = seen == masked_space(size, actions) or seen.shape in [(size,), (size + actions,)]
        if not fits or policy.action_space != spaces.Discrete(actions):
            raise InputError(
                f"The model's spaces are not those of a side of {game.scenario.name}, which sees "
                f"{size} numbers, with or without its mask, and gives one of {actions} orders."
            )
        self._masked = "action_masks" in signature(policy.predict).parameters
        if hasattr(policy, "lstm_actor"):
            raise InputError("Give a recurrent model as a function with initial_state.")

    def __call__(self, observations: Tensor, masks: NDArray[np.bool_]) -> Probabilities:
        chances = self._chances(self._shown(observations, masks), masks)
        illegal = (chances * ~masks).sum(axis=1)
        chances *= masks
        chances[np.arange(len(masks)), masks.argmax(axis=1)] += illegal
        return chances

    def _shown(self, observations: Tensor, masks: NDArray[np.bool_]) -> Any:
        shown: Any = observations
        if isinstance(space := self._policy.observation_space, spaces.Dict):
            shown = {"observation": observations, "action_mask": masks.astype(np.int8)}
        elif space.shape != observations.shape[1:]:
            shown = np.hstack([observations, masks])
        return self._scaling.normalize_obs(shown) if self._scaling else shown

    def _chances(self, shown: Any, masks: NDArray[np.bool_]) -> Probabilities:
        import torch

        policy = self._policy
        if not hasattr(policy, "get_distribution"):
            return np.eye(masks.shape[1])[policy.predict(shown, deterministic=True)[0]]
        masking = [masks] if self._masked else []
        policy.set_training_mode(False)  # as its own `predict` does
        with torch.no_grad():
            found = policy.get_distribution(policy.obs_to_tensor(shown)[0], *masking)
        return np.array(found.distribution.probs.cpu().numpy(), np.float64)
