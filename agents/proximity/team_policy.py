"""A learned team: one network for each side, which each of its assets runs on what it observes."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ...envs.core import InputError, Order, Side
from ...envs.core.events import Ordered
from ...envs.interfaces.openspiel import Game
from ...envs.local import local_layout
from ...envs.proximity.asset_observations import LocalLayout
from ...envs.proximity.assets import IDLE, Asset, giver, roster_of
from ...envs.proximity.view import ProximityView
from ...envs.tensors import Tensor
from ..network import Layer, NetworkPolicy, layers_fit, stored_layers
from ..policies.policy import Probabilities, ViewPolicy
from ..policies.policy_file import PolicyFile, damaged, read_policy_file, write_policy_file

Sight = Literal["local", "side"]  # an asset's own observation, or its side's others too
KINDS: dict[str, Sight] = {"team-local": "local", "team-side": "side"}


def actor_inputs(layout: LocalLayout, teams: Tensor, asset: int, sees: Sight) -> Tensor:
    """One asset's input in each game, from games × assets × local observations."""
    own = teams[:, asset]
    if sees == "local":
        return own
    return np.hstack([own, teams[:, :, layout.past].reshape(len(teams), -1)])


def outputs_meaning(layout: LocalLayout, teams: Tensor) -> NDArray[np.intp]:
    """Games × a network's outputs: the asset's action that each stands for.

    Red's outputs count SENTINELs from the target, so that one lesson holds for every target.
    """
    targets = teams[:, 0, layout.at["target"]].argmax(axis=1)
    return _meanings(layout)[targets if layout.side is Side.RED else np.zeros_like(targets)]


@lru_cache(maxsize=16)
def _meanings(layout: LocalLayout) -> NDArray[np.intp]:
    engine = layout.engine
    if layout.side is Side.BLUE:
        return np.arange(roster_of(engine).num_actions(Side.BLUE))[None]
    orders, count = engine.orders[Side.RED], len(engine.scenario.target_numbers)

    def turned(order: Order, by: int) -> int:
        k = order.target and (order.target - 1 + by) % count + 1
        return orders.index(order._replace(target=k))

    return np.array([[turned(order, by) for order in orders] for by in range(count)])


def input_size(layout: LocalLayout, sees: Sight) -> int:
    return actor_inputs(layout, layout.blank[0][None], 0, sees).shape[1]


class TeamPolicy(ViewPolicy):
    """Answers for a side as its assets would between them, whoever gave its earlier orders."""

    def __init__(
        self, game: Game, layers: Mapping[Side, Sequence[Layer]], sees: Sight = "local"
    ) -> None:
        super().__init__(game)
        self.layers, self.sees = layers, sees
        self._network = NetworkPolicy(game, layers)
        self._roster = roster_of(game.engine)

    def probabilities(self, view: Any) -> Probabilities:
        assets = self._roster.assets[view.side]
        if view.side is Side.RED:
            return self._asked(view, [assets[view.slot or 0]])
        # Each asset is asked once a turn, and the side waits only when the last has.
        given = [giver(o) if o.kind != "wait" else len(assets) for o in _this_turns_orders(view)]
        return self._asked(view, assets[max(given, default=-1) + 1 :])

    def commanding(self, view: ProximityView, allowed: Collection[Order]) -> Probabilities:
        """The same for a Blue that shares its command, and may give only these orders."""
        if view.side is Side.RED:
            return self.probabilities(view)
        own = {giver(order) for order in allowed if order.kind != "wait"}
        given = [giver(order) for order in _this_turns_orders(view) if order.kind != "wait"]
        last = max(own.intersection(given), default=-1)
        assets = [a for a in self._roster.assets[view.side][last + 1 :] if a.number in own]
        return self._asked(view, assets, allowed)

    def check_plays(self, side: Side) -> None:
        if side not in self.layers:
            raise InputError(
                f"This team was trained only as {side.opponent.label}, and cannot play "
                f"{side.label}. To play both, train it with `side: both`."
            )

    def asset_probabilities(
        self, side: Side, asset: int, teams: Tensor, masks: NDArray[Any]
    ) -> Probabilities:
        """For one asset in many games: the chance of each of its own actions."""
        self.check_plays(side)
        layout, chances = local_layout(self.game.engine, side), np.zeros(masks.shape)
        at = np.arange(len(teams))[:, None], outputs_meaning(layout, teams)
        inputs = actor_inputs(layout, teams, asset, self.sees)
        chances[at] = self._network.tensor_probabilities(side, inputs, masks[at])
        return chances

    def _asked(
        self, view: ProximityView, assets: Sequence[Asset], allowed: Collection[Order] | None = None
    ) -> Probabilities:
        """The chance of each of the side's actions, if these are asked until one is not idle."""
        engine = self.game.engine
        team = local_layout(engine, view.side).memory().observations(view)[None]
        chances, unasked = np.zeros(engine.num_actions), 1.0
        for side, number, _, actions in assets:
            mask = self._roster.mask(number, view.turn, view.own)
            if allowed is not None:
                orders = engine.orders[side]
                mask = mask * [
                    a == IDLE or (a is not None and orders[a] in allowed) for a in actions
                ]
            (own,) = self.asset_probabilities(side, number, team, mask[None])
            for action, chance in zip(actions[1:], own[1:], strict=True):
                if action is not None:
                    chances[action] = unasked * chance
            unasked *= own[IDLE]
        chances[IDLE] = unasked
        return chances

    @property
    def finite(self) -> bool:
        return self._network.finite

    def save(self, path: Path, origin: dict[str, Any]) -> None:
        scenario, arrays = self.game.scenario, self._network.arrays
        write_policy_file(path, scenario, f"team-{self.sees}", arrays, origin)

    @classmethod
    def load(cls, path: Path, game: Game) -> Self:
        return cls.from_file(path, read_policy_file(path, game.scenario), game)

    @classmethod
    def from_file(cls, path: Path, file: PolicyFile, game: Game) -> Self:
        layers = {side: found for side in Side if (found := stored_layers(file.arrays, side))}
        policy = cls(game, layers, KINDS[file.header.kind])
        for side, own in layers.items():
            inputs = input_size(local_layout(game.engine, side), policy.sees)
            if not layers_fit(own, inputs, outputs := policy._roster.num_actions(side)):
                raise damaged(
                    path, f"{side.label}'s layers do not lead from {inputs} inputs to {outputs}"
                )
        if not layers or not policy.finite:
            raise damaged(path, "its weights are missing or not finite")
        return policy


def _this_turns_orders(view: ProximityView) -> list[Order]:
    return [e.order for e in view.log if isinstance(e, Ordered) and e.turn == view.turn]
