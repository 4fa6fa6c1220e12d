"""Views as flat float32 tensors in [0, 1], with named parts. Both sides share one layout."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .bounds import max_budget
from .engine import CACHED_POSITIONS, Engine, State
from .events import (
    Attempted,
    Briefed,
    CardRolled,
    Cued,
    Drained,
    Event,
    Learned,
    Log,
    Ordered,
    Reported,
)
from .orders import Side
from .position import Blue, Red
from .rules import searched
from .view import View

Tensor = NDArray[np.float32]
Cell = tuple[str, tuple[int, ...], float]  # part, index within it, value
Cells = tuple[tuple[int, float], ...]  # flat index, value


class Layout:
    """Where each fact goes.

    The first `present_size` numbers describe the present. The rest hold the side's whole log,
    turn by turn, which gives perfect recall.
    """

    def __init__(self, engine: Engine) -> None:
        scenario = engine.scenario
        turns, sentinels = scenario.turns, len(scenario.sentinels)
        vehicles, blue_slots = len(scenario.red.vehicles), scenario.blue.orders_per_turn
        slots = max(vehicles, blue_slots)
        self._engine = engine
        self.budget_scale = [max(1, max_budget(scenario, side)) for side in Side]
        self.fact_scale = max(sentinels, *self.budget_scale) + 1
        by_side = [[n for n, e in scenario.effects.items() if e.mover is side] for side in Side]
        self.effect_number = {name: i for names in by_side for i, name in enumerate(names)}
        self._effects = max(map(len, by_side))

        present = {
            "side": (2,),
            "turn": (turns + 1,),
            "slot": (slots,),
            "over": (1,),
            "budget": (1,),
            "burns": (1,),
            "target": (sentinels,),
            "places": (vehicles, 1 + 2 * sentinels),
            "cue": (1 + vehicles,),
            "tracks": (sentinels, 2),
        }
        if scenario.cards:
            present["cards_left"] = (len(scenario.cards),)
        past = {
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
        self.shapes: dict[str, tuple[int, ...]] = present | past
        self._offsets: dict[str, int] = {}
        self.size = 0
        for name, shape in self.shapes.items():
            self._offsets[name] = self.size
            self.size += prod(shape)
        self.present_size = self._offsets["orders"]
        self._numbers = self.parts(np.arange(self.size))
        self._present = lru_cache(CACHED_POSITIONS)(self._present_cells)
        self._past = lru_cache(CACHED_POSITIONS)(self._event_cells)

    def __reduce__(self) -> tuple[Any, ...]:
        return layout_of, (self._engine,)

    def parts(self, tensor: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """Named, shaped views of a tensor, or of its present part alone."""
        return {
            name: tensor[start : start + prod(self.shapes[name])].reshape(self.shapes[name])
            for name, start in self._offsets.items()
            if start < len(tensor)
        }

    def encode(self, view: View) -> Tensor:
        """The information-state tensor of a view."""
        tensor = np.zeros(self.size, np.float32)
        self.write_log(tensor, view.side, view.log)
        self.write_present(tensor, view.side, view.turn, view.slot, view.over, view.own)
        return tensor

    def write_log(self, tensor: Tensor, side: Side, log: Log) -> None:
        for event in log:
            for at, value in self._past(side, event):
                tensor[at] = value

    def write_present(
        self, tensor: Tensor, side: Side, turn: int, slot: int | None, over: bool, own: Blue | Red
    ) -> None:
        for at, value in self._present(side, turn, slot, over, own):
            tensor[at] = value

    def _flat(self, cells: Iterable[Cell]) -> Cells:
        return tuple(
            (int(self._numbers[part][index]), float(value)) for part, index, value in cells
        )

    def _present_cells(
        self, side: Side, turn: int, slot: int | None, over: bool, own: Blue | Red
    ) -> Cells:
        scenario = self._engine.scenario
        cells: list[Cell] = [
            ("side", (side,), 1),
            ("turn", (turn - 1,), 1),
            ("budget", (0,), own.budget / self.budget_scale[side]),
        ]
        if slot is not None:
            cells.append(("slot", (slot,), 1))
        if over:
            cells.append(("over", (0,), 1))
        for number, (name, card) in enumerate(scenario.cards.items()):
            if scenario.effects[card.effect].mover is side:
                cells.append(("cards_left", (number,), 1 - own.played.count(name) / card.uses))
        if isinstance(own, Blue):
            cells.append(("burns", (0,), own.burns / max(1, scenario.blue.burns)))
            return self._flat(cells)
        if own.target:
            cells.append(("target", (own.target - 1,), 1))
        for vehicle, (distance, k) in enumerate(own.places):
            column = (distance - 1) * len(scenario.sentinels) + k if k else 0
            cells.append(("places", (vehicle, column), 1))
        if own.cued:
            cells.append(("cue", (0,), 1))
        cells.extend(("cue", (1 + vehicle,), 1) for vehicle in own.thrown)
        return self._flat(cells)

    def _event_cells(self, side: Side, event: Event) -> Cells:
        return self._flat(self._cells_of(side, event))

    def _cells_of(self, side: Side, event: Event) -> Iterator[Cell]:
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
                for k in searched(self._engine.scenario, event):
                    yield "tracks", (k - 1, 0), k not in event.contacts
                    yield "tracks", (k - 1, 1), k in event.contacts
            case Attempted():
                row, last = (t, event.side, event.slot), self.shapes["exceptions"][-1] - 1
                yield "exceptions", (*row, self.effect_number[event.effect]), 1
                if event.sentinel:
                    yield "exceptions", (*row, self._effects + event.sentinel - 1), 1
                yield "exceptions", (*row, last - 1), event.open
                yield "exceptions", (*row, last), event.succeeded
            case CardRolled():
                row, names = (t, event.side, event.slot), list(self._engine.scenario.cards)
                yield "cards", (*row, names.index(event.card)), 1
                if event.sentinel:
                    yield "cards", (*row, len(names) + event.sentinel - 1), 1
                yield "cards", (*row, -1), event.succeeded
            case Drained():
                yield "drained", (t, event.slot), event.amount / self.budget_scale[side]
            case Learned():
                yield "learned", (t, event.slot), (event.value + 1) / self.fact_scale


class RunningTensor:
    """One side's tensor through one game. It equals `Layout.encode`, but writes each event once."""

    def __init__(self, layout: Layout, side: Side) -> None:
        self._layout = layout
        self._side = side
        self._past = np.zeros(layout.size, np.float32)
        self._written = 0

    def at(self, state: State) -> Tensor:
        """A new tensor for this state, which must follow from the last one given."""
        side, position = self._side, state.position
        log = state.logs[side]
        self._layout.write_log(self._past, side, log[self._written :])
        self._written = len(log)
        tensor = self._past.copy()
        slot = position.slot if state.mover is side else None
        self._layout.write_present(
            tensor, side, position.turn, slot, state.over, position.own(side)
        )
        return tensor


@lru_cache(maxsize=8)
def layout_of(engine: Engine) -> Layout:
    return Layout(engine)
