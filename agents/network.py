"""A trained network for each side, run in NumPy."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..envs.core import InputError, Side, View
from ..envs.interfaces.openspiel import Game
from ..envs.tensors import Tensor, layout_of
from .policies.policy import Probabilities, ViewPolicy, masked_softmax
from .policies.policy_file import Arrays, PolicyFile, damaged, read_policy_file, write_policy_file
from .senses import Senses

ACTIVATIONS: dict[str, Callable[[Probabilities], Probabilities]] = {
    "tanh": np.tanh,
    "relu": lambda values: np.maximum(values, 0),
}
KINDS = {f"mlp-{name}": name for name in ACTIVATIONS}


class Layer(NamedTuple):
    weight: Tensor  # outputs × inputs
    bias: Tensor


class NetworkPolicy(ViewPolicy):
    """Linear layers and an activation, from the information-state tensor to masked logits."""

    def __init__(
        self, game: Game, layers: Mapping[Side, Sequence[Layer]], activation: str = "tanh"
    ) -> None:
        super().__init__(game)
        self.layers, self.activation = layers, activation

    def probabilities(self, view: View) -> Probabilities:
        return self.batch_probabilities([view])[0]

    def batch_probabilities(self, views: Sequence[View]) -> Probabilities:
        layout = layout_of(self.game.engine)
        chances = np.zeros((len(views), self.game.engine.num_actions))
        for side in self.layers:
            if rows := [row for row, view in enumerate(views) if view.side is side]:
                inputs = np.array([layout.encode(views[row]) for row in rows], np.float64)
                masks = np.array([self.legal_mask(views[row]) for row in rows])
                chances[rows] = self.tensor_probabilities(side, inputs, masks)
        return chances

    def tensor_probabilities(
        self,
        side: Side,
        tensors: NDArray[Any],
        masks: NDArray[np.bool_],
        precision: type = np.float64,
    ) -> Probabilities:
        """The same for rows of tensors and masks, such as a batch environment gives."""
        *hidden, last = self.layers[side]
        values: NDArray[Any] = np.asarray(tensors, precision)
        for weight, bias in hidden:
            values = ACTIVATIONS[self.activation](values @ weight.T + bias)
        logits = (values @ last.weight.T + last.bias)[:, : masks.shape[-1]]
        return masked_softmax(logits.astype(np.float64), masks)

    def senses(self, side: Side) -> Senses:
        return Senses(self.game.engine, side)

    @property
    def arrays(self) -> Arrays:
        """The parameters, under their names in a policy file."""
        return {
            f"{side.key}.{depth}.{part}": array
            for side, layers in self.layers.items()
            for depth, layer in enumerate(layers)
            for part, array in layer._asdict().items()
        }

    @property
    def finite(self) -> bool:
        return all(np.isfinite(array).all() for array in self.arrays.values())

    def save(self, path: Path, origin: dict[str, Any]) -> None:
        write_policy_file(path, self.game.scenario, f"mlp-{self.activation}", self.arrays, origin)

    @classmethod
    def load(cls, path: Path, game: Game) -> Self:
        return cls.from_file(path, read_policy_file(path, game.scenario), game)

    @classmethod
    def from_file(cls, path: Path, file: PolicyFile, game: Game) -> Self:
        header, arrays = file
        if header.kind not in KINDS:
            raise InputError(f"{path}: this ssa-wargame cannot run a {header.kind!r} policy.")
        layers = checked_layers(path, arrays, [Senses(game.engine, side) for side in Side])
        return cls(game, layers, KINDS[header.kind])


def checked_layers(path: Path, arrays: Arrays, senses: Sequence[Senses]) -> dict[Side, list[Layer]]:
    """The layers of each of these sides, or an InputError if the file's do not fit."""
    layers = {each.side: stored_layers(arrays, each.side) for each in senses}
    for each in senses:
        if not _fit(layers[each.side], each.inputs, each.outputs):
            ends = f"from {each.inputs} inputs to {each.outputs}"
            raise damaged(path, f"{each.side.label}'s layers do not lead {ends}")
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise damaged(path, "some weights are not finite")
    return layers


def stored_layers(arrays: Arrays, side: Side) -> list[Layer]:
    layers: list[Layer] = []
    while True:
        names = [f"{side.key}.{len(layers)}.{part}" for part in Layer._fields]
        if not all(name in arrays for name in names):
            return layers
        layers.append(Layer(*(arrays[name] for name in names)))


def _fit(layers: Sequence[Layer], inputs: int, outputs: int) -> bool:
    width = inputs
    for weight, bias in layers:
        if bias.ndim != 1 or weight.shape != (len(bias), width):
            return False
        width = len(bias)
    return bool(layers) and width == outputs
