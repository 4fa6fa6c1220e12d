"""A learned team: one network for each side, which each of its assets runs on what it observes."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...envs.core import InputError, Order, Side
from ...envs.core.events import Ordered
from ...envs.interfaces.openspiel import Game
from ...envs.local import local_layout
from ...envs.proximity.assets import IDLE, Asset, giver, roster_of
from ...envs.proximity.view import ProximityView
from ...envs.tensors import Tensor
from ..network import Layer, NetworkPolicy, checked_layers, stored_layers
from ..policies.policy import Probabilities, ViewPolicy
from ..policies.policy_file import PolicyFile, damaged, read_policy_file, write_policy_file
from ..senses import Sight
from .team_senses import TeamSenses

KINDS: dict[str, tuple[Sight, str]] = {
    "team-local": ("local", "tanh"),
    "team-side": ("side", "tanh"),
    "team-local-relu": ("local", "relu"),
    "team-side-relu": ("side", "relu"),
}


class TeamPolicy(ViewPolicy):
    """Answers for a side as its assets would between them, whoever gave its earlier orders."""

    def __init__(
        self,
        game: Game,
        layers: Mapping[Side, Sequence[Layer]],
        sees: Sight = "local",
        activation: str = "tanh",
    ) -> None:
        super().__init__(game)
        self.layers, self.sees = layers, sees
        self._network = NetworkPolicy(game, layers, activation)
        self.tensor_probabilities = self._network.tensor_probabilities
        self._roster = roster_of(game.engine)
        self._senses = [TeamSenses(game.engine, side, sees) for side in Side]

    def senses(self, side: Side) -> TeamSenses:
        self.check_plays(side)
        return self._senses[side]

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
        self, view: ProximityView, asset: int, team: Tensor, mask: NDArray[Any]
    ) -> Probabilities:
        """The chance of each of an asset's own actions, from its side's local observations."""
        senses, chances = self.senses(view.side), np.zeros(len(mask))
        meaning = senses.meanings(np.array(getattr(view.own, "target", 0)))
        inputs = senses.of_team(team, asset)
        chances[meaning] = self.tensor_probabilities(view.side, inputs[None], mask[None, meaning])[
            0
        ]
        return chances

    def _asked(
        self, view: ProximityView, assets: Sequence[Asset], allowed: Collection[Order] | None = None
    ) -> Probabilities:
        """The chance of each of the side's actions, if these are asked until one is not idle."""
        engine = self.game.engine
        team = local_layout(engine, view.side).memory().observations(view)
        chances, unasked = np.zeros(engine.num_actions), 1.0
        for side, number, _, actions in assets:
            mask = self._roster.mask(number, view.turn, view.own)
            if allowed is not None:
                orders = engine.orders[side]
                mask = mask * [
                    a == IDLE or (a is not None and orders[a] in allowed) for a in actions
                ]
            own = self.asset_probabilities(view, number, team, mask)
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
        kind = next(
            k for k, meant in KINDS.items() if meant == (self.sees, self._network.activation)
        )
        write_policy_file(path, scenario, kind, arrays, origin)

    @classmethod
    def load(cls, path: Path, game: Game) -> Self:
        return cls.from_file(path, read_policy_file(path, game.scenario), game)

    @classmethod
    def from_file(cls, path: Path, file: PolicyFile, game: Game) -> Self:
        sees, activation = KINDS[file.header.kind]
        if not (sides := [side for side in Side if stored_layers(file.arrays, side)]):
            raise damaged(path, "its weights are missing")
        senses = [TeamSenses(game.engine, side, sees) for side in sides]
        return cls(game, checked_layers(path, file.arrays, senses), sees, activation)


def _this_turns_orders(view: ProximityView) -> list[Order]:
    return [e.order for e in view.log if isinstance(e, Ordered) and e.turn == view.turn]
