"""The torch learners' networks, and where and how precisely they run."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from ...envs.core import InputError
from ..network import Layer

ILLEGAL = -1e9  # a logit whose chance is exactly zero, but which leaves 0 × log 0 at 0
RARE = 0.01  # added to a chance before dividing by it


class Mlp(nn.Module):
    """Linear layers with ReLU between them. The weights and the last layer are always float32."""

    def __init__(self, widths: Sequence[int], generator: torch.Generator) -> None:
        super().__init__()
        shapes = [(outputs, inputs) for inputs, outputs in pairwise(widths)]
        # The tensors have few ones, whatever their length. Outputs start near zero: uniform play.
        scales = [0.15, *((2 / inputs) ** 0.5 for _, inputs in shapes[1:])]
        scales[-1] *= 0.01
        self.weights = nn.ParameterList(
            scale * torch.randn(shape, generator=generator)
            for shape, scale in zip(shapes, scales, strict=True)
        )
        self.biases = nn.ParameterList(torch.zeros(outputs) for outputs, _ in shapes)
        self._layers = list(zip(self.weights, self.biases, strict=True))

    def forward(self, values: Tensor) -> Tensor:
        """The hidden layers work in the precision of `values`."""
        *hidden, last = self._layers
        rows = len(values)
        # The CPU's bfloat16 kernels are compiled for each shape, which takes longer than a use.
        values = nn.functional.pad(values, (0, 0, 0, -rows % max(32, 2 ** rows.bit_length() // 8)))
        for weight, bias in hidden:
            values = nn.functional.linear(values, weight.to(values), bias.to(values)).relu_()
        return nn.functional.linear(values[:rows].float(), *last)

    def log_chances(self, tensors: Tensor, masks: Tensor, natural: float = 0) -> Tensor:
        """`natural` changes only the gradient: each logit's is divided by a power of its chance.

        Under a softmax, an action that has become rare is as slow to come back as it is rare.
        Mirror descent, which is the power 1, has no such lag, but sampled values make it noisy.
        """
        logits = self(tensors)
        if natural:
            scale = (_log_softmax(logits.detach(), masks).exp() + RARE) ** -natural
            centred = logits - (logits * masks).sum(1, keepdim=True) / masks.sum(1, keepdim=True)
            logits = logits.detach() + scale * (centred - centred.detach())
        return _log_softmax(logits, masks)

    @torch.no_grad()
    def follow(self, leader: "Mlp", share: float) -> None:
        """Move the weights this share of the way to another network's."""
        for own, theirs in zip(self.parameters(), leader.parameters(), strict=True):
            own.lerp_(theirs, share)

    def exported(self) -> list[Layer]:
        return [Layer(*(p.detach().cpu().numpy().copy() for p in pair)) for pair in self._layers]


def _log_softmax(logits: Tensor, masks: Tensor) -> Tensor:
    # Torch's softmax is much faster along the long axis than along so short a row.
    return torch.where(masks, logits, ILLEGAL).T.contiguous().log_softmax(0).T


def chosen_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("device: torch finds no CUDA GPU here. Use auto or cpu.")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def chosen_precision(name: str, device: torch.device) -> torch.dtype:
    """`auto` is bfloat16 only where the hardware has it, since emulation is slower than float32."""
    if name == "auto":
        if device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
        return torch.bfloat16 if native else torch.float32
    return torch.bfloat16 if name == "bfloat16" else torch.float32
