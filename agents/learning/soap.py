"""The torch learners' optimiser: one-sided SOAP.

It is Adam in the eigenbasis of the covariance of a layer's gradient over its inputs. The inputs
are strongly correlated, and the rare ones decide the game, so plain Adam is slow to tell
information states apart.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MEMORY = 0.99  # how much of each running average a step keeps
SAMPLED = 4  # steps between two gradients that enter the covariance
REFRESHED = 40  # steps between two eigenbases, once the first few have passed


class Soap(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor], momentum: float) -> None:
        super().__init__(parameters, {"lr": 0.0, "momentum": momentum})

    @torch.no_grad()
    def move(self, parameters: Iterable[Tensor]) -> None:
        """A step for these alone, so that each side can take its own in a thread of its own."""
        (group,) = self.param_groups
        for parameter in parameters:
            if parameter.grad is not None:
                direction = _direction(parameter.grad, self.state[parameter], group["momentum"])
                parameter.sub_(direction, alpha=group["lr"])


def _direction(gradient: Tensor, state: dict[str, Any], momentum: float) -> Tensor:
    matrix, inputs = gradient.ndim == 2, gradient.shape[-1]
    if not state:
        state.update(step=torch.zeros(()), squares=torch.zeros_like(gradient))
        state["mean"] = torch.zeros_like(gradient)
        if matrix:
            state["covariance"] = gradient.new_zeros(inputs, inputs)
            state["basis"] = torch.eye(inputs, device=gradient.device)
    step = int(state["step"].add_(1))
    rotated = gradient @ state["basis"] if matrix else gradient
    state["squares"].lerp_(rotated.square(), max(1 - MEMORY, 1 / step))
    state["mean"].lerp_(rotated, 1 - momentum)
    direction: Tensor = state["mean"] / (state["squares"].sqrt() + 1e-7)
    if not matrix:
        return direction
    direction = direction @ state["basis"].T
    if step % SAMPLED == 0:
        state["covariance"].addmm_(gradient.T, gradient, beta=MEMORY**SAMPLED)
    if step % REFRESHED == 0 or step in (SAMPLED, 3 * SAMPLED):
        _refresh(state)
    return direction


def _refresh(state: dict[str, Any]) -> None:
    """Take a new basis, over the inputs that have lately had a gradient."""
    covariance = state["covariance"]
    live = (covariance.diagonal() > 1e-12 * covariance.trace()).nonzero()[:, 0]
    if not len(live):  # also where the gradient is not finite
        return
    basis = covariance.new_zeros(len(covariance), len(live))
    basis[live] = torch.linalg.eigh(covariance[live][:, live].double())[1].to(basis)
    turn = state["basis"].T @ basis
    state.update(basis=basis, mean=state["mean"] @ turn, squares=state["squares"] @ turn.square())
