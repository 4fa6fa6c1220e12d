"""A policy that looks its decisions up."""

from collections.abc import Mapping

from ...envs.core import View
from ...envs.interfaces.openspiel import Game, information_state
from .policy import Probabilities, ViewPolicy
from .tactics import scripted


class LookupPolicy(ViewPolicy):
    """A row for each information state. The script takes over once a side has seen an exception."""

    def __init__(self, game: Game, rows: Mapping[str, Probabilities]) -> None:
        super().__init__(game)
        self.rows = rows
        self._script = scripted(game)

    def probabilities(self, view: View) -> Probabilities:
        row = self.rows.get(information_state(view))
        return self._script.probabilities(view) if row is None else row.copy()
