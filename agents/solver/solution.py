"""A solved strategy for each side, and its file."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from ...envs.core import Scenario, Side, View
from ..policies.policy import Probabilities
from ..policies.policy_file import SOLVED, Arrays, PolicyFile, damaged, write_policy_file
from .sequences import START, Infoset, Sequences, Situation, Vector

LEVELS = 65535  # of a chance in a compact file
MAX_TREE_BYTES = 64 * 2**20
_TREE = TypeAdapter(tuple[Situation, ...])


@dataclass(frozen=True, eq=False)
class Solution:
    sequences: tuple[Sequences, ...]  # by side
    profile: tuple[Vector, Vector]

    def chances(self, view: View, infoset: Infoset, actions: int) -> Probabilities:
        """The chance of each action number at one of the side's information sets."""
        sequences = self.sequences[view.side]
        chances = np.zeros(actions)
        moves = sequences.situations[infoset.situation].moves
        chances[list(moves)] = sequences.at(self.profile[view.side], infoset)
        return chances

    def rounded(self) -> Self:
        """The solution as a compact file gives it back."""
        blue, red = (self.sequences[side].normalised(self._levels(side)) for side in Side)
        return type(self)(self.sequences, (blue, red))

    def _levels(self, side: Side) -> NDArray[np.uint16]:
        return np.rint(self.profile[side] * LEVELS).astype(np.uint16)

    def save(
        self,
        path: Path,
        scenario: Scenario,
        origin: dict[str, Any],
        state: Arrays | None = None,
        kind: str = SOLVED,
    ) -> None:
        """With a solver's state the file is exact and can be resumed. Without, it is compact."""
        arrays = dict(state or {})
        for side in Side:
            arrays[f"{side.key}.tree"] = _packed(_TREE.dump_json(self.sequences[side].situations))
            if not state:
                # The high bytes are more alike than neighbouring bytes, so they pack better apart.
                planes = self._levels(side).astype("<u2").view(np.uint8).reshape(-1, 2).T
                arrays[f"{side.key}.levels"] = _packed(planes.tobytes())
        write_policy_file(path, scenario, kind, arrays, origin)

    @classmethod
    def from_file(cls, path: Path, file: PolicyFile) -> Self:
        try:
            blue, red = (_read_side(file.arrays, side) for side in Side)
        except (ValueError, LookupError, zlib.error):
            raise damaged(path, "its strategies do not fit its trees") from None
        return cls((blue[0], red[0]), (blue[1], red[1]))


def _read_side(arrays: Arrays, side: Side) -> tuple[Sequences, Vector]:
    situations = _TREE.validate_json(_unpacked(arrays[f"{side.key}.tree"], MAX_TREE_BYTES))
    if situations[0].moves != (START,) or not all(
        moves and all(link.child > at and 0 <= link.choice < len(moves) for link in links)
        for at, (moves, links) in enumerate(situations)
    ):
        raise ValueError("not a tree")
    sequences = Sequences(situations)
    if (weights := arrays.get(f"{side.key}.average")) is None:
        planes = _unpacked(arrays[f"{side.key}.levels"], min(2 * sequences.size, 2**31))
        low, high = np.frombuffer(planes, np.uint8).reshape(2, -1)
        weights = high.astype(np.uint16) << 8 | low
    if weights.shape != (sequences.size,) or not 0 <= weights.min() <= weights.max() < np.inf:
        raise ValueError("not a strategy")
    return sequences, sequences.normalised(weights)


def _packed(content: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(zlib.compress(content), np.uint8)


def _unpacked(array: NDArray[Any], limit: int) -> bytes:
    return zlib.decompressobj().decompress(array.tobytes(), limit)
