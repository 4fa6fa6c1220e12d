"""How the network that a side's assets share reads a batch environment, by asset."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ...envs.core import Engine, Order, Side
from ...envs.interfaces.batch import Games
from ...envs.local import local_layout
from ...envs.proximity.assets import roster_of
from ...envs.proximity.position import Range
from ...envs.proximity.scenario import settings_of
from ...envs.tensors import Tensor
from ..senses import Numbers, Senses, Sight

if TYPE_CHECKING:
    from ...envs.proximity.compiled.batch import CompiledBatchEnv


class TeamSenses(Senses):
    control, paid_as_it_goes = "asset", True
    idle_logit = 2.5  # uniform assets spend the budget, or accuse, in the first turns

    def __init__(self, engine: Engine, side: Side, sees: Sight) -> None:
        self.engine, self.side, self.sees = engine, side, sees
        self._layouts = blue, red = [local_layout(engine, each) for each in Side]
        layout, scenario = self._layouts[side], settings_of(engine)
        self.tracks = layout.assets
        self.unit = max(1.0, abs(scenario.score.close_to_target) * scenario.turns / 4)
        self.inputs = len(self.of_team(layout.blank[0], 0))
        self.outputs = roster_of(engine).num_actions(side)
        vehicle = sum(red.at[name].stop - red.at[name].start for name in ("range", "counts"))
        sentinel = blue.past.stop - blue.past.start + 3
        self.state_size = self.inputs + 6 + red.assets * vehicle + 2 * sentinel

    def of_team(self, team: Tensor, asset: int) -> Tensor:
        """What `see` gives, from the local observations of all the side's assets."""
        past = self._layouts[self.side].past
        return team[asset] if self.sees == "local" else np.append(team[asset], team[:, past])

    def meanings(self, targets: Numbers) -> Numbers:
        """For each of Red's targets, or 0 for Blue: the asset's action for each output."""
        return _meanings(self.engine, self.side)[targets * self.side]

    def unheeded(self) -> Numbers:
        return np.zeros(0, np.intp)

    def see(self, env: "CompiledBatchEnv", games: Games) -> Tensor:
        return env.local(self.side, games, pasts=self.sees == "side")

    def masks(self, env: "CompiledBatchEnv", games: Games) -> NDArray[np.bool_]:
        masks = super().masks(env, games)
        if self.side is Side.BLUE:
            return masks
        return np.take_along_axis(masks, self.meanings(_targets(env, games)), axis=1)

    def actions(self, env: "CompiledBatchEnv", games: Games, outputs: Numbers) -> Numbers:
        return _meanings(self.engine, self.side)[_targets(env, games) * self.side, outputs]

    def track(self, env: "CompiledBatchEnv", games: Games) -> Numbers:
        return env.asset[games]

    def state(self, env: "CompiledBatchEnv", games: Games) -> Tensor:
        """The asset's input, the budgets, every vehicle, and Blue's evidence at two SENTINELs.

        They are Red's target and the asset's own, so one lesson holds for every target.
        """
        (blue, red), rows, up = self._layouts, np.arange(len(games)), env.asset[games]
        at, ranges, searched = (env.positions[name][games] for name in ("at", "range", "searched"))
        target, own = _targets(env, games), at[rows, up].astype(np.intp) if self.side else up
        vehicles = [env.local(Side.RED, games, np.full(len(games), v)) for v in range(red.assets)]
        evidence = [env.local(Side.BLUE, games, k) for k in (target, own)]
        parts = [self.see(env, games), *(evidence[0][:, blue.at[n]] for n in ("budget", "spent"))]
        parts += [vehicles[0][:, red.at["budget"]], (own == target)[:, None]]
        parts += [each[:, red.at[name]] for name in ("range", "counts") for each in vehicles]
        for k, seen in zip((target, own), evidence, strict=True):
            nearest = np.max([ranges[:, v] * (at[:, v] == k) for v in range(red.assets)], axis=0)
            truth = (k > 0) & (searched >> k & 1), *(nearest == r for r in list(Range)[1:])
            parts += [seen[:, blue.past], np.column_stack(truth)]
        return np.hstack(parts, dtype=np.float32, casting="unsafe")


def _targets(env: "CompiledBatchEnv", games: Games) -> Numbers:
    return np.asarray(env.positions["target"][games], np.intp)


@lru_cache(maxsize=16)
def _meanings(engine: Engine, side: Side) -> Numbers:
    """Red's outputs count SENTINELs from the target, so that one lesson holds for every target."""
    if side is Side.BLUE:
        return np.arange(roster_of(engine).num_actions(Side.BLUE))[None]
    orders, count = engine.orders[Side.RED], len(engine.scenario.target_numbers)

    def turned(order: Order, target: int) -> int:
        k = order.target and (order.target - 2 + target) % count + 1
        return orders.index(order._replace(target=k))

    return np.array([[turned(order, target) for order in orders] for target in range(count + 1)])
