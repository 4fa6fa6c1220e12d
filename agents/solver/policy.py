"""The solver's policy."""

from functools import cached_property
from typing import TYPE_CHECKING

from ...envs.core import View
from ...envs.interfaces.openspiel import Game
from ..policies.policy import Probabilities, ViewPolicy
from ..policies.tactics import scripted, tactics_of
from .locating import BEAM, NARROW_BEAM, Beams, legs, locate, nearest, unheeding
from .solution import Solution

if TYPE_CHECKING:
    from .resolve import Resolver


class SolvedPolicy(ViewPolicy):
    """The equilibrium, for as long as the side's own log stays on the solved tree.

    Off it, play is a heuristic: the rest is solved again, and the latest `kept` such solutions are
    remembered. Where that cannot be done, the side plays as at the nearest solved decision. An
    opponent's exception that changed nothing in play is ignored, so it cannot force a new solution.
    """

    def __init__(self, game: Game, solution: Solution, kept: int = 8) -> None:
        super().__init__(game)
        self.solution, self._kept = solution, kept
        self._beams: Beams = {}

    def probabilities(self, view: View) -> Probabilities:
        view = unheeding(view, tactics_of(view.scenario).is_inert)
        chances = self.solved(view)
        if chances is None:
            chances = self._resolver.probabilities(view)
        return self.nearest(view) if chances is None else chances

    def solved(self, view: View) -> Probabilities | None:
        infoset = locate(self.solution.sequences[view.side], legs(view))
        return infoset and self.solution.chances(view, infoset, self.game.engine.num_actions)

    def nearest(self, view: View, width: int = BEAM) -> Probabilities:
        """The nearest solved decision's orders that are legal here; with none, the script's."""
        view = unheeding(view)
        if (chances := self.solved(view)) is not None:
            return chances
        kept = self._beams if width <= NARROW_BEAM else None  # wide ones would fill the memory
        if match := nearest(self.solution, view, width, kept):
            mask = self.legal_mask(view)
            chances = self.solution.chances(view, match.infoset, len(mask)) * mask
            if chances.sum() > 0.01:
                return chances / chances.sum()
        return scripted(self.game).probabilities(view)

    @cached_property
    def _resolver(self) -> "Resolver":
        from .resolve import Resolver

        return Resolver(NearestPolicy(self.game, self.solution), self._kept)


class NearestPolicy(SolvedPolicy):
    """The equilibrium with no solving again: weaker after an exception, but never slow."""

    heeds_announcements = False

    def probabilities(self, view: View) -> Probabilities:
        return self.nearest(view, NARROW_BEAM)
