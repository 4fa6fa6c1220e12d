"""What the sampling solver learns for one side. Using it does not load numba."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

LEVELS = 250  # of a chance, so that one under 0.2% is never played


class BucketStrategy(NamedTuple):
    """A row for each bucket, with a column for each choice. The script plays in any other."""

    keys: NDArray[np.int64]  # ascending
    levels: NDArray[np.uint8]  # in proportion to the chances
    costs: NDArray[np.float16]  # what each choice gave up against the best, on average

    @classmethod
    def of(cls, keys: NDArray[np.int64], weights: NDArray[Any], costs: NDArray[Any]) -> Self:
        levels = np.rint(LEVELS * weights / weights.sum(axis=1, keepdims=True))
        return cls(keys, levels.astype(np.uint8), np.minimum(costs, 6e4).astype(np.float16))

    @classmethod
    def scripted(cls, width: int) -> Self:
        return cls.of(np.zeros(0, np.int64), np.zeros((0, width)), np.zeros((0, width)))

    def row(self, key: int) -> int | None:
        at = int(self.keys.searchsorted(key))
        return at if at < len(self.keys) and self.keys[at] == key else None

    def is_sound(self, width: int) -> bool:
        """For one that was read from a file."""
        shape, kinds = (self.keys.size, width), ("int64", "uint8", "float16")
        return (
            (self.keys.dtype.name, self.levels.dtype.name, self.costs.dtype.name) == kinds
            and (self.keys.shape, self.levels.shape, self.costs.shape) == (shape[:1], shape, shape)
            and bool((np.diff(self.keys, prepend=-1) > 0).all() and np.isfinite(self.costs).all())
        )
