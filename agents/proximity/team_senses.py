"""How the network that a side's assets share reads a batch environment, by asset."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ...envs.core import Engine, Order, Side
from ...envs.interfaces.batch import Games
from ...envs.local import local_layout
from ...envs.proximity.asset_observations import secrets_size
from ...envs.proximity.assets import roster_of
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
        layout, scenario = local_layout(engine, side), settings_of(engine)
        self._past = layout.past
        self.tracks = layout.assets
        self.unit = max(1.0, abs(scenario.score.close_to_target) * scenario.turns / 4)
        self.inputs = len(self.of_team(layout.blank[0], 0))
        self.outputs = roster_of(engine).num_actions(side)
        self.state_size = self.inputs + secrets_size(engine)

    def of_team(self, team: Tensor, asset: int) -> Tensor:
        """What `see` gives, from the local observations of all the side's assets."""
        return team[asset] if self.sees == "local" else np.append(team[asset], team[:, self._past])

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
        return np.hstack([self.see(env, games), env.secrets(games)])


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
