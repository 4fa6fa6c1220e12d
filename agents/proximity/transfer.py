"""A policy, carried to its own scenario with cards added or under other comms.

It never plays a card that it does not know. A lost report reads as an empty one, so it needs
nothing new.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.core import Order, Side
from ...envs.core.events import Attempted, CardRolled, Event, Log, Ordered
from ...envs.interfaces.openspiel import Game
from ...envs.proximity.changes import Move
from ...envs.proximity.events import Drained
from ...envs.proximity.orders import STANDARD_KINDS
from ...envs.proximity.scenario import COMMS_PRESETS, Comms, Settings
from ...envs.proximity.tensors import ProximityLayout
from ...envs.proximity.view import ProximityView
from ..network import Layer, NetworkPolicy
from ..policies.policy import Probabilities, ViewPolicy
from ..policies.tactics import scripted
from ..solver.locating import NARROW_BEAM
from ..solver.policy import SolvedPolicy

NEVER = -1e30  # a logit


def carried(policy: ViewPolicy, game: Game) -> ViewPolicy:
    own, scenario = policy.game.scenario, game.scenario
    if type(policy) is NetworkPolicy:
        return _widened(policy, game)
    if (
        isinstance(policy, SolvedPolicy)
        and own.without_exceptions().cards == scenario.without_exceptions().cards
    ):
        return type(policy)(game, policy.solution)
    return CarriedPolicy(game, policy)


class CarriedPolicy(ViewPolicy):
    """A solution or a table, shown its view without the cards that it does not know.

    Blue accuses when an open card has just shown Red to be close. It heeds no other.
    """

    def __init__(self, game: Game, policy: ViewPolicy) -> None:
        super().__init__(game)
        self.policy, self.slow = policy, policy.slow

    def check_plays(self, side: Side) -> None:
        self.policy.check_plays(side)

    def probabilities(self, view: Any) -> Probabilities:
        mask = self.legal_mask(view)
        chances = np.zeros(len(mask))
        if accusation := self._sure_accusation(view):
            chances[view.orders.index(accusation)] = 1
            return chances
        plain = self.policy.game.scenario
        log = self._plain_log(view)
        own = view.own._replace(played=tuple(n for n in view.own.played if n in plain.cards))
        shown = replace(view, scenario=plain, own=own, log=log)
        if isinstance(self.policy, SolvedPolicy) and not _has_exception(log):
            answer = self.policy.nearest(shown, NARROW_BEAM)  # solving again assumes an exception
        else:
            answer = self.policy.probabilities(shown)
        known = len(shown.orders)
        chances[:known] = answer[:known] * mask[:known]
        if chances.sum() > 0.01:
            return chances / chances.sum()
        return scripted(self.game).probabilities(view)

    def _is_new(self, event: Event) -> bool:
        known = self.policy.game.scenario.cards
        if isinstance(event, Ordered):
            return event.order.kind not in (*STANDARD_KINDS, *known)
        return isinstance(event, CardRolled) and event.card not in known

    def _plain_log(self, view: ProximityView) -> Log:
        """A new card that someone played earlier in this seat reads as an exception."""
        log: list[Event] = []
        for event in view.log:
            if not self._is_new(event):
                log.append(event)
            elif isinstance(event, CardRolled) and event.side is view.side:
                name, is_open = (
                    view.scenario.cards[event.card].effect,
                    view.scenario.card(event.card).open,
                )
                when = (event.turn, event.slot, event.side)
                log.append(Attempted(*when, name, event.target, is_open, event.succeeded))
        if _has_exception(tuple(log)) or self.policy.game.scenario.cards:
            return tuple(log)
        return tuple(event for event in log if not isinstance(event, Drained))

    def _sure_accusation(self, view: ProximityView) -> Order | None:
        for event in view.log if view.side is Side.BLUE else ():
            if (
                isinstance(event, CardRolled)
                and event.turn == view.turn - 1
                and self._is_new(event)
            ):
                change, order = view.scenario.rolled_change(event), Order("accuse", event.target)
                if isinstance(change, Move) and change.to == "close" and not view.refusal(order):
                    return order
        return None


def _has_exception(log: Log) -> bool:
    return any(isinstance(event, Attempted) for event in log)


def _widened(network: NetworkPolicy, game: Game) -> NetworkPolicy:
    """The same network with the new game's inputs and outputs, so that it stays as fast."""
    layers = {}
    for side, (first, *rest) in network.layers.items():
        weight = (first.weight @ _reading(network.game, game, side)).astype(first.weight.dtype)
        *hidden, last = Layer(weight, first.bias), *rest
        known = len(network.game.engine.orders[side])
        more = game.engine.num_actions - known
        bias = np.pad(last.bias[:known], (0, more), constant_values=NEVER)
        layers[side] = [*hidden, Layer(np.pad(last.weight[:known], ((0, more), (0, 0))), bias)]
    return NetworkPolicy(game, layers, network.activation)


def _reading(plain: Game, game: Game, side: Side) -> NDArray[np.float64]:
    """The matrix from a side's tensor in `game` to its tensor in `plain`.

    To a network that knows no cards, a card reads as an exception with the same effect.
    """
    old, new = ProximityLayout(plain.engine), ProximityLayout(game.engine)
    rows, columns = (layout.parts(np.arange(layout.size)) for layout in (old, new))
    budgets = new.budget_scale[side] / old.budget_scale[side]
    scales = {"budget": budgets, "drained": budgets, "learned": new.fact_scale / old.fact_scale}
    matrix = np.zeros((old.size, new.size))
    for name, cells in rows.items():
        known = {"orders": len(plain.engine.orders[side]), "cards": len(plain.scenario.cards)}
        width = known.get(name, cells.shape[-1])
        matrix[cells[..., :width], columns[name][..., :width]] = scales.get(name, 1)
    if "cards" not in columns:
        return matrix
    cards, aims = columns["cards"], len(game.scenario.targets)
    if "cards" in rows:
        matrix[rows["cards"][..., -aims - 1 :], cards[..., -aims - 1 :]] = 1
        return matrix
    exceptions = rows["exceptions"]
    matrix[exceptions[..., -aims - 2 : -2], cards[..., -aims - 1 : -1]] = 1
    matrix[exceptions[..., -1], cards[..., -1]] = 1
    for number, (name, card) in enumerate(game.scenario.cards.items()):
        matrix[exceptions[..., old.effect_number[card.effect]], cards[..., number]] = 1
        matrix[exceptions[..., -2], cards[..., number]] = game.scenario.card(name).open
    return matrix


def plainer(scenario: Settings) -> Iterator[Settings]:
    """The scenario with its last cards taken away, or under another preset. The plainest is first.

    Each numbers its actions as the scenario does.
    """
    cards = list(scenario.cards.items())
    for count in range(len(cards) + 1):
        for loss in dict.fromkeys([*COMMS_PRESETS.values(), scenario.comms.loss]):
            changes = {"cards": dict(cards[:count]), "comms": Comms(loss=loss)}
            yield scenario.model_copy(update=changes)
