"""What a staff can learn of the counter-drone game."""

from collections.abc import Iterator
from dataclasses import replace

from ...envs.core import Order, Side, View
from ...envs.counter_drone import doctrine, rules, words
from ...envs.counter_drone.board import CONFIRMED, FRIEND, FRIENDLY, HOSTILE, READINGS, track_number
from ...envs.counter_drone.events import Sighted
from ...envs.counter_drone.game import CounterDrone
from ..staff.framework import Check
from ..staff.sources import Intent, Lack, Sources


class DroneSources(Sources):
    scenario: CounterDrone

    def report(self, view: View) -> str:
        if view.side is Side.RED:
            return self.scenario.status(view)[1]
        scope, scenario = view.own, self.scenario
        name, second = words.track_name(scenario, scope.turn, scope.at), scope.second[scope.at]
        if second > CONFIRMED:
            return words.track_line(scenario, scope, scope.at)
        read = ", then ".join(READINGS[each] for each in (scope.first[scope.at], second) if each)
        return f"{name} ({words.where(scenario, scope, scope.at)}) read {read}."

    def resources(self, view: View) -> str:
        return self.scenario.status(view)[0]

    def beliefs(self, view: View) -> dict[str, dict[str, float]]:
        if view.side is Side.RED:
            return {}
        scope = view.own
        found = words.beliefs(self.scenario, scope, scope.at)
        name = words.track_name(self.scenario, scope.turn, scope.at)
        return {name: {words.a(kind): chance for kind, chance in found.items()}}

    def misread(self, view: View, analyst: object) -> Iterator[View]:
        """The track in hand, with its latest reading turned round."""
        scope = view.own
        if view.side is Side.RED or scope.second[scope.at] > CONFIRMED:
            return
        look = "second" if scope.second[scope.at] else "first"
        readings = list(getattr(scope, look))
        readings[scope.at] = wrong = HOSTILE if readings[scope.at] == FRIENDLY else FRIENDLY
        which = track_number(self.scenario.site, scope.turn, scope.at), look == "second"
        log = tuple(
            replace(e, reading=wrong)
            if isinstance(e, Sighted) and (e.track, e.inner) == which
            else e
            for e in view.log
        )
        yield replace(view, log=log, own=scope._replace(**{look: tuple(readings)}))

    def miscounted(self, view: View) -> Iterator[View]:
        """An effector that could engage is said to be dry."""
        for order in view.legal_orders:
            if order.target:
                fuel = tuple(n * (k != order.target) for k, n in enumerate(view.own.fuel, start=1))
                yield replace(view, own=view.own._replace(fuel=fuel))

    def lack(self, check: Check, view: View, intent: Intent) -> Lack | None:
        site, scope, move = self.scenario.site, view.own, intent.move
        if isinstance(move, Order) and move.target:
            friend = doctrine.belief(site, scope, scope.at, FRIEND)
            if check == "evidence" and friend > doctrine.FRIENDLY_OVER:
                why = f"On its readings alone, it is {friend:.0%} likely to be a friend."
                return Lack(why, "a hostile reading")
            if check == "rules_of_engagement" and rules.is_breach(site, scope, move.target - 1):
                posture = self.scenario.posture(view.turn)
                return Lack(
                    f"Under {posture}, {words.LAWFUL[posture]}.", "wider rules of engagement"
                )
            if check == "reserve" and scope.fuel[move.target - 1] == 1 and view.turn < site.turns:
                name = self.scenario.target_name(move.target)
                return Lack(f"It spends the last of {name}'s fuel.", "a reserve for later turns")
        return super().lack(check, view, intent)
