"""The counter-drone game in an exercise."""

import random
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ...agents.counter_drone.advice import Advice, advise
from ...agents.counter_drone.policy import NAME, scripts
from ...envs.core import Order, Side, State
from ...envs.counter_drone.game import CounterDrone
from ..record.notes import Reason, Recommendation
from ..staging import Grid, Staging
from .presentation import DronePresentation
from .sources import DroneSources
from .story import stories, told_of_turn

if TYPE_CHECKING:
    from ..record.cases import Played
    from ..record.history import History

COUNTED_SECONDS = 5  # of each decision


class DroneStaging(Staging):
    scenario: CounterDrone
    presentation = DronePresentation
    sources = DroneSources
    adviser, advised = NAME, (Side.BLUE,)

    def recommendation(self, history: "History", policy: Any) -> Recommendation:
        scenario, own = self.scenario, [p for p in history.moves if p.side is Side.BLUE]
        strategies = policy.strategies if policy else scripts(scenario.site)

        def advice_at(state: State, preferred: list[str]) -> Advice:
            die = random.Random(f"{history.seed}/recommendation/{len(own)}").random()
            scope = scenario.own(state.position, Side.BLUE)
            return advise(scenario, strategies, scope, die, preferred)

        preferred: list[str] = []
        if own and own[-1].modified and isinstance(own[-1].move, Order):
            preferred = advice_at(own[-1].before, []).rules_for(own[-1].move)
        advice = advice_at(history.state, preferred)
        return Recommendation(
            order=str(advice.order),
            rule=advice.rule,
            reasons=tuple(
                Reason(rule=rule, weight=weight, order=str(order), because=because)
                for rule, weight, order, because in advice.rules
            ),
            source=advice.source,
            note=advice.note,
        )

    def time_score(self, played: "Played") -> float:
        seconds = min(played.seconds, COUNTED_SECONDS) * (played.side is Side.BLUE)
        return seconds * self.scenario.payoffs.decision_second

    def turning_points(self, history: "History") -> list[str]:
        return [story.told for story in stories(history) if story.matters]

    def ending(self, history: "History") -> str:
        strikes = sum(story.struck for story in stories(history))
        raid = self.scenario.red.drones
        return f"The raid is over. Drones that struck the site: {strikes} of {raid}."

    def truth(self, history: "History", turns: Mapping[int, State]) -> Grid:
        return Grid(["The tracks"], [["\n".join(told_of_turn(history, turn))] for turn in turns])
