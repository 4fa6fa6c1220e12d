"""A policy that looks its decisions up."""

from collections.abc import Mapping

from ..envs import ProximityGame, View
from ..envs.openspiel import information_state
from .doctrine import DoctrinePolicy
from .policy import Probabilities, ViewPolicy


class TablePolicy(ViewPolicy):
    """A row for each information state. Doctrine takes over once a side has seen an exception."""

    def __init__(self, game: ProximityGame, rows: Mapping[str, Probabilities]) -> None:
        super().__init__(game)
        self.rows = rows
        self._doctrine = DoctrinePolicy(game)

    def probabilities(self, view: View) -> Probabilities:
        row = self.rows.get(information_state(view))
        return self._doctrine.probabilities(view) if row is None else row.copy()
