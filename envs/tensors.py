"""Views as flat float32 tensors in [0, 1], with named parts. All sides share one layout."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .core.engine import CACHED_POSITIONS, Engine, State
from .core.events import Event, Log
from .core.sides import Side
from .core.view import View
from .files import InputError
from .tables import TooLargeError, engine_branches

Tensor = NDArray[np.float32]
Cell = tuple[str, tuple[int, ...], float]  # part, index within it, value
Shapes = Mapping[str, tuple[int, ...]]
Cells = tuple[tuple[int, float], ...]  # flat index, value


class Layout(ABC):
    """Where each fact goes.

    The first `present_size` numbers describe the present. The rest hold the side's whole log,
    which gives perfect recall.
    """

    def __init__(self, engine: Engine, present: Shapes, past: Shapes) -> None:
        """A game's own parts come after `side`, `turn`, `slot` and `over`."""
        self._engine, self.own_of, scenario = engine, engine.rules.own, engine.scenario
        present = {
            "side": (len(engine.sides),),
            "turn": (scenario.turns + 1,),
            "slot": (max(map(scenario.orders_a_turn, engine.sides)),),
            "over": (1,),
            **present,
        }
        self.shapes = {**present, **past}
        self._offsets: dict[str, int] = {}
        self.size = 0
        for name, shape in self.shapes.items():
            self._offsets[name] = self.size
            self.size += prod(shape)
        self.present_size = sum(map(prod, present.values()))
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
        self, tensor: Tensor, side: Side, turn: int, slot: int | None, over: bool, own: Any
    ) -> None:
        for at, value in self._present(side, turn, slot, over, own):
            tensor[at] = value

    def _flat(self, cells: Iterable[Cell]) -> Cells:
        return tuple(
            (int(self._numbers[part][index]), float(value)) for part, index, value in cells
        )

    def _present_cells(
        self, side: Side, turn: int, slot: int | None, over: bool, own: Any
    ) -> Cells:
        cells: list[Cell] = [("side", (side,), 1), ("turn", (turn - 1,), 1), ("over", (0,), 1)]
        cells = cells if over else cells[:-1]
        if slot is not None:
            cells.append(("slot", (min(slot, self.shapes["slot"][0] - 1),), 1))
        return self._flat([*cells, *self.own_cells(side, own)])

    def _event_cells(self, side: Side, event: Event) -> Cells:
        return self._flat(self.event_cells(side, event))

    def own_cells(self, side: Side, own: Any) -> Iterable[Cell]:
        """What the side's part of the position writes."""
        return ()

    @abstractmethod
    def event_cells(self, side: Side, event: Event) -> Iterable[Cell]: ...


class LogLayout(Layout):
    """A cell for each event that standard orders can lead to, found by walking the rules.

    An exception, and whatever only an exception shows, mark their turn in `unforeseen`.
    """

    def __init__(self, engine: Engine) -> None:
        events = sorted(_every_event(engine), key=lambda event: (event.turn, repr(event)))
        self._places = {event: place for place, event in enumerate(events)}
        turns = engine.scenario.turns + 2
        super().__init__(engine, {}, {"log": (len(events),), "unforeseen": (turns,)})

    def event_cells(self, side: Side, event: Event) -> Iterable[Cell]:
        place = self._places.get(event)
        return [("unforeseen", (event.turn,), 1) if place is None else ("log", (place,), 1)]


def _every_event(engine: Engine) -> set[Event]:
    """Raises InputError if a set of them would not tell a side all that its log does."""
    scenario, limit = engine.scenario, engine.rules.max_positions
    orderings: dict[frozenset[Event], Log] = {}
    for side in engine.sides:
        waiting: list[tuple[Any, Log]] = [(engine.opening().position, ())]
        found, own = set(waiting), dict[frozenset[Event], Log]()
        for position, lately in waiting:
            for *_, seen, after in engine_branches(engine, position)[1]:
                log: Any = (*lately, *seen[side])
                if own.setdefault(key := frozenset(log), log) != log or len(key) < len(log):
                    raise InputError(
                        f"The game {scenario.game}: in one turn {scenario.label(side)} can be told "
                        f"the same things twice, or in two orders: {'; '.join(map(str, log))}. "
                        "Word them so that they differ."
                    )
                if (node := (after, tuple(e for e in log if e.turn >= after.turn))) not in found:
                    found.add(node)
                    waiting.append(node)
            if len(found) > limit:
                raise TooLargeError(
                    f"{scenario.name} has over {limit:,} positions, too many to list its events. "
                    "Give the game a `layout` of its own."
                )
        orderings |= own
    return set[Event]().union(*orderings)


class RunningTensor:
    """One side's tensor through one game. It equals `Layout.encode`, but writes each event once."""

    def __init__(self, layout: Layout, side: Side) -> None:
        self._layout = layout
        self._side = side
        self._past = np.zeros(layout.size, np.float32)
        self._written = 0

    def at(self, state: State) -> Tensor:
        """A new tensor for this state, which must follow from the last one given."""
        layout, side = self._layout, self._side
        position, mover, over, _, logs, _ = state
        if len(log := logs[side]) > self._written:
            layout.write_log(self._past, side, log[self._written :])
            self._written = len(log)
        tensor = self._past.copy()
        slot = getattr(position, "slot", 0) if mover is side else None
        layout.write_present(tensor, side, position.turn, slot, over, layout.own_of(position, side))
        return tensor


@lru_cache(maxsize=8)
def layout_of(engine: Engine) -> Layout:
    return engine.scenario.layout(engine)
