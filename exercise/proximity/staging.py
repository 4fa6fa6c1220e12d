"""The proximity game at the table: its record, its board and its review."""

from collections.abc import Mapping
from typing import Any

from ...envs.core import Engine, Order, Side, State, View
from ...envs.core.events import Event
from ...envs.core.wording import listed
from ...envs.proximity.events import Reported
from ...envs.proximity.position import Red
from ...envs.proximity.rules import closest, swept
from ...envs.proximity.scenario import Settings
from ..record.cases import Played
from ..record.history import History
from ..staging import Grid, Staging
from . import migrations
from .chain import ProximityChain
from .presentation import ProximityPresentation
from .searches import search_lines
from .sources import ProximitySources

SEVERAL = {
    Side.BLUE: """\
One line may hold several orders: "optical 1, radar", or "SENTINEL-1 and SENTINEL-2 search".
  done             give no more orders this turn""",
    Side.RED: """\
An order is for the vehicle in the prompt, unless it names another. One line may hold several:
"{0} shadows SENTINEL-2 and the rest hold".
  done             your other vehicles hold""",
}


class ProximityStaging(Staging):
    scenario: Settings
    chain = ProximityChain
    presentation = ProximityPresentation
    sources = ProximitySources

    def state_json(self, state: State) -> dict[str, Any]:
        position = state.position
        return {
            "isr": position.blue.isr,
            "burns": position.blue.burns,
            "fuel": position.red.fuel,
            "target": position.red.target,
            "places": [str(place) for place in position.red.places],
            "conditions": [[c.change.kind, c.sentinel, c.last_turn] for c in position.conditions],
        }

    def upgraded(self, entry: dict[str, Any]) -> dict[str, Any]:
        return migrations.upgraded(entry)

    def board(self, view: Any) -> Grid:
        scenario, own, rows = self.scenario, view.own, []
        stations = bool(scenario.blue.radar.stations)
        turns = range(view.turn if stations else 1, scenario.turns + 1)
        for k, sentinel in zip(scenario.sentinels, scenario.blue.sentinels, strict=True):
            blind = ", ".join(str(turn) for turn in sentinel.blind_turns if turn in turns)
            covered = ", ".join(str(turn) for turn in turns if k in swept(scenario, turn))
            if isinstance(own, Red):
                notes = ["target"] * (k == own.target) + [
                    f"{name} {place.range.name.lower()}"
                    for name, place in zip(scenario.red.vehicles, own.places, strict=True)
                    if place.sentinel == k
                ]
            elif track := view.tracks.get(k):
                notes = [
                    "CONTACT" if track.contact else "clear",
                    track.sensor,
                    f"turn {track.turn}",
                ]
            else:
                notes = []
            cells = [blind, *[covered] * stations, ", ".join(notes)]
            rows.append([scenario.target_name(k), *(cell or "-" for cell in cells)])
        last = "Latest report" if view.side is Side.BLUE else view.label
        return Grid(["", "Blind on turns", *["In a sweep on"] * stations, last], rows, stations)

    def several_orders_help(self, view: View, first_asset: str) -> str:
        return self.scenario.names.shown(SEVERAL[view.side].format(first_asset))

    def for_the_model(self, view: Any) -> list[str]:
        seen = [f"SENTINEL-{k} on turn {turn}" for turn, k in view.approaches]
        return [f"Contacts so far: {listed(seen)}."] if seen and view.side is Side.BLUE else []

    def blinded(self, engine: Engine, state: State) -> State:
        now = state.position
        position = engine.opening().position._replace(turn=now.turn, phase=now.phase, slot=now.slot)
        if state.mover is Side.BLUE:
            return engine.state_at(position._replace(blue=now.blue), (state.logs[Side.BLUE], ()))
        return engine.state_at(position._replace(red=now.red), ((), state.logs[Side.RED]))

    def secret(self, history: History) -> str:
        target = history.state.position.red.target
        return self.scenario.names.shown(f"Red's target was SENTINEL-{target}.")

    def turning_points(self, history: History) -> list[str]:
        return self.scenario.names.shown(search_lines(history))

    def order_told(self, played: Played) -> str | None:
        move, red = played.move, played.before.position.red
        if move[0] not in ("evade", "accuse"):
            return None
        where = ("elsewhere", "shadowing it", "close to it")[closest(red, move.target)]
        where = where if red.places[1:] else str(red.places[0])
        act = "evaded with" if move[0] == "evade" else "accused Red at"
        return self.scenario.names.shown(
            f"Blue {act} SENTINEL-{move.target}, while Red was {where}"
        )

    def ending(self, history: History) -> str:
        last, scenario = history.moves[-1], self.scenario
        if not (isinstance(last.move, Order) and last.move.kind == "accuse"):
            return scenario.names.shown("Blue made no accusation.")
        turn, places = last.before.turn, last.before.position.red.places
        when = "At the final call" if turn > scenario.turns else f"On turn {turn}"
        where = listed([f"{n} was {p}" for n, p in zip(scenario.red.vehicles, places, strict=True)])
        return scenario.names.shown(
            f"{when} Blue accused Red at SENTINEL-{last.move.target}. {where}."
        )

    def truth(self, history: History, turns: Mapping[int, State]) -> Grid:
        team, rows = len(self.scenario.red.vehicles) > 1, []
        named = self.scenario.names.noun != "SENTINEL"
        for turn, after in turns.items():
            places = "\n".join(map(str, after.position.red.places))
            reports = (_report(event, turn, team, named) for event in after.logs[Side.BLUE])
            rows.append(
                [
                    places.replace("SENTINEL-", "") if team else places,
                    "\n".join(filter(None, reports)),
                ]
            )
        headings = ["Red is", "Blue saw" if team else "Blue's report"]
        return Grid(self.scenario.names.shown(headings), self.scenario.names.shown(rows), team)


def _report(event: Event, turn: int, sourced: bool, named: bool) -> str:
    if not isinstance(event, Reported) or event.turn != turn:
        return ""
    if sourced and event.sentinel:
        return f"{event.sentinel}: {'contact' if event.contacts else 'clear'}"
    if sourced:
        return f"sweep: {', '.join(map(str, event.contacts)) or 'clear'}"
    places = ", ".join(f"SENTINEL-{k}" if named else str(k) for k in event.contacts)
    return f"contact at {places}" if places else "no contact"
