"""Scripted play for both sides.

Each rule offers a few courses of action with weights, since an opponent who can predict a side
beats it. Courses that the rules forbid drop out, and the rest share their weight.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from ...envs.core import Side
from ...envs.core.events import Ordered
from ...envs.interfaces.openspiel import Game
from ...envs.proximity.events import Learned, Reported
from ...envs.proximity.orders import ECM, Order
from ...envs.proximity.position import Range, Red
from ...envs.proximity.scenario import settings_of
from ...envs.proximity.view import ProximityView
from ..policies.policy import Probabilities, ScriptedPolicy
from . import team_script
from .suspicion import Tracker
from .team_script import CLOSE, HOLD, RADAR, WAIT, WITHDRAW, Courses, sortie_fuel


class ProximityScript(ScriptedPolicy):
    """Blue searches, confirms and acts. Red creeps in, dashes and breaks contact."""

    heeds_announcements = False

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._tracker = Tracker(settings_of(game))

    def weights(self, view: Any) -> Mapping[Any, float]:
        if len(view.scenario.red.vehicles) == 1:
            return blue_courses(view) if view.side is Side.BLUE else red_courses(view)
        if view.side is Side.BLUE:
            return team_script.blue_courses(view, self._tracker.suspicions(view))
        return team_script.red_courses(view)

    def commanding(self, view: ProximityView, allowed: Collection[Order]) -> Probabilities:
        """The same for a side that shares its command, and may give only these orders."""
        if view.side is Side.BLUE and len(view.scenario.red.vehicles) > 1:
            courses = team_script.watch(view, self._tracker.suspicions(view), allowed)
        else:
            courses = dict(self.weights(view))
            if view.side is Side.BLUE and not (courses.keys() - {WAIT}) & set(allowed):
                courses = search(view)
        return self.shared_out(view, {o: w for o, w in courses.items() if o in allowed})


# Blue


class Suspect(NamedTuple):
    contacts: int  # in a row
    turn: int  # of the latest
    sentinel: int


def blue_courses(view: ProximityView) -> Courses:
    suspect = prime_suspect(view)
    if suspect is None:
        return {WAIT: 1} if view.final_call else search(view)
    k = suspect.sentinel
    accuse = Order("accuse", k)
    # Shadowing is lawful, and Red needs one turn to shadow and another to go close.
    could_be_close = view.turn > 2
    if view.final_call:
        return {accuse: 0.7, WAIT: 0.3} if could_be_close else {WAIT: 1}
    if could_be_close and suspect.contacts > 1:
        return {accuse: 0.6, Order("evade", k): 0.3, WAIT: 0.1}
    confirm = Order("optical", k) if k in view.in_sight or k not in view.swept else RADAR
    return {Order("evade", k): 0.4, confirm: 0.3, accuse: 0.25 * could_be_close, WAIT: 0.05}


def prime_suspect(view: ProximityView) -> Suspect | None:
    """The SENTINEL with the longest run of contacts since it last evaded or was seen clear."""
    suspects: dict[int, Suspect] = {}
    for event in view.log:
        match event:
            case Ordered(order=("evade", int(k), _)):
                suspects.pop(k, None)
            case Reported():
                # A sweep often misses a close vehicle, so only an aimed look clears a SENTINEL.
                if event.sentinel and not event.contacts:
                    suspects.pop(event.sentinel, None)
                for k in event.contacts:
                    run = suspects[k].contacts if k in suspects else 0
                    suspects[k] = Suspect(run + 1, event.turn, k)
    return max(suspects.values(), default=None)


def search(view: ProximityView) -> Courses:
    """Look where Blue has looked least lately, and above all at Red's target if that is known."""
    looked = {report.sentinel: report.turn for report in view.reports}
    known = {e.value for e in view.log if isinstance(e, Learned) and e.fact == "target"}
    courses = {
        Order("optical", k): (view.turn - looked.get(k, 0)) / view.turn * (5 if k in known else 1)
        for k in view.in_sight
    }
    # The radar covers several SENTINELs at once, but warns Red.
    return courses | {RADAR: len(view.swept) / 3}


# Red


def red_courses(view: ProximityView) -> Courses:
    red = view.own
    assert isinstance(red, Red) and view.slot is not None
    place = red.places[view.slot]
    turns_left = view.scenario.turns - view.turn
    if place.range is Range.LURKING:
        return {jammed(view, Order("shadow", red.target)): 1}
    if place.range is Range.CLOSE:
        courses = {WITHDRAW: 0.8, HOLD: 0.2} if red.cued else {WITHDRAW: 0.6, HOLD: 0.4}
    elif place.sentinel == red.target:
        courses = {CLOSE: 0.5, HOLD: 0.5}
    elif turns_left >= 2 and red.fuel > sortie_fuel(view):
        courses = {WITHDRAW: 1}  # there is still time to go for the target
    else:
        courses = {HOLD: 1}  # which stays lawful
    return {jammed(view, order): weight for order, weight in courses.items()}


def jammed(view: ProximityView, order: Order) -> Order:
    """The order with ECM, if the rules allow it."""
    with_ecm = order._replace(manner=ECM)
    return order if view.refusal(with_ecm) else with_ecm
