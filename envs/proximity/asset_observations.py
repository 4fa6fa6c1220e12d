"""Local observations: what one asset knows, as a flat float32 tensor in [0, 1].

An asset has the clock, its side's budgets, its own state and recent past, and a few totals that
its side broadcasts. It does not have another asset's place, orders or reports. All of it comes
from the side's view, so it holds nothing that the side does not know.
"""

from abc import ABC, abstractmethod
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core import Side
from ..core.engine import Engine
from ..core.events import Attempted, CardRolled, Event, Ordered
from ..local import local_layout
from ..tensors import Tensor
from . import rules
from .assets import RADAR, roster_of
from .bounds import max_budget
from .changes import Move
from .events import Cued, Learned, Reported
from .position import LURKING, Blue, Place, Range, Red
from .scenario import settings_of
from .view import ProximityView

RECENT = 5  # turns remembered one by one, this one included
AHEAD = 3  # turns of windows shown, this one included
STEP = 1 / 4  # counts stop at four

# The marks of a turn in `recent`.
LOOK_CLEAR, LOOK_CONTACT, SWEEP_CLEAR, SWEEP_CONTACT, EVADED = BLUE_MARKS = range(5)
CUED, THROWN, NEAR, CLOSE, SWEPT, OWN_ECM, OTHERS_ECM = RED_MARKS = range(7)
# Red's `counts`.
SWEEPS, BURNS, BURNS_AT_TARGET, TURNS_HERE, SWEEPS_HERE = RED_COUNTS = range(5)


