"""The policy `staff`: the mix from which a staff draws its recommendation."""

from ...envs.core import View
from ..solver.policy import SolvedPolicy
from .policy import Probabilities, ViewPolicy

STAFF = "staff"
SMALLEST_SHARE = 0.01  # a rarer order is not worth a line of a commander's page


class StaffPolicy(ViewPolicy):
    """Another policy without its rarest orders. It never stops to solve a game again."""

    def __init__(self, base: ViewPolicy) -> None:
        super().__init__(base.game)
        self.base = base

    def probabilities(self, view: View) -> Probabilities:
        base = self.base
        chances = base.nearest(view) if isinstance(base, SolvedPolicy) else base.probabilities(view)
        kept = chances * (chances >= min(SMALLEST_SHARE, chances.max()))
        return kept / kept.sum()
