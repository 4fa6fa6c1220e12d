"""What code reads for itself in the counter-drone game: the effector, the sector and the track."""

import re
from typing import TYPE_CHECKING, Any

from ...envs.core import Order, Side, View
from ...envs.counter_drone import doctrine
from ...envs.counter_drone.board import Scope, track_number
from ...envs.counter_drone.game import CounterDrone
from ..reading.phrases import affirmed, as_digits
from ..reading.reader import Reader, unclear
from ..rulings import Reading, Screening
from ..voting.voters import Voters

if TYPE_CHECKING:
    from ..reading.examples import Examples

TRACK = re.compile(r"\b(?:track|contact|drone|target)s?\s*(?:#|no\.?|number)?\s*(\d+)", re.I)
COMPASS = re.compile(r"\b(north|south)[\s-]+(?=east|west)", re.I)
EFFECTORS = {"jam": doctrine.SOFT, "intercept": doctrine.KINETIC}


class DroneReader(Reader):
    scenario: CounterDrone
    noun = "effector"
    naming_odds = 1  # a reload names an effector too

    def targets(self, text: str, bare: bool = False) -> list[int]:
        return super().targets(TRACK.sub("it", as_digits(text)), bare)

    def generic(self, text: str) -> str:
        """An effector's kind tells which order "use Alder" is."""
        for effector in self.scenario.blue.effectors:
            name = rf"(?i)\b(?:the )?{re.escape(effector.name)}\b(?: {effector.kind})?"
            text = re.sub(name, f"the {effector.kind}", text)
        return super().generic(TRACK.sub("the track", text))

    def sectors(self, text: str) -> list[str]:
        said = COMPASS.sub(r"\1", affirmed(text))
        ending = r"(?:ern|erly|wards?)?"
        return [s for s in self.scenario.sectors if re.search(rf"(?i)\b{s}{ending}\b", said)]

    def manner_in(self, side: Side, text: str) -> str:
        named = self.sectors(text) or self.scenario.sectors
        return named[0] if side is Side.RED and len(named) == 1 else ""

    def read(
        self, voters: Voters, examples: "Examples", view: View, screening: Screening
    ) -> Reading:
        reading = super().read(voters, examples, view, screening)
        if view.side is Side.BLUE:
            return self._for_the_track(view.own, screening.action, reading)
        if reading.kind != "order" or reading.order == "hold":
            return reading
        sector = self.manner_in(view.side, screening.action) or reading.manner
        if not sector:
            sectors = ", ".join(self.scenario.sectors)
            return unclear(f"Say it again with one sector to launch from: {sectors}.")
        return reading.model_copy(update={"manner": sector})

    def _for_the_track(self, scope: Scope, action: str, reading: Reading) -> Reading:
        """An order that names no effector gets the best of its kind, which is read back."""
        site = self.scenario.site
        track = track_number(site, scope.turn, scope.at)
        if any(int(number) != track for number in TRACK.findall(as_digits(action))):
            return unclear(f"Each track has its own order, and this one is for track {track}.")
        if reading.needs in EFFECTORS and not self.targets(action, bare=True):
            best = doctrine.best(site, scope, EFFECTORS[reading.needs])
            if best != doctrine.NO_ORDER:
                return Reading(kind="order", order=reading.needs, target=best, confidence=0.5)
        named = self.targets(action)
        if reading.order in EFFECTORS and named:
            verbs = [v for v in EFFECTORS if re.search(rf"(?i)\b{v}(?:m?ing)?\b", affirmed(action))]
            verb = verbs[0] if len(verbs) == 1 else reading.order
            if verb != reading.order or reading.target not in named:
                return unclear(self.which(Side.BLUE, verb), verb)
        return reading

    def obvious_target(self, view: View, effect: Any) -> int:
        """Blue reloads its emptiest effector. Red sabotages the surest."""
        site, every = self.scenario.site, range(self.scenario.site.effectors)
        if view.side is Side.BLUE:
            return 1 + min(every, key=lambda k: view.own.fuel[k] / site.tank[k])
        return 1 + max(every, key=lambda k: site.kill[k][1])

    def about_orders(self, view: View, question: str) -> list[str]:
        named = (Order(order.kind, order.target) for order in view.orders)
        asked = [order for order in named if order.target in self.targets(question)]
        return [self.availability(view, o) for o in asked] or super().about_orders(view, question)
