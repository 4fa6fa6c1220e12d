"""What the experiments know of the proximity game beyond its rules."""

from collections.abc import Sequence

import pandas as pd

from ...agents.solver.explain import Analyst
from ...envs.core import Scenario, Side, View
from ...envs.core.events import Event
from ...envs.proximity.events import Cued, Reported
from ...envs.proximity.position import LURKING, Place, Range
from ...envs.proximity.scenario import Settings
from ...exercise import History
from ..apparatus import Apparatus


class ProximityApparatus(Apparatus):
    scenario: Settings
    response = "response"

    def shortened(self, turns: int) -> Scenario:
        """With the same share of each budget, so that budgets still run out."""
        whole = self.scenario
        turns = min(turns, whole.turns)
        isr, fuel = (n * turns // whole.turns for n in (whole.blue.isr, whole.red.fuel))
        return whole.changed(turns=turns, blue={"isr": isr}, red={"fuel": fuel})

    def spoken(self, phrasing: str) -> str:
        return self.scenario.names.shown(phrasing)

    def briefly(self, event: Event) -> str:
        match event:
            case Cued():
                return ", ".join(["radar on"] * event.radar + ["thrown back"] * bool(event.thrown))
            case Reported():
                contacts = "+".join(map(str, event.contacts))
                return f"contact {contacts}" if contacts else "clear"
        return super().briefly(event)

    def beliefs_by_turn(self, history: History, analyst: Analyst) -> tuple[pd.DataFrame, list[int]]:
        ranges = Range.SHADOWING, Range.CLOSE
        places = [LURKING, *(Place(r, k) for k in self.scenario.sentinels for r in ranges)]
        names, beliefs, truth = list(map(self._named, places)), {}, []
        for played in history.moves:
            if played.side is Side.BLUE:
                view = history.engine.view(played.before, Side.BLUE)
                belief = analyst.explain(view).beliefs[self._whereabouts]
                when = "final call" if view.final_call else f"turn {view.turn}"
                beliefs[f"{when}\n{played.move}"] = [belief.get(name, 0) for name in names]
                truth.append(places.index(played.before.position.red.places[0]))
        return pd.DataFrame(beliefs, names), truth

    def final_calls(self, analyst: Analyst, calls: Sequence[tuple[View, float]]) -> pd.DataFrame:
        """`close` and `shadowing` are Blue's beliefs, for the SENTINEL that is best to name."""
        rows = []
        for view, reach in calls:
            explanation = analyst.explain(view)
            belief = explanation.beliefs[self._whereabouts]
            accusing = [option for option in explanation.options if option.order.kind == "accuse"]
            k = max(accusing, key=lambda option: option.value or 0.0).order.target
            places = (Place(r, k) for r in (Range.CLOSE, Range.SHADOWING))
            near = (belief.get(self._named(place), 0.0) for place in places)
            rows.append((reach, *near, sum(option.chance for option in accusing)))
        return pd.DataFrame(rows, columns=["reach", "close", "shadowing", "accuse"])

    @property
    def _whereabouts(self) -> str:
        return f"{self.scenario.red.vehicles[0]} is"

    def _named(self, place: Place) -> str:
        return self.scenario.names.shown(str(place))
