"""A small OpenSpiel game written out as plain objects, for a student's own CFR to walk."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from open_spiel.python.policy import Policy

Table = dict[str, NDArray[np.float64]]  # for each information set, a number for each child


@dataclass(frozen=True, slots=True)
class Node:
    """The end of a game has no children. Chance has `chances`. Any other node is a decision."""

    children: tuple["Node", ...] = field(default=(), repr=False)
    payoff: float = 0.0  # to Red, at the end
    chances: tuple[float, ...] = ()  # one for each child
    player: int | None = None  # 0 is Blue, and 1 is Red
    infoset: str = ""  # the same at all nodes that the player cannot tell apart


class Tree:
    def __init__(self, game: Any) -> None:
        self.game = game
        self.actions: dict[str, list[int]] = {}  # by information set, in the children's order
        self.root = self._node(game.new_initial_state())

    def _node(self, state: Any) -> Node:
        if state.is_terminal():
            return Node(payoff=state.returns()[1])
        if state.is_chance_node():
            outcomes, chances = zip(*state.chance_outcomes(), strict=True)
            return Node(tuple(self._node(state.child(o)) for o in outcomes), chances=chances)
        infoset, player = state.information_state_string(), state.current_player()
        self.actions[infoset] = state.legal_actions()
        children = tuple(self._node(state.child(action)) for action in self.actions[infoset])
        return Node(children, player=player, infoset=infoset)

    def zeros(self) -> Table:
        """A new table of zeros."""
        return {infoset: np.zeros(len(actions)) for infoset, actions in self.actions.items()}

    def policy(self, strategy: Mapping[str, NDArray[np.float64]]) -> Policy:
        """A table of chances as an OpenSpiel policy."""
        return _LookupPolicy(self, strategy)


class _LookupPolicy(Policy):
    def __init__(self, tree: Tree, strategy: Mapping[str, NDArray[np.float64]]) -> None:
        super().__init__(tree.game, [0, 1])
        self._actions, self._strategy = tree.actions, strategy

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        infoset = state.information_state_string()
        return dict(zip(self._actions[infoset], map(float, self._strategy[infoset]), strict=True))
