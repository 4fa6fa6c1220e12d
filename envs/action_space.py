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


@lru_cache(maxsize=4096)
def _allowed(mask: bytes) -> tuple[int, ...]:
    """The places of the ones; none if the mask is not binary, which `Discrete` then reports."""
    return tuple(i for i, bit in enumerate(mask) if bit) if max(mask) == 1 else ()
