"""What the experiments may know of one game beyond its rules. Any game can do with these."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from ..envs.core import InputError, Scenario, View
from ..envs.core.events import Event, Ordered
from ..envs.core.games import extension

if TYPE_CHECKING:
    import pandas as pd

    from ..agents.solver.explain import Analyst
    from ..exercise import History


class Apparatus:
    response: ClassVar[str] = "response-by-side"  # the training config that `exploit` uses

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    def shortened(self, turns: int) -> Scenario:
        """The first turns, as a smaller game of the same kind."""
        return self.scenario.changed(turns=min(turns, self.scenario.turns))

    def spoken(self, phrasing: str) -> str:
        """A phrasing from a file, as a player of this scenario would say it."""
        return phrasing

    # For the notebooks

    def briefly(self, event: Event) -> str:
        """An event in a word or two. Empty leaves it out."""
        return str(event.order if isinstance(event, Ordered) else event)

    def beliefs_by_turn(
        self, history: "History", analyst: "Analyst"
    ) -> tuple["pd.DataFrame", list[int]]:
        """Blue's belief in each of Red's places before each order, and the row of the truth."""
        raise InputError(f"The game {self.scenario.game} has no places to plot beliefs over.")

    def final_calls(self, analyst: "Analyst", calls: Sequence[tuple[View, float]]) -> Any:
        """A table with a row for each of these views, from the share of games that reach it."""
        raise InputError(f"The game {self.scenario.game} has no final call.")


def apparatus_of(scenario: Scenario) -> Apparatus:
    return extension(scenario, "experiments", Apparatus)(scenario)
