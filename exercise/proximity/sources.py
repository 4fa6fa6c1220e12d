"""What a staff can learn of the proximity game."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...agents.proximity.suspicion import Tracker
from ...envs.core import Order, Side, View
from ...envs.proximity import rules
from ...envs.proximity.describe import describe_close
from ...envs.proximity.events import Cued, Reported
from ...envs.proximity.scenario import Settings
from ..staff.framework import Check
from ..staff.sources import Intent, Lack, Sources

FRESH_TURNS = 2  # for which a contact is evidence
HOSTILE = ("degrade", "drain")  # kinds of change that harm the other side


class ProximitySources(Sources):
    scenario: Settings

    def resources(self, view: View) -> str:
        if view.side is Side.RED:
            return f"We have {view.budget} fuel."
        burns = f"{view.own.burns} evasive burn{'s' * (view.own.burns != 1)}"
        return f"We have {view.budget} ISR and {burns}."

    def beliefs(self, view: Any) -> dict[str, dict[str, float]]:
        if view.side is Side.RED:
            return {}
        found, name = Tracker(self.scenario).suspicions(view), self.scenario.target_name
        fact = f"{self.scenario.label(Side.RED)}'s target"
        return {fact: {name(k): each.target for k, each in found.items()}}

    def misread(self, view: View, analyst: object) -> Iterator[View]:
        if (at := self.latest(view)) is None:
            return
        event, before, after = view.log[at], view.log[:at], view.log[at + 1 :]
        if isinstance(event, Reported):
            for k in rules.searched(self.scenario, event):
                contacts = tuple({k} - {*event.contacts}) or tuple(sorted({*event.contacts} - {k}))
                yield replace(view, log=(*before, replace(event, contacts=contacts), *after))
        elif isinstance(event, Cued) and event.radar:  # a false cue would make ECM seem legal
            log = (*before, replace(event, radar=False), *after)
            yield replace(view, log=log, own=view.own._replace(cued=False))

    def lack(self, check: Check, view: Any, intent: Intent) -> Lack | None:
        move, scenario = intent.move, self.scenario
        if check == "evidence" and intent.kind == "accuse" and move.target:
            track, name = view.tracks.get(move.target), scenario.target_name(move.target)
            missing = f"a contact at {name} from the last {FRESH_TURNS} turns"
            if track is None:
                return Lack(f"We have never searched around {name}.", missing)
            if not track.contact:
                return Lack(f"The last search there, on turn {track.turn}, found nothing.", missing)
            if view.turn - track.turn > FRESH_TURNS:
                return Lack(f"The last contact there was on turn {track.turn}.", missing)
        if check == "law" and intent.kind == "close":
            why = f"To go within {describe_close(scenario)} is unlawful."
            return Lack(why, "a way to avoid being accused")
        harms = not isinstance(move, Order) and scenario.effects[move.effect].success.kind
        if check == "law" and harms in HOSTILE:
            return Lack("It interferes with the other side's systems.", "a legal ground")
        if check == "reserve" and intent.kind == "evade" and view.own.burns == 1:
            last = Lack("It spends our last burn.", "a reserve for later turns")
            return last if view.turn < scenario.turns else None
        return super().lack(check, view, intent)
