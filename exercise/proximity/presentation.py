"""The proximity game on a class's pages, under the scenario's own names."""

from collections.abc import Sequence
from typing import Any

from ...envs.core import Side, View
from ...envs.proximity import describe
from ...envs.proximity.orders import ECM
from ...envs.proximity.position import Red
from ...envs.proximity.scenario import Settings
from ...envs.proximity.sight import geometry_of, sight_lines
from ..presentation import MannerBox, Presentation
from ..record.cases import Played
from ..record.history import History
from ..review.costs import Decision
from . import primer
from .charts import belief_chart, search_chart
from .plot import plot, schedule


class ProximityPresentation(Presentation):
    scenario: Settings
    folder = "proximity"
    box = MannerBox(ECM, "ECM", "to jam this sweep")

    def __init__(self, scenario: Settings) -> None:
        super().__init__(scenario)
        self._shown = scenario.names.shown

    def mission(self, side: Side) -> str:
        return self._shown(primer.mission(self.scenario, side))

    def primer(self, side: Side) -> list[tuple[str, str]]:
        scenario = self.scenario
        return [
            (f"You are {scenario.label(side)}", self.mission(side)),
            *[("The scenario", scenario.description)] * bool(scenario.description),
            *self._shown(primer.primer(scenario, side)),
            self.anything_else(),
        ]

    def stakes(self) -> list[str]:
        return self._shown(describe.stakes(self.scenario))

    def calendar(self, turn: int, over: bool) -> dict[str, Any]:
        scenario = self.scenario
        titles = {"timeline": "When Blue's sensors can see", "hill": "Motion around a SENTINEL"}
        words = {name: self._shown(title) for name, title in titles.items()}
        return {
            "noun": scenario.names.noun,
            "schedule": schedule(scenario, None if over else turn),
            "geometry": geometry_of(scenario)
            and {"turn": turn, "lines": self._shown(sight_lines(scenario, turn))} | words,
        }

    def diagram(self, name: str, turn: int | None) -> str | None:
        from ...envs.proximity.orbits import pictures

        if name not in pictures.PICTURES or not geometry_of(self.scenario):
            return None
        return pictures.draw(self.scenario, name, turn)

    def situation(self, views: Sequence[Any]) -> dict[str, Any]:
        return plot(*views)

    def budgets(self, view: View) -> str:
        own = view.own
        return f"Fuel {own.fuel}" if isinstance(own, Red) else f"ISR {own.isr} · Burns {own.burns}"

    def order_name(self, order: Any) -> str:
        """As the menu spells it, with a satellite's own name in place of its number."""
        name = order.target and self.scenario.blue.sentinels[order.target - 1].name
        return str(order._replace(target=name or order.target))

    def order_group(self, order: Any) -> tuple[str, str]:
        return self._shown((primer.order_title(order), primer.order_help(self.scenario, order)))

    def button_label(self, order: Any) -> str:
        return self._shown(primer.button_label(order))

    def payoff(self, view: Any, order: Any) -> str:
        return primer.payoff(view, order)

    def warning(self, view: View, order: Any) -> tuple[str, str] | None:
        if order.kind != "accuse":
            return None
        detail = f"That ends the game. You score {self.payoff(view, order)}."
        return detail, "Accuse, and end the game"

    def slot(self, view: View, slot: int) -> tuple[str | None, str]:
        if not isinstance(view.own, Red):
            return None, ""
        return self.scenario.red.vehicles[slot], self._shown(str(view.own.places[slot]))

    def several_orders(self, side: Side, assets: Sequence[str]) -> str:
        if side is Side.RED:
            return f"{assets[0]} holds and {assets[1]} shadows {self.scenario.target_name(1)}"
        both = {*assets[:2]} <= {*self.scenario.targets}
        return f"{assets[0]} and {assets[1] if both else 'the radar'} search"

    def turn_truth(self, history: History, moves: Sequence[Played]) -> list[str]:
        places = zip(self.scenario.red.vehicles, moves[-1].after.position.red.places, strict=True)
        return [self._shown(f"Afterwards {', '.join(f'{n} is {at}' for n, at in places)}.")]

    def charts(self, history: History, decisions: Sequence[Decision | None]) -> dict[str, Any]:
        team = len(self.scenario.red.vehicles) > 1
        return {
            "beliefs": belief_chart(history, decisions),
            "searches": search_chart(history) if team else None,
        }
