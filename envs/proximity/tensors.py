"""Where this game's facts go in a tensor."""

from collections.abc import Iterator

from ..core import Side
from ..core.engine import Engine
from ..core.events import Attempted, CardRolled, Event, Ordered
from ..tensors import Cell, Layout
from .bounds import max_budget
from .events import Briefed, Cued, Drained, Learned, Reported
from .position import Blue, Red
from .rules import searched
from .scenario import settings_of


class ProximityLayout(Layout):
    def __init__(self, engine: Engine) -> None:
        self._scenario = scenario = settings_of(engine)
        turns, sentinels = scenario.turns, len(scenario.sentinels)
        vehicles, blue_slots = len(scenario.red.vehicles), scenario.blue.orders_per_turn
        slots = max(vehicles, blue_slots)
        self.budget_scale = [max(1, max_budget(scenario, side)) for side in Side]
        self.fact_scale = max(sentinels, *self.budget_scale) + 1
        by_side = [[n for n, e in scenario.effects.items() if e.mover is side] for side in Side]
        self.effect_number = {name: i for names in by_side for i, name in enumerate(names)}
        self._effects = max(map(len, by_side))

        present: dict[str, tuple[int, ...]] = {
            "budget": (1,),
            "burns": (1,),
            "target": (sentinels,),
            "places": (vehicles, 1 + 2 * sentinels),
            "cue": (1 + vehicles,),
            "tracks": (sentinels, 2),
        }
        if scenario.cards:
            present["cards_left"] = (len(scenario.cards),)
        past: dict[str, tuple[int, ...]] = {
            "orders": (turns + 1, slots, engine.num_actions),
            "cues": (turns, 1 + vehicles),
            "reports": (turns, blue_slots, 1 + sentinels),
        }
        if scenario.effects:
            past["exceptions"] = (turns, 2, slots, self._effects + sentinels + 2)
            past["drained"] = (turns, slots)
            past["learned"] = (turns, slots)
        if scenario.cards:
            past["cards"] = (turns, 2, slots, len(scenario.cards) + sentinels + 1)
        super().__init__(engine, present, past)

    def own_cells(self, side: Side, own: Blue | Red) -> list[Cell]:
        scenario = self._scenario
        cells: list[Cell] = [("budget", (0,), own.budget / self.budget_scale[side])]
        for number, (name, card) in enumerate(scenario.cards.items()):
            if scenario.effects[card.effect].mover is side:
                cells.append(("cards_left", (number,), 1 - own.played.count(name) / card.uses))
        if isinstance(own, Blue):
            cells.append(("burns", (0,), own.burns / max(1, scenario.blue.burns)))
            return cells
        if own.target:
            cells.append(("target", (own.target - 1,), 1))
        for vehicle, (distance, k) in enumerate(own.places):
            column = (distance - 1) * len(scenario.sentinels) + k if k else 0
            cells.append(("places", (vehicle, column), 1))
        if own.cued:
            cells.append(("cue", (0,), 1))
        cells.extend(("cue", (1 + vehicle,), 1) for vehicle in own.thrown)
        return cells

    def event_cells(self, side: Side, event: Event) -> Iterator[Cell]:
        if isinstance(event, Briefed):
            return  # the target is in the present part
        t = event.turn - 1
        match event:
            case Ordered():
                yield "orders", (t, event.slot, self._engine.orders[side].index(event.order)), 1
            case Cued():
                yield "cues", (t, 0), event.radar
                yield from (("cues", (t, 1 + vehicle), 1) for vehicle in event.thrown)
            case Reported():
                yield "reports", (t, event.slot, 0), not event.contacts
                yield from (("reports", (t, event.slot, k), 1) for k in event.contacts)
                for k in searched(self._scenario, event):
                    yield "tracks", (k - 1, 0), k not in event.contacts
                    yield "tracks", (k - 1, 1), k in event.contacts
            case Attempted():
                row, last = (t, event.side, event.slot), self.shapes["exceptions"][-1] - 1
                yield "exceptions", (*row, self.effect_number[event.effect]), 1
                if event.target:
                    yield "exceptions", (*row, self._effects + event.target - 1), 1
                yield "exceptions", (*row, last - 1), event.open
                yield "exceptions", (*row, last), event.succeeded
            case CardRolled():
                row, names = (t, event.side, event.slot), list(self._scenario.cards)
                yield "cards", (*row, names.index(event.card)), 1
                if event.target:
                    yield "cards", (*row, len(names) + event.target - 1), 1
                yield "cards", (*row, -1), event.succeeded
            case Drained():
                yield "drained", (t, event.slot), event.amount / self.budget_scale[side]
            case Learned():
                yield "learned", (t, event.slot), (event.value + 1) / self.fact_scale
