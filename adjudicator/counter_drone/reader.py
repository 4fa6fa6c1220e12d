"""What code reads for itself in the counter-drone game: the effector, the sector and the track."""

import re
from typing import TYPE_CHECKING, Any

from ...envs.core import Order, Side, View
from ...envs.counter_drone import doctrine
from ...envs.counter_drone.board import Scope, track_number
from ...envs.counter_drone.game import CounterDrone
from ..reading.phrases import affirmed, as_digits, wanted_and_not
from ..reading.reader import Reader, unclear, whole_text
from ..reading.text import harmless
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

    def marked(self, text: str, likeness: float = 0.85) -> str:
        """A track's number names no effector."""
        return TRACK.sub("it", as_digits(super().marked(text, likeness)))

    def generic(self, text: str) -> str:
        """An effector's kind tells which order "use Alder" is."""
        for effector in self.scenario.blue.effectors:
            name = rf"(?i)\b(?:the )?{re.escape(effector.name)}\b(?: {effector.kind})?"
            text = re.sub(name, f"the {effector.kind}", text)
        return super().generic(TRACK.sub("the track", text))

    def sectors(self, text: str) -> tuple[list[str], list[str]]:
        """Those that a text asks for, and those that it rules out."""
        every, said = self.scenario.sectors, COMPASS.sub(r"\1", harmless(text))
        for number, sector in enumerate(every):
            said = re.sub(rf"(?i)\b{sector}(?:ern|erly|wards?)?\b", f"<{number}>", said)
        wanted, unwanted = wanted_and_not(said)
        return [every[n] for n in wanted], [every[n] for n in unwanted]

    def manner_in(self, side: Side, text: str) -> str:
        wanted, unwanted = self.sectors(text)
        named = [sector for sector in wanted or self.scenario.sectors if sector not in unwanted]
        return named[0] if side is Side.RED and len(named) == 1 else ""

    def read(
        self, voters: Voters, examples: "Examples", view: View, screening: Screening
    ) -> Reading:
        reading = super().read(voters, examples, view, screening)
        if view.side is Side.BLUE:
            return self._for_the_track(view.own, screening, reading)
        if reading.kind != "order" or reading.order == "hold":
            return reading
        sector = self.manner_in(view.side, screening.action) or reading.manner
        asked_for = sector in self.sectors(screening.action)[0]
        if not sector or (not asked_for and sector in self.sectors(whole_text(screening))[1]):
            sectors = ", ".join(self.scenario.sectors)
            return unclear(f"Say it again with one sector to launch from: {sectors}.")
        return reading.model_copy(update={"manner": sector})

    def _for_the_track(self, scope: Scope, screening: Screening, reading: Reading) -> Reading:
        """An order that names no effector gets the best of its kind that it does not rule out."""
        site, action = self.scenario.site, screening.action
        track = track_number(site, scope.turn, scope.at)
        if any(int(n) != track for n in TRACK.findall(as_digits(super().marked(action)))):
            return unclear(f"Each track has its own order, and this one is for track {track}.")
        if reading.needs in EFFECTORS and not self.targets(action, bare=True):
            unwanted = self.ruled_out(screening)
            fuel = tuple(0 if k in unwanted else left for k, left in enumerate(scope.fuel, start=1))
            best = doctrine.best(site, scope._replace(fuel=fuel), EFFECTORS[reading.needs])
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
        meant = self.targets(question) or self.every_target(question)
        asked = [order for order in named if order.target in meant]
        return [self.availability(view, o) for o in asked] or super().about_orders(view, question)
