"""The variants of CFR. They differ only in how they weigh the past."""

from math import inf
from typing import NamedTuple


class Variant(NamedTuple):
    """After iteration t, a regret is scaled by tᵉ / (tᵉ + 1), with e by its sign."""

    positive: float
    negative: float
    average: float  # iteration t has weight t to this power in the average
    optimism: float = 0.0  # how much of the latest regret is predicted to come again

    def rates(self, t: int) -> tuple[float, float, float, float]:
        """The scales of positive and negative regrets, the optimism, and the average's scale."""
        positive, negative = 1 / (1 + t**-self.positive), 1 / (1 + t**-self.negative)
        return (
            1.0 if self.positive == inf else positive,
            0.0 if self.negative == -inf else negative,
            self.optimism,
            ((t - 1) / t) ** self.average,
        )


VARIANTS = {
    "cfr+": Variant(inf, -inf, 1),
    "dcfr": Variant(1.5, 0, 2),
    "pcfr+": Variant(inf, -inf, 2, 1.0),
}
DEFAULT_VARIANT = "dcfr"
DEFAULT_TARGET = 0.001
MAX_ITERATIONS = 20_000  # ends a solve whose target is out of reach