class LocalLayout:
    """Where each fact goes, for all the assets of one side."""

    def __init__(self, engine: Engine, side: Side) -> None:
        scenario = settings_of(engine)
        self.engine, self.side = engine, side
        self.assets = len(roster_of(engine).assets[side])
        sentinels = len(scenario.sentinels)
        self.shapes: dict[str, tuple[int, ...]] = {
            "asset": (self.assets,),
            "turn": (scenario.turns + 1,),
            "elapsed": (1,),
            "budget": (1,),
        }
        if side is Side.BLUE:
            self.shapes |= {
                "spent": (3,),
                "windows": (AHEAD, 2),
                "recent": (RECENT, len(BLUE_MARKS)),
                "counts": (2, len(BLUE_MARKS)),
                "target": (2,),
                "team": (len(BLUE_MARKS),),
            }
        else:
            self.shapes |= {
                "target": (sentinels,),
                "target_windows": (AHEAD, 2),
                "windows": (AHEAD, 2),
                "place": (1 + 2 * sentinels,),
                "range": (2, len(Range)),
                "recent": (RECENT, len(RED_MARKS)),
                "counts": (len(RED_COUNTS),),
                "team": (2, len(Range)),
            }
        ends = [0, *accumulate(map(prod, self.shapes.values()))]
        self.at = {name: slice(*ends[n : n + 2]) for n, name in enumerate(self.shapes)}
        self.size = ends[-1]
        self.past = slice(self.at["recent"].start, self.at["counts"].stop)
        self.budget_scale = max(1, max_budget(scenario, side))
        self.windows = _windows(engine)
        self.swept = [rules.swept(scenario, turn) for turn in range(scenario.turns + 2)]
        self.blank = [self._blank(turn) for turn in range(scenario.turns + 2)]

    def __reduce__(self) -> tuple[Any, ...]:
        return local_layout, (self.engine, self.side)

    def parts(self, tensor: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """Named, shaped views of one asset's tensor."""
        return {name: tensor[at].reshape(self.shapes[name]) for name, at in self.at.items()}

    def memory(self) -> "Memory":
        """For a new game."""
        return BlueMemory(self) if self.side is Side.BLUE else RedMemory(self)

    def _blank(self, turn: int) -> Tensor:
        rows = np.zeros((self.assets, self.size), np.float32)
        rows[:, self.at["asset"]] = np.eye(self.assets)
        rows[:, self.at["turn"]][:, turn - 1] = 1
        rows[:, self.at["elapsed"]] = (turn - 1) / self.engine.scenario.turns
        if self.side is Side.BLUE:
            rows[1:, self.at["windows"]] = self.windows[turn, 1:]
            rows[RADAR, self.at["windows"]] = self.windows[turn, 1:].mean(axis=0)
        return rows


def secrets_size(engine: Engine) -> int:
    """The length of what a central critic is shown beside an asset's observation."""
    vehicles = len(settings_of(engine).red.vehicles) * (2 * len(Range) + len(RED_COUNTS))
    return 6 + vehicles + 2 * ((RECENT + 2) * len(BLUE_MARKS) + 3)


def _windows(engine: Engine) -> Tensor:
    """By turn and SENTINEL: line of sight, and no, one or more radars, for the turns ahead."""
    scenario = settings_of(engine)
    last, count = scenario.turns, len(scenario.sentinels)
    table = np.zeros((last + 1 + AHEAD, 1 + count, 2), np.float32)
    for turn in range(1, last + 1):
        table[turn, rules.in_sight(scenario, turn), 0] = 1
        for k in scenario.sentinels:
            table[turn, k, 1] = min(1, rules.radars_on(scenario, turn, k) / 2)
    return np.concatenate([table[ahead : ahead + last + 2] for ahead in range(AHEAD)], axis=2)


class Memory(ABC):
    """One side's observations through one game. Each event is read once."""

    def __init__(self, layout: LocalLayout) -> None:
        self.layout = layout
        turns, (_, marks) = layout.engine.scenario.turns, layout.shapes["recent"]
        self._marks = np.zeros((layout.assets, turns + RECENT, marks), np.float32)
        self._counts = np.zeros((layout.assets, *layout.shapes["counts"]), np.float32)
        self._read = 0
        self._last: tuple[object, Tensor] | None = None

    def observations(self, view: ProximityView) -> Tensor:
        """A row for each asset, not to be changed. The view must follow from the last one."""
        moment = (len(view.log), view.turn, view.slot)
        if self._last and self._last[0] == moment:
            return self._last[1]
        for event in view.log[self._read :]:
            self._note(event, view)
        self._read = len(view.log)
        layout = self.layout
        rows, at = layout.blank[view.turn].copy(), layout.at
        rows[:, at["budget"]] = view.budget / layout.budget_scale
        recent = self._marks[:, view.turn - 1 : view.turn - 1 + RECENT]
        rows[:, at["recent"]] = recent.reshape(layout.assets, -1)
        np.minimum(self._counts.reshape(layout.assets, -1), 1, out=rows[:, at["counts"]])
        self._write(rows, view)
        self._last = moment, rows
        return rows

    def _turn(self, turn: int) -> Tensor:
        """Assets × marks."""
        return self._marks[:, turn + RECENT - 2]

    @abstractmethod
    def _note(self, event: Event, view: ProximityView) -> None: ...

    @abstractmethod
    def _write(self, rows: Tensor, view: ProximityView) -> None: ...


class BlueMemory(Memory):
    """`counts` has the marks since the SENTINEL's last burn, and those of the whole game."""

    _target: int | None = None

    def _note(self, event: Event, view: ProximityView) -> None:
        if type(event) is Reported:
            clear = SWEEP_CLEAR if event.sensor == "radar" else LOOK_CLEAR
            if event.sensor == "radar":
                searched = self.layout.swept[event.turn]
                self._mark(RADAR, event.turn, clear + bool(event.contacts))
            else:
                searched = list(rules.searched(view.scenario, event))
            for k in searched:
                self._mark(k, event.turn, clear + (k in event.contacts))
        elif type(event) is Ordered:
            if event.order.kind == "evade" and (k := event.order.target or 0):
                self._counts[k, 0] = 0
                self._mark(k, event.turn, EVADED)
        elif type(event) is Learned and event.fact == "target":
            self._target = event.value

    def _mark(self, asset: int, turn: int, mark: int) -> None:
        self._turn(turn)[asset, mark] = 1
        self._counts[asset, 0, mark] += STEP
        self._counts[asset, 1, mark] += STEP

    def _write(self, rows: Tensor, view: ProximityView) -> None:
        blue, rule, at = view.own, view.scenario.blue, self.layout.at
        assert isinstance(blue, Blue)
        rows[:, at["spent"]] = (
            1 - blue.burns / max(1, rule.burns),
            1 if view.slot is None else view.slot / rule.orders_per_turn,
            any(look.sensor == "radar" for look in blue.looks),
        )
        if self._target:
            rows[:, at["target"].start] = 1
            rows[self._target, at["target"].start + 1] = 1
        marked = np.sign(self._counts[:, 1])
        marked[RADAR] = 0
        rows[:, at["team"]] = (marked.sum(axis=0) - marked) / (len(rows) - 1)


class RedMemory(Memory):
    def __init__(self, layout: LocalLayout) -> None:
        super().__init__(layout)
        self._places = [LURKING] * layout.assets
        self._cued = False

    def _note(self, event: Event, view: ProximityView) -> None:
        if type(event) is Ordered:
            if event.order.kind not in view.scenario.cards:
                place = rules.destination(self._places[event.slot], event.order)
                self._moved(event.turn, event.slot, place, bool(event.order.manner))
        elif type(event) is Cued:
            assert isinstance(view.own, Red)
            self._noticed(event, view.own.target)
        elif isinstance(event, Attempted | CardRolled) and event.side is Side.RED:
            place, change = self._places[event.slot], view.scenario.rolled_change(event)
            if isinstance(change, Move):
                place = Place(Range[change.to.upper()], event.target)
            self._moved(event.turn, event.slot, place, ecm=False)

    def _noticed(self, cue: Cued, target: int | None) -> None:
        self._cued = cue.radar
        if cue.radar:
            self._turn(cue.turn)[:, CUED] = 1
            self._counts[:, SWEEPS] += 1 / len(settings_of(self.layout.engine).blue.radar.passes)
        for k in {self._places[vehicle].sentinel for vehicle in cue.thrown}:
            self._counts[:, BURNS] += STEP
            self._counts[:, BURNS_AT_TARGET] += STEP * (k == target)
        for vehicle in cue.thrown:
            self._turn(cue.turn)[vehicle, THROWN] = 1
            self._places[vehicle] = LURKING
            self._counts[vehicle, TURNS_HERE:] = 0

    def _moved(self, turn: int, vehicle: int, place: Place, ecm: bool) -> None:
        marks, counts = self._turn(turn), self._counts[vehicle]
        if place.sentinel != self._places[vehicle].sentinel:
            counts[TURNS_HERE:] = 0
        self._places[vehicle] = place
        if place.sentinel:
            marks[vehicle, NEAR] = 1
            marks[vehicle, CLOSE] = place.range is Range.CLOSE
            counts[TURNS_HERE] += STEP / 2
            if self._cued and place.sentinel in self.layout.swept[turn]:
                marks[vehicle, SWEPT] = 1
                counts[SWEEPS_HERE] += STEP
        if ecm:
            heard = marks[vehicle, OTHERS_ECM]
            marks[:, OTHERS_ECM] = 1
            marks[vehicle, OWN_ECM], marks[vehicle, OTHERS_ECM] = 1, heard

    def _write(self, rows: Tensor, view: ProximityView) -> None:
        red, at = view.own, self.layout.at
        assert isinstance(red, Red)
        windows, sentinels = self.layout.windows[view.turn], self.layout.shapes["target"][0]
        if red.target:
            rows[:, at["target"].start + red.target - 1] = 1
            rows[:, at["target_windows"]] = windows[red.target]
        # A vehicle's kind of place: its range, away from the target or at it.
        kinds = [distance + len(Range) * (k == red.target) for distance, k in red.places]
        for row, (distance, k), kind in zip(rows, red.places, kinds, strict=True):
            row[at["range"].start + kind] = 1
            row[at["place"].start + ((distance - 1) * sentinels + k if k else 0)] = 1
            if k:
                row[at["windows"]] = windows[k]
        own = rows[:, at["range"]]
        rows[:, at["team"]] = (own.sum(axis=0) - own) / max(1, len(rows) - 1)
