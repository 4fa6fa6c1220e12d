"""Control by asset: each radar, SENTINEL and vehicle gives its own orders to the same engine.

Red's vehicles are up one at a time, as the rules have it. Blue has more assets than orders, so its
assets are asked in turn. Each waits, which uses no order, or takes the turn's next one.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import Order, Present, Side
from ..core.engine import CACHED_POSITIONS, Engine, State
from .position import Blue, Red

IDLE = 0  # every asset's `wait` or `hold`, and its side's
RADAR = 0  # the radar's number among Blue's assets; SENTINEL-k's is k


class Asset(NamedTuple):
    side: Side
    number: int  # its place in its side's turn, from 0
    agent: str  # its name in PettingZoo
    actions: tuple[int | None, ...]  # by its own action: the side's, or None if it has none such


class Roster:
    """Both sides' assets. Those of a side share their action numbers, and so can share a policy."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        blue, red = engine.orders
        self.assets = (
            tuple(_blue_asset(blue, number) for number in (RADAR, *engine.scenario.target_numbers)),
            tuple(
                Asset(Side.RED, number, f"red_vehicle_{number + 1}", tuple(range(len(red))))
                for number in range(engine.scenario.orders_a_turn(Side.RED))
            ),
        )
        self.named = {asset.agent: asset for assets in self.assets for asset in assets}
        self._masks = lru_cache(CACHED_POSITIONS)(self._find_mask)

    def __reduce__(self) -> tuple[Any, ...]:
        return roster_of, (self.engine,)

    def num_actions(self, side: Side) -> int:
        return len(self.assets[side][0].actions)

    def mask(self, number: int, turn: int, own: Blue | Red) -> NDArray[np.int8]:
        """What the side's asset could do if it were up. The array is shared, and read-only."""
        if isinstance(own, Blue):
            return self._masks(number, turn, own)
        # Other vehicles do not bear on it, and leaving them out makes far fewer cases to keep.
        thrown = (0,) if number in own.thrown else ()
        alone = Red(own.fuel, (own.places[number],), None, own.cued, thrown, played=own.played)
        return self._masks(0, 1, alone)

    def _find_mask(self, number: int, turn: int, own: Blue | Red) -> NDArray[np.int8]:
        side = Side.BLUE if isinstance(own, Blue) else Side.RED
        scenario, orders = self.engine.scenario, self.engine.orders[side]
        legal = [
            action is not None and not scenario.refusal(Present(side, turn, 0, own), orders[action])
            for action in self.assets[side][number].actions
        ]
        mask = np.array(legal, np.int8)
        mask.flags.writeable = False
        return mask

    def acted(self, state: State, up: int, action: int, seed: int) -> tuple[State, int]:
        """The state after the asset that is up takes its side's `action`, and the next one up."""
        engine, blue = self.engine, state.mover is Side.BLUE
        if action != IDLE or not blue:
            state, _ = engine.settle(engine.apply(state, action), seed)
        if blue and state.mover is Side.BLUE:
            if up + 1 < len(self.assets[Side.BLUE]):
                return state, up + 1
            while state.mover is Side.BLUE:
                state = engine.apply(state, IDLE)
        return state, state.position.slot


def giver(order: Order) -> int:
    """The Blue asset that gives an order: the SENTINEL named in it, or else the radar."""
    return order.target or RADAR


def _blue_asset(orders: tuple[Order, ...], number: int) -> Asset:
    own = {o.kind: at for at, o in enumerate(orders) if at == IDLE or giver(o) == number}
    kinds = dict.fromkeys(order.kind for order in orders)
    agent = "blue_radar" if number == RADAR else f"blue_sentinel_{number}"
    return Asset(Side.BLUE, number, agent, tuple(own.get(kind) for kind in kinds))


@lru_cache(maxsize=8)
def roster_of(engine: Engine) -> Roster:
    return Roster(engine)
