"""The action space."""

from functools import lru_cache
from typing import Any

import numpy as np
from gymnasium import spaces


class Actions(spaces.Discrete):  # type: ignore[type-arg]
    """Draws the same masked samples as `Discrete`, but checks each distinct mask only once.

    Checking it on every draw would take about as long as making the move.
    """

    start: Any

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        usual = isinstance(mask, np.ndarray) and mask.dtype == np.int8 and mask.shape == (self.n,)
        if usual and probability is None and (allowed := _allowed(mask.tobytes())):
            return self.start + allowed[self.np_random.integers(len(allowed))]
        return super().sample(mask, probability)


class LegalActions(Actions):
    """Action numbers whose samples are legal, since Gymnasium's tools sample with no mask."""

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.legal = self.legal_at_reset = np.eye(1, n, dtype=np.int8)[0]

    def seed(self, seed: int | None = None) -> Any:
        # `check_env` seeds, samples, and only then resets: that sample must suit either state.
        self.legal = self.legal & self.legal_at_reset
        return super().seed(seed)

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None and probability is None:
            mask = self.legal
        return super().sample(mask, probability)


@lru_cache(maxsize=4096)
def _allowed(mask: bytes) -> tuple[int, ...]:
    """The places of the ones; none if the mask is not binary, which `Discrete` then reports."""
    return tuple(i for i, bit in enumerate(mask) if bit) if max(mask) == 1 else ()
