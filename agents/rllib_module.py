"""The network that RLlib trains: an actor with masked logits, and a critic."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.torch import TorchRLModule
from torch import nn

from ..envs.interfaces.parallel import IDLE
from .network import Layer

# Its softmax is exactly zero. Minus infinity would make the entropy and its gradient NaN.
ILLEGAL_LOGIT = -1e9
CENTRAL = "state"  # an optional part of the observation, which only the critic reads


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """Reads the environment's dict observation itself, which RLlib's default encoder cannot."""

    def setup(self) -> None:
        widths = [*self.observation_space["observation"].shape, *self.model_config["hidden_layers"]]
        # RLlib builds the sides in the order of a set, so they cannot share torch's generator.
        dice = torch.Generator().manual_seed(self.model_config["seed"])
        # Small last weights start the policy near uniform.
        self.actor = _mlp([*widths, int(self.action_space.n)], dice, last_gain=0.01)
        with torch.no_grad():
            self.actor[-1].get_parameter("bias")[IDLE] = self.model_config.get("idle_logit", 0.0)
        central = self.observation_space.spaces.get(CENTRAL)
        widths[0] += 0 if central is None else central.shape[0]
        self.critic = _mlp([*widths, 1], dice, last_gain=1.0)

    def _forward(self, batch: dict[str, Any], **kwargs: Any) -> dict[str, torch.Tensor]:
        """Inference, exploration and training all come here, so none can skip the mask."""
        seen = batch[Columns.OBS]
        logits = self.actor(seen["observation"])
        masked = logits.masked_fill(seen["action_mask"] == 0, ILLEGAL_LOGIT)
        return {Columns.ACTION_DIST_INPUTS: masked}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> torch.Tensor:
        seen = batch[Columns.OBS]
        parts = [seen[name] for name in ("observation", CENTRAL) if name in seen]
        return self.critic(torch.cat(parts, dim=-1)).squeeze(-1)

    def actor_layers(self) -> list[Layer]:
        """A copy of the actor, in NumPy."""
        return [
            Layer(*(part.detach().cpu().numpy().copy() for part in (layer.weight, layer.bias)))
            for layer in self.actor
            if isinstance(layer, nn.Linear)
        ]


def _mlp(widths: Sequence[int], dice: torch.Generator, last_gain: float) -> nn.Sequential:
    layers = [nn.Linear(inputs, outputs) for inputs, outputs in pairwise(widths)]
    for layer in layers:
        nn.init.orthogonal_(layer.weight, last_gain if layer is layers[-1] else 2**0.5, dice)
        nn.init.zeros_(layer.bias)
    hidden = [part for layer in layers[:-1] for part in (layer, nn.Tanh())]
    return nn.Sequential(*hidden, layers[-1])
